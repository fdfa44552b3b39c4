//! A character's bindings to copies of dungeons.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use throng_codec::Key;
use throng_codec::play::{Binding, Bindings, Denial};
use throng_content::schema::Dungeon;

use super::DUNGEON_COPY;
use crate::limits::MAX_BINDINGS;
use crate::rules::characters::Unsent;
use crate::rules::{Actor, Verdict, ms, require};

/// A binding. It is saved.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tie {
    map: Key,
    is_locked: u32,
    copy: u64,
    since_ms: u64,
    until_ms: u64,
}

impl<'a> Actor<'_, 'a> {
    /// The copy that it is bound to, or else a new one. Of any other map it is the shared one.
    pub(super) fn copy_for(&mut self, map: Key) -> Verdict<u64> {
        let Some(dungeon) = self.dungeon(map) else { return Ok(0) };
        if let Some(tie) = self.tie(map) {
            return Ok(tie.copy);
        }
        // The world's own randomness repeats after a restart.
        let mixed = [self.id.0, self.now_ms, self.player_id()]
            .into_iter()
            .fold(0, |mixed, word| Rng::with_seed(mixed ^ word).u64(..));
        let (copy, since_ms) = (DUNGEON_COPY | (mixed % DUNGEON_COPY), self.now_ms);
        self.bind(Tie {
            map,
            is_locked: 0,
            copy,
            since_ms,
            until_ms: since_ms + ms(dungeon.binding_s),
        })?;
        Ok(copy)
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
            });
        }
    }

    pub(in crate::rules) fn reset_dungeon(&mut self, map: Key) -> Verdict {
        let dungeon = self.dungeon(map).ok_or(Denial::UNKNOWN)?;
        require(self.sheet().key != map, Denial::INSIDE)?;
        if let Some(tie) = self.tie(map) {
            require(tie.is_locked == 0, Denial::LOCKED)?;
            require(self.now_ms >= tie.since_ms + ms(dungeon.reset_after_s), Denial::TOO_SOON)?;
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

    fn tie(&self, map: Key) -> Option<Tie> {
        self.bindings().iter().copied().find(|tie| tie.map == map && tie.until_ms > self.now_ms)
    }

    fn dungeon(&self, map: Key) -> Option<&'a Dungeon> {
        self.rules.maps.get(map)?.dungeon.as_ref()
    }
}
