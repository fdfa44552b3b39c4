//! The floor: `recvmmsg` and `sendmmsg` for as many datagrams as Throng has, of the same sizes.

use std::net::{SocketAddr, UdpSocket};

use anyhow::Result;
use throng_benches::{Direction, Pair};
use throng_netio::SendBatch;
use throng_netio::udp::Portable;

use crate::harness::{self, Measurement, Sockets};
use crate::workload::{DRAIN_DATAGRAMS, Inbox, SNAPSHOT_HZ, Side, TICK_HZ, Tick};

pub fn measure() -> Result<Measurement> {
    let Sockets { server, clients, server_address } = Sockets::bind()?;
    let addresses = clients.iter().map(UdpSocket::local_addr).collect::<Result<_, _>>()?;
    let [in_bytes, out_bytes] = throng_datagram_bytes();
    harness::measure(
        || {
            let (io, out) = Default::default();
            Ok(Server { socket: server, clients: addresses, out_bytes, io, out })
        },
        || {
            Ok(Clients {
                sockets: clients,
                server: server_address,
                in_bytes,
                io: Portable::default(),
            })
        },
    )
}

/// The mean size of Throng's datagrams in and out, from a second of the workload in memory.
fn throng_datagram_bytes() -> [usize; 2] {
    let (mut pair, mut in_bytes, mut out_bytes) = (Pair::connect(), 0, 0);
    for number in 0..TICK_HZ {
        let tick = Tick { number, ..Tick::default() };
        in_bytes += pair.pass(Direction::ToServer, tick.input());
        if let Some(snapshot) = tick.snapshot_for(0) {
            out_bytes += pair.pass(Direction::ToClient, snapshot);
        }
    }
    [in_bytes / TICK_HZ, out_bytes / SNAPSHOT_HZ]
}

struct Server {
    socket: UdpSocket,
    clients: Vec<SocketAddr>,
    out_bytes: usize,
    io: Portable,
    out: SendBatch,
}

impl Side for Server {
    fn tick(&mut self, tick: &Tick, inbox: &mut Inbox) -> Result<()> {
        drain(&mut self.io, &self.socket, inbox)?;
        for (client, &address) in self.clients.iter().enumerate() {
            if tick.snapshot_for(client).is_some() {
                self.out.push(address.into(), tick.message(self.out_bytes));
            }
        }
        self.io.send(&self.socket, self.out.datagrams());
        self.out.clear();
        Ok(())
    }

    fn connected(&mut self) -> usize {
        self.clients.len()
    }
}

struct Clients {
    sockets: Vec<UdpSocket>,
    server: SocketAddr,
    in_bytes: usize,
    io: Portable,
}

impl Side for Clients {
    fn tick(&mut self, tick: &Tick, inbox: &mut Inbox) -> Result<()> {
        for socket in &self.sockets {
            drain(&mut self.io, socket, inbox)?;
            socket.send_to(tick.message(self.in_bytes), self.server)?;
        }
        Ok(())
    }

    fn connected(&mut self) -> usize {
        self.sockets.len()
    }
}

fn drain(io: &mut Portable, socket: &UdpSocket, inbox: &mut Inbox) -> Result<()> {
    io.receive(socket, DRAIN_DATAGRAMS, |batch| batch.iter().for_each(|it| inbox.take(it.bytes)))?;
    Ok(())
}
