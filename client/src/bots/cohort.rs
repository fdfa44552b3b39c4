//! The bots that share one socket, and send together in bursts.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::ops::Range;

use throng_codec::{ConnectionId, Flags, Header};
use throng_netio::udp::{BATCH_DATAGRAMS, Portable};
use throng_netio::{Datagram, Dialer, Host, SendBatch, Settings};

use super::bot::Bot;
use super::swarm::Shared;

/// The memory that all cohorts of a swarm use in turn.
pub(super) struct Kit {
    host: Host,
    io: Portable,
    out: SendBatch,
    burst: Vec<u8>,
    shapes: Vec<(u8, usize)>,
}

impl Kit {
    pub fn new() -> Self {
        let (io, out, burst, shapes) = Default::default();
        Self { host: Host::new(Settings::default()), io, out, burst, shapes }
    }

    /// One burst must have one size, and is steered by its first datagram's route.
    fn send(&mut self, socket: &UdpSocket, server: SocketAddr) {
        let shape =
            |datagram: &Datagram| (datagram.bytes()[Header::ROUTE_OFFSET], datagram.bytes().len());
        self.shapes.clear();
        for datagram in self.out.datagrams() {
            if !self.shapes.contains(&shape(datagram)) {
                self.shapes.push(shape(datagram));
            }
        }
        for &(route, len) in &self.shapes {
            self.burst.clear();
            for datagram in self.out.datagrams().iter().filter(|it| shape(it) == (route, len)) {
                self.burst.extend_from_slice(datagram.bytes());
            }
            for burst in self.burst.chunks(len * BATCH_DATAGRAMS) {
                // A path that cannot segment takes them one by one. What is still refused is lost.
                if self.io.send_burst(socket, server, burst, len as u16).is_err() {
                    burst.chunks(len).for_each(|datagram| _ = socket.send_to(datagram, server));
                }
            }
        }
        self.out.clear();
    }
}

pub(super) struct Cohort {
    socket: UdpSocket,
    /// The players that have not started connecting.
    waiting: Range<u64>,
    dialers: Vec<Dialer>,
    /// The id of each of `bots`.
    ids: Vec<ConnectionId>,
    bots: Vec<Bot>,
}

impl Cohort {
    pub fn new(socket: UdpSocket, players: Range<u64>) -> Self {
        let bots = Vec::with_capacity(players.clone().count());
        Self { socket, waiting: players, dialers: Vec::new(), ids: Vec::new(), bots }
    }

    /// Receives what has arrived, and sends each bot's datagram for one tick.
    pub fn tick(&mut self, now_us: u64, kit: &mut Kit, shared: &mut Shared) -> io::Result<()> {
        let Kit { host, io, out, .. } = kit;
        io.receive(&self.socket, 16 * BATCH_DATAGRAMS, |batch| {
            for datagram in batch {
                shared.tally.bytes_in += datagram.bytes.len() as u64;
                let Ok(header) = Header::parse(datagram.bytes) else { continue };
                if !header.flags.contains(Flags::HANDSHAKE) {
                    if let Some(index) = self.ids.iter().position(|&id| id == header.connection) {
                        self.bots[index].receive(now_us, datagram.bytes, host, shared);
                    }
                } else if let Some(index) =
                    self.dialers.iter().position(|it| it.attempt() == header.sequence)
                    && let Ok(Some(connection)) =
                        self.dialers[index].receive(now_us, datagram.bytes)
                {
                    self.dialers.swap_remove(index);
                    shared.dial_slots += 1;
                    self.ids.push(connection.id());
                    self.bots.push(Bot::new(connection));
                }
            }
        })?;

        self.dial(now_us, host, shared, out)?;
        let mut index = 0;
        while let Some(bot) = self.bots.get_mut(index) {
            bot.tick(now_us, host, shared, out);
            if let Some(close) = bot.connection.closed() {
                shared.tally.fail(close);
                self.bots.swap_remove(index);
                self.ids.swap_remove(index);
            } else {
                index += 1;
            }
        }
        kit.send(&self.socket, shared.server);
        Ok(())
    }

    fn dial(
        &mut self,
        now_us: u64,
        host: &Host,
        shared: &mut Shared,
        out: &mut SendBatch,
    ) -> io::Result<()> {
        // A few at a time, so that joins are spread over the sockets.
        for player in self.waiting.by_ref().take(shared.dial_slots.min(2)) {
            shared.dial_slots -= 1;
            self.dialers.push(Dialer::new(
                shared.token(player)?,
                shared.server.into(),
                getrandom::u64()?,
                shared.build,
                0,
            ));
        }
        self.dialers.retain_mut(|dialer| {
            dialer.flush(now_us, host, out);
            let Some(close) = dialer.failure() else { return true };
            shared.tally.fail(close);
            shared.dial_slots += 1;
            false
        });
        Ok(())
    }

    pub fn leave(&mut self, now_us: u64, kit: &mut Kit, server: SocketAddr) {
        self.bots.drain(..).for_each(|mut bot| bot.leave(now_us, &mut kit.host, &mut kit.out));
        kit.send(&self.socket, server);
    }
}
