//! The bots that share one socket, and send together in bursts.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::ops::Range;

use throng_codec::{ConnectionId, Flags, Header};
use throng_netio::udp::{BATCH_DATAGRAMS, Portable};
use throng_netio::{Close, Datagram, Dialer, Host, SendBatch, Settings};

use super::bot::{Bot, Mind};
use super::shared::Shared;
use crate::gateway::Stream;
use crate::session::PASSING;

/// The datagrams that a cohort takes in one turn.
const RECEIVE_LIMIT: usize = 16 * BATCH_DATAGRAMS;

pub(super) enum Line {
    Udp(UdpSocket),
    Stream(Stream),
}

/// The memory that all cohorts of a swarm use in turn.
pub(super) struct Kit {
    host: Host,
    io: Portable,
    out: SendBatch,
    burst: Vec<u8>,
    shapes: Vec<(SocketAddr, u8, usize)>,
}

impl Kit {
    pub fn new() -> Self {
        let (io, out, burst, shapes) = Default::default();
        Self { host: Host::new(Settings::default()), io, out, burst, shapes }
    }

    fn send(&mut self, line: &mut Line) {
        match line {
            Line::Udp(socket) => self.send_bursts(socket),
            Line::Stream(stream) => stream.send(self.out.datagrams().iter().map(Datagram::bytes)),
        }
        self.out.clear();
    }

    /// One burst must have one size, and is steered by its first datagram's route.
    fn send_bursts(&mut self, socket: &UdpSocket) {
        let shape =
            |it: &Datagram| (it.path().remote, it.bytes()[Header::ROUTE_OFFSET], it.bytes().len());
        self.shapes.clear();
        for datagram in self.out.datagrams() {
            if !self.shapes.contains(&shape(datagram)) {
                self.shapes.push(shape(datagram));
            }
        }
        for &(server, route, len) in &self.shapes {
            self.burst.clear();
            for datagram in
                self.out.datagrams().iter().filter(|it| shape(it) == (server, route, len))
            {
                self.burst.extend_from_slice(datagram.bytes());
            }
            for burst in self.burst.chunks(len * BATCH_DATAGRAMS) {
                // A path that cannot segment takes them one by one. What is still refused is lost.
                if self.io.send_burst(socket, server, burst, len as u16).is_err() {
                    burst.chunks(len).for_each(|datagram| _ = socket.send_to(datagram, server));
                }
            }
        }
    }
}

pub(super) struct Cohort {
    line: Line,
    /// The players that have not started connecting.
    waiting: Range<u64>,
    /// Those that wait for a token to resume with, and why.
    away: Vec<(Mind, Close)>,
    dialers: Vec<(Dialer, Mind)>,
    /// The id of each of `bots`.
    ids: Vec<ConnectionId>,
    bots: Vec<Bot>,
}

impl Cohort {
    pub fn new(line: Line, players: Range<u64>) -> Self {
        let bots = Vec::with_capacity(players.clone().count());
        Self {
            line,
            waiting: players,
            away: Vec::new(),
            dialers: Vec::new(),
            ids: Vec::new(),
            bots,
        }
    }

    /// Receives what has arrived, and sends each bot's datagram for one tick.
    pub fn tick(&mut self, now_us: u64, kit: &mut Kit, shared: &mut Shared) -> io::Result<()> {
        let Kit { host, io, out, .. } = kit;
        // The nodes of a cluster give out the same ids.
        let mut take = |from: Option<SocketAddr>, datagram: &mut [u8]| {
            shared.tally.bytes_in += datagram.len() as u64;
            let Ok(header) = Header::parse(datagram) else { return };
            if !header.flags.contains(Flags::HANDSHAKE) {
                let from = from.filter(|_| shared.follows_tokens);
                let mut bots =
                    self.ids.iter().zip(&mut self.bots).filter(|it| *it.0 == header.connection);
                if let Some((_, bot)) =
                    bots.find(|it| from.is_none_or(|from| from == it.1.connection.path().remote))
                {
                    bot.receive(now_us, datagram, host, shared);
                }
            } else if let Some(index) =
                self.dialers.iter().position(|it| it.0.attempt() == header.sequence)
                && let Ok(Some(connection)) = self.dialers[index].0.receive(now_us, datagram)
            {
                let (_, mind) = self.dialers.swap_remove(index);
                shared.dial_slots += 1;
                self.ids.push(connection.id());
                self.bots.push(Bot::new(connection, mind));
            }
        };
        match &mut self.line {
            Line::Udp(socket) => {
                io.receive(socket, RECEIVE_LIMIT, |batch| {
                    batch.iter_mut().for_each(|it| take(Some(it.path.remote), it.bytes))
                })?;
            }
            Line::Stream(stream) => stream.receive(RECEIVE_LIMIT, |it| take(None, it)),
        }
        self.dial(now_us, host, shared, out)?;
        let mut index = 0;
        while let Some(bot) = self.bots.get_mut(index) {
            bot.tick(now_us, host, shared, out);
            if let Some(close) = bot.connection.closed() {
                self.away.push(self.bots.swap_remove(index).into_mind(now_us, close, shared));
                self.ids.swap_remove(index);
            } else {
                index += 1;
            }
        }
        kit.send(&mut self.line);
        Ok(())
    }

    fn dial(
        &mut self,
        now_us: u64,
        host: &Host,
        shared: &mut Shared,
        out: &mut SendBatch,
    ) -> io::Result<()> {
        let mut tokens = Vec::new();
        for (mut mind, close) in std::mem::take(&mut self.away) {
            let character = mind.resumable(now_us).filter(|_| PASSING.contains(&close.reason));
            let Some((returns, character)) = shared.returns.as_mut().zip(character) else {
                shared.tally.fail(close);
                continue;
            };
            match (tokens.len() < shared.dial_slots)
                .then(|| mind.transfer.take().map(|it| *it).or_else(|| returns.token(character)))
                .flatten()
            {
                Some(token) => tokens.push((token, mind)),
                None => self.away.push((mind, close)),
            }
        }
        // A few at a time, so that joins are spread over the sockets.
        for player in self.waiting.by_ref().take((shared.dial_slots - tokens.len()).min(2)) {
            tokens.push((shared.token(player)?, Mind::default()));
        }
        for (token, mind) in tokens {
            shared.dial_slots -= 1;
            if let (Line::Stream(stream), true) = (&mut self.line, shared.follows_tokens) {
                stream.turn_to(token.server());
            }
            let server = shared.server(&token);
            let dialer = Dialer::new(token, server.into(), getrandom::u64()?, shared.build, 0);
            self.dialers.push((dialer, mind));
        }
        self.dialers.iter_mut().for_each(|(dialer, _)| dialer.flush(now_us, host, out));
        for (dialer, mind) in self.dialers.extract_if(.., |it| it.0.failure().is_some()) {
            self.away.extend(dialer.failure().map(|close| (mind, close)));
            shared.dial_slots += 1;
        }
        Ok(())
    }

    pub fn leave(&mut self, now_us: u64, kit: &mut Kit) {
        self.bots.drain(..).for_each(|mut bot| bot.leave(now_us, &mut kit.host, &mut kit.out));
        kit.send(&mut self.line);
    }
}
