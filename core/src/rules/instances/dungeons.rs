//! A character's bindings to copies of dungeons.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use throng_codec::Key;
use throng_codec::play::{Binding, Bindings, Denial};
use throng_content::schema::Dungeon;

use super::DUNGEON_COPY;
use crate::Destination;
use crate::limits::MAX_BINDINGS;
use crate::realm::deeds::Reset;
use crate::rules::characters::Unsent;
use crate::rules::{Actor, Verdict, ms, require};

/// A binding. It is saved.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tie {
    pub(super) map: Key,
    is_locked: u32,
    pub(super) copy: u64,
    pub(super) since_ms: u64,
    pub(super) until_ms: u64,
    /// The party that it last entered with, or zero.
    party: u64,
}

impl<'a> Actor<'_, 'a> {
    /// The copy that it is locked to, else its party's, else its own, else a new one. Of a map that
    /// is no dungeon it is the shared one.
    pub(super) fn copy_for(&mut self, to: Destination) -> Verdict<u64> {
        let map = self.book.sheet(to.instance.map).key;
        let Some(dungeon) = self.dungeon(map) else { return Ok(0) };
        let party = self.badge().party.into();
        let unlocked =
            |copy, since_ms, until_ms| Tie { map, is_locked: 0, copy, since_ms, until_ms, party };
        let tie = match (self.own_tie(map), self.party_tie(map)) {
            (Some(own), shared) if own.is_locked != 0 || shared.is_none() => Tie { party, ..own },
            (_, Some(shared)) => unlocked(shared.copy, shared.since_ms, shared.until_ms),
            _ => unlocked(self.new_copy(map), self.now_ms, self.now_ms + ms(dungeon.binding_s)),
        };
        self.bind(tie)?;
        self.report_entry(tie, to);
        Ok(tie.copy)
    }

    /// The members of a party all come to the same one, without hearing of each other.
    fn new_copy(&self, map: Key) -> u64 {
        // The world's own randomness repeats after a restart.
        let words = match self.badge().party {
            0 => [self.id.0, self.now_ms, self.player_id()],
            party => [party.into(), self.fellowship().seed, map.0.into()],
        };
        let mixed = words.into_iter().fold(0, |mixed, word| Rng::with_seed(mixed ^ word).u64(..));
        DUNGEON_COPY | (mixed % DUNGEON_COPY)
    }

    /// It has had a part in killing a boss there.
    pub(in crate::rules) fn lock(&mut self, map: Key, copy: u64) {
        if let Some(dungeon) = self
            .dungeon(map)
            .filter(|_| copy != 0 && self.tie(map).is_none_or(|tie| tie.is_locked == 0))
        {
            let since_ms = self.now_ms;
            // It has made room when it entered.
            let _ = self.bind(Tie {
                map,
                is_locked: 1,
                copy,
                since_ms,
                until_ms: since_ms + ms(dungeon.lockout_s),
                party: 0,
            });
            self.lend_ties();
        }
    }

    pub(in crate::rules) fn reset_dungeon(&mut self, map: Key) -> Verdict {
        let dungeon = self.dungeon(map).ok_or(Denial::UNKNOWN)?;
        require(self.sheet().key != map, Denial::INSIDE)?;
        let (own, shared) = (self.tie(map), self.party_tie(map).filter(|_| self.leads_party()));
        require(own.is_none_or(|tie| tie.is_locked == 0), Denial::LOCKED)?;
        if let Some(since_ms) = own.map(|it| it.since_ms).max(shared.map(|it| it.since_ms)) {
            require(self.now_ms >= since_ms + ms(dungeon.reset_after_s), Denial::TOO_SOON)?;
        }
        if self.leads_party() {
            self.report_deed(&Reset::new(self.badge().party, map), None, &[]);
        }
        self.unbind(map);
        Ok(())
    }

    pub(in crate::rules) fn tell_bindings(&mut self) {
        let ties = self.bindings().iter().filter(|tie| tie.until_ms > self.now_ms);
        let show = |tie: &Tie| {
            Binding::new(
                tie.map,
                tie.copy,
                tie.is_locked != 0,
                (tie.until_ms - self.now_ms).div_ceil(1000) as u32,
            )
        };
        let bindings: ArrayVec<_, MAX_BINDINGS> = ties.map(show).collect();
        self.tell(&Bindings::new(bindings[..].into()));
    }

    fn bind(&mut self, tie: Tie) -> Verdict {
        self.unbind(tie.map);
        require(self.bindings_mut().push(tie), Denial::FULL)
    }

    /// Those that have run out go too.
    fn unbind(&mut self, map: Key) {
        let now_ms = self.now_ms;
        self.bindings_mut().retain(|tie| tie.map != map && tie.until_ms > now_ms);
        self.unsent |= Unsent::BINDINGS;
    }

    /// One that it has through its present party is the party's to keep or to reset, unless it is locked.
    pub(super) fn own_tie(&self, map: Key) -> Option<Tie> {
        let party = u64::from(self.badge().party);
        self.tie(map).filter(|tie| tie.is_locked != 0 || party == 0 || tie.party != party)
    }

    fn tie(&self, map: Key) -> Option<Tie> {
        self.bindings().iter().copied().find(|tie| tie.map == map && tie.until_ms > self.now_ms)
    }

    fn dungeon(&self, map: Key) -> Option<&'a Dungeon> {
        self.rules.maps.get(map)?.dungeon.as_ref()
    }
}
