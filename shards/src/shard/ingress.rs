//! A datagram's way to its connection, or on to the shard that has it now.

use throng_codec::limits::MAX_DATAGRAM_BYTES;
use throng_codec::{ConnectionId, Flags, Header};
use throng_netio::{DropReason, Path, SendBatch};

use super::Shard;
use super::requests::Desk;
use crate::Counter;
use crate::limits::{FORWARDS_PER_BATCH, MAX_HOPS};
use crate::players::{Route, Session};
use crate::prefetch::prefetch;

/// The front of a connection, which has all that an ordinary datagram touches.
const RECEIVING_BYTES: usize = 192;

impl Shard {
    /// Takes one datagram from the socket, and opens it in place. Only a handshake is answered at
    /// once, in `out`; every other answer leaves with the next tick.
    #[inline]
    pub fn receive(&mut self, now_us: u64, path: Path, datagram: &mut [u8], out: &mut SendBatch) {
        self.counts[Counter::DatagramsIn] += 1;
        self.counts[Counter::BytesIn] += datagram.len() as u64;
        let result = match Header::parse(datagram) {
            _ if datagram.len() > MAX_DATAGRAM_BYTES => Err(DropReason::Oversized),
            Err(_) => Err(DropReason::Malformed),
            Ok(header) if header.flags.contains(Flags::HANDSHAKE) => {
                self.greet(now_us, path, datagram, out)
            }
            Ok(header) => self.route(now_us, path, header, datagram, 0),
        };
        if let Err(reason) = result {
            self.counts.dropped(reason);
        }
    }

    /// Starts loading what [`receive`](Self::receive) will need for `datagram`. Called for a
    /// whole batch first, it lets the cache misses overlap.
    #[inline]
    pub(crate) fn prefetch(&self, datagram: &[u8]) {
        let Some(&id) = datagram.first_chunk() else { return };
        if let Some(row) = self.players.row(ConnectionId::new(u32::from_le_bytes(id))) {
            prefetch(&*self.players.sessions[row], 0..RECEIVING_BYTES);
            prefetch(&self.players.inputs[row], 0..1);
        }
    }

    #[inline]
    pub(super) fn route(
        &mut self,
        now_us: u64,
        path: Path,
        header: Header,
        datagram: &mut [u8],
        hops: u8,
    ) -> Result<(), DropReason> {
        match self.players.route(header.connection) {
            Route::Here { row } => self.open(now_us, path, header, datagram, row as usize),
            Route::Moved { shard, until_s } if now_us / 1_000_000 <= until_s.into() => {
                self.forward(shard, path, datagram, hops)
            }
            _ => Err(DropReason::UnknownConnection),
        }
    }

    #[inline]
    fn open(
        &mut self,
        now_us: u64,
        path: Path,
        header: Header,
        datagram: &mut [u8],
        row: usize,
    ) -> Result<(), DropReason> {
        let Session { connection, requests, symbols, view, .. } = &mut *self.players.sessions[row];
        if path != connection.path() && !self.gate.tolerates_stranger(now_us, path) {
            return Err(DropReason::SourceRate);
        }
        let mut desk = Desk {
            now_us,
            game: &self.world.game,
            scene: &self.scene,
            counts: &mut self.counts,
            inputs: &mut self.players.inputs[row],
            requests,
            symbols,
            view,
            answered: false,
        };
        let result =
            connection.receive(now_us, &mut self.host, path, datagram, |channel, bytes, sender| {
                desk.take(channel, bytes, sender);
            });
        if desk.answered || connection.is_urgent() || header.flags.contains(Flags::ACKS) {
            self.players.due_us[row] = connection.due_us(&self.host);
        }
        result
    }

    #[cold]
    fn forward(
        &mut self,
        shard: u8,
        path: Path,
        datagram: &[u8],
        hops: u8,
    ) -> Result<(), DropReason> {
        if hops == MAX_HOPS {
            return Err(DropReason::HopLimit);
        }
        let batch = self.peers[usize::from(shard)].lanes.forwards.outlet.batch();
        let batch = batch
            .filter(|batch| batch.hops.len() < FORWARDS_PER_BATCH)
            .ok_or(DropReason::NoRoom)?;
        batch.datagrams.push(path, datagram);
        batch.hops.push(hops + 1);
        self.counts[Counter::Forwarded] += 1;
        Ok(())
    }
}
