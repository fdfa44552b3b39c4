//! A datagram's way to its connection, or on to the shard that has it now.

use arrayvec::ArrayVec;
use throng_codec::limits::MAX_DATAGRAM_BYTES;
use throng_codec::{ConnectionId, Flags, Header};
use throng_netio::udp::{BATCH_DATAGRAMS, Incoming};
use throng_netio::{Connection, DropReason, Path, SendBatch};

use super::Shard;
use super::requests::Desk;
use crate::Counter;
use crate::limits::{FORWARDS_PER_BATCH, MAX_HOPS};
use crate::players::{Route, Session};
use crate::prefetch::prefetch;

const PREFETCH_AHEAD: usize = 3;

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

    /// Like [`receive`](Self::receive) for up to 64 datagrams. It looks all their players up first and
    /// loads each a little ahead, which hides the cache misses behind the decrypting.
    pub fn receive_batch(&mut self, now_us: u64, batch: &mut [Incoming<'_>], out: &mut SendBatch) {
        let player = |datagram: &Incoming<'_>| {
            let row = self
                .players
                .row(ConnectionId::new(u32::from_le_bytes(*datagram.bytes.first_chunk()?)))?;
            Some((
                &raw const self.players.sessions[row].connection,
                &raw const self.players.inputs[row],
                Header::parse(datagram.bytes).ok()?.flags.contains(Flags::ACKS),
            ))
        };
        let players: ArrayVec<_, BATCH_DATAGRAMS> = batch.iter().filter_map(player).collect();
        let mut loads = players.into_iter().map(|(connection, inputs, has_acks)| {
            Connection::RECEIVING_BYTES.into_iter().for_each(|bytes| prefetch(connection, bytes));
            prefetch(inputs, 0..1);
            if has_acks {
                prefetch(connection, Connection::ACKNOWLEDGING_BYTES);
            }
        });
        loads.by_ref().take(PREFETCH_AHEAD).for_each(drop);
        for datagram in batch {
            loads.next();
            self.receive(now_us, datagram.path, datagram.bytes, out);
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
        let Session { connection, entity, requests, symbols, persona, .. } =
            &mut *self.players.sessions[row];
        if path != connection.path() {
            self.gate.tolerate_stranger(now_us, path)?;
        }
        if header.flags.contains(Flags::ACKS) {
            prefetch(connection, connection.timing_bytes());
        }
        let mut desk = Desk {
            now_us,
            rulebook: &self.rulebook,
            zones: &mut self.zones,
            seat: &self.players.seats[row],
            counts: &mut self.counts,
            inputs: &mut self.players.inputs[row],
            requests,
            symbols,
            entity,
            persona,
            courier: &mut self.courier,
            name_requests: &mut self.name_requests,
            view: &self.players.views[row],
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
        let batch = self.peers[shard].forwards.outlet.batch();
        let batch = batch
            .filter(|batch| batch.hops.len() < FORWARDS_PER_BATCH)
            .ok_or(DropReason::NoRoom)?;
        batch.datagrams.push(path, datagram);
        batch.hops.push(hops + 1);
        self.counts[Counter::Forwarded] += 1;
        Ok(())
    }
}
