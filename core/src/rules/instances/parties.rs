//! A party's bindings to copies of dungeons. The realm keeps them, and each member has a copy.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use throng_codec::Key;

use super::Tie;
use crate::Destination;
use crate::limits::MAX_BINDINGS;
use crate::realm::PartyBinding;
use crate::realm::deeds::{Entered, Lent};
use crate::realm::words::{Allegiance, Redirect};
use crate::rules::Actor;
use crate::rules::slots::Slots;

/// A player who has been on its way for longer than this stays where it is.
const REDIRECT_MS: u64 = 5000;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PartyTie {
    map: Key,
    is_lent: u32,
    pub copy: u64,
    pub since_ms: u64,
    pub until_ms: u64,
}

/// What a member knows of its party besides the badge.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fellowship {
    pub(super) seed: u64,
    is_leader: u64,
    ties: Slots<PartyTie, MAX_BINDINGS>,
}

impl Actor<'_, '_> {
    pub(in crate::rules) fn follow_party(&mut self, word: &Allegiance<'_>) {
        if word.party == 0 {
            return self.forget(|parts| parts.fellowship);
        }
        let mut ties = Slots::zeroed();
        for PartyBinding { map, copy, since_ms, until_ms, is_lent, .. } in word.bindings.iter() {
            ties.push(PartyTie { map, is_lent: is_lent.into(), copy, since_ms, until_ms });
        }
        *self.fellowship_mut() =
            Fellowship { seed: word.seed, is_leader: word.is_leader.into(), ties };
        self.lend_ties();
    }

    /// Another member has bound the party to another copy while this one was setting out.
    pub(in crate::rules) fn turn_back(&mut self, Redirect { mut to, at_ms, .. }: Redirect) {
        if self.now_ms < at_ms + REDIRECT_MS {
            to.instance.copy = 0;
            // It has made room for the binding when it first set out.
            let _ = self.go(to);
        }
    }

    pub(super) fn leads_party(&self) -> bool {
        self.fellowship().is_leader != 0
    }

    pub(super) fn party_tie(&self, map: Key) -> Option<PartyTie> {
        let mut ties = self.fellowship().ties.iter().copied();
        ties.find(|tie| tie.map == map && tie.until_ms > self.now_ms)
    }

    /// Binds a party that no member has bound yet.
    pub(super) fn report_entry(&mut self, tie: Tie, to: Destination) {
        let party = self.badge().party;
        let is_news = |it: PartyTie| it.is_lent != 0 && it.copy == tie.copy;
        if party != 0 && self.party_tie(tie.map).is_none_or(is_news) {
            let binding = PartyBinding::new(tie.map, tie.copy, tie.since_ms, tie.until_ms, false);
            self.report_deed(&Entered::new(party, binding, to, self.now_ms), None, &[]);
        }
    }

    /// A leader's bindings stand in for those that its party lacks, and its lockouts extend them.
    pub(super) fn lend_ties(&mut self) {
        if !self.leads_party() {
            return;
        }
        let is_news = |tie: &Tie| {
            self.party_tie(tie.map)
                .is_none_or(|it| it.copy == tie.copy && it.until_ms < tie.until_ms)
        };
        let own = self.bindings().iter().filter_map(|it| self.own_tie(it.map)).filter(is_news);
        let lent: ArrayVec<_, MAX_BINDINGS> = own
            .map(|it| PartyBinding::new(it.map, it.copy, it.since_ms, it.until_ms, true))
            .collect();
        if !lent.is_empty() {
            let deed = Lent::new(self.badge().party, lent[..].into(), self.now_ms);
            self.report_deed(&deed, None, &[]);
        }
    }
}
