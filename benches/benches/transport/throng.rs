//! Throng's transport, on either of its back ends.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};

use anyhow::Result;
use throng_benches::{Caller, Listener};
use throng_netio::udp::{Backend, Portable, bind};
use throng_netio::{Host, SendBatch, Settings};

use crate::harness::{self, Measurement, Sockets};
use crate::workload::{DRAIN_DATAGRAMS, Inbox, Side, Tick};

/// Fails if the kernel is too old for the io_uring back end, or forbids it.
pub fn probe_uring() -> io::Result<()> {
    Backend::uring(bind((Ipv4Addr::LOCALHOST, 0).into())?).map(drop)
}

pub fn measure_uring() -> Result<Measurement> {
    measure(Backend::uring)
}

pub fn measure_portable() -> Result<Measurement> {
    measure(|socket| Ok(Backend::portable(socket)))
}

fn measure(backend: fn(UdpSocket) -> io::Result<Backend>) -> Result<Measurement> {
    let Sockets { server, clients, server_address } = Sockets::bind()?;
    harness::measure(
        || {
            let (listener, out) = Default::default();
            Ok(Server { backend: backend(server)?, listener, out })
        },
        || Ok(Clients::new(clients, server_address)),
    )
}

struct Server {
    backend: Backend,
    listener: Listener,
    out: SendBatch,
}

impl Side for Server {
    fn tick(&mut self, tick: &Tick, inbox: &mut Inbox) -> Result<()> {
        let (Self { backend, listener, out }, now_us) = (self, tick.now_us());
        backend.receive(DRAIN_DATAGRAMS, |batch| {
            for datagram in batch {
                listener.receive(now_us, datagram.path, datagram.bytes, out, |it| inbox.take(it));
            }
        })?;
        listener.send(now_us, out, |client| tick.snapshot_for(client));
        backend.send(out)?;
        Ok(())
    }

    fn connected(&mut self) -> usize {
        self.listener.connected()
    }
}

struct Clients {
    callers: Vec<(Caller, UdpSocket)>,
    host: Host,
    io: Portable,
    out: SendBatch,
}

impl Clients {
    fn new(sockets: Vec<UdpSocket>, server: SocketAddr) -> Self {
        let callers = (0..).map(|player| Caller::new(player, server)).zip(sockets).collect();
        let (io, out) = Default::default();
        Self { callers, host: Host::new(Settings::default()), io, out }
    }
}

impl Side for Clients {
    fn tick(&mut self, tick: &Tick, inbox: &mut Inbox) -> Result<()> {
        let (Self { callers, host, io, out }, now_us) = (self, tick.now_us());
        for (caller, socket) in callers {
            io.receive(socket, DRAIN_DATAGRAMS, |batch| {
                for datagram in batch {
                    caller.receive(now_us, host, datagram.bytes, |message| inbox.take(message));
                }
            })?;
            caller.send(now_us, host, out, tick.input());
            io.send(socket, out.datagrams());
            out.clear();
        }
        Ok(())
    }

    fn connected(&mut self) -> usize {
        self.callers.iter().filter(|(caller, _)| caller.is_connected()).count()
    }
}
