//! What a character has equipped: a copy that the realm keeps up to date, and the wear on it.

use bytemuck::{Pod, Zeroable};
use throng_codec::Key;
use throng_codec::play::{Hit, HitKind};
use throng_content::schema::Modifier;

use crate::realm::deeds::Wore;
use crate::realm::words::Outfit;
use crate::rules::Actor;
use crate::rules::characters::Unsent;
use crate::rules::slots::Slots;

/// Wear is written behind, within this time.
const WEAR_DELAY_MS: u64 = 4000;

/// An item, or an affix with its value. It is saved, so that health is not cut at login.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Piece {
    key: Key,
    value: u32,
}

/// The points that the realm has not been told of.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Wear {
    dealt: u32,
    taken: u32,
    due_ms: u64,
}

impl<'a> Actor<'_, 'a> {
    pub(super) fn dress(&mut self, Outfit { gear, parts, .. }: Outfit<'_>) {
        self.set_gear(gear);
        self.forget(|parts| parts.outfit);
        let mut outfit = Slots::zeroed();
        parts.iter().for_each(|it| _ = outfit.push(Piece { key: it.key, value: it.value }));
        if !outfit.is_empty() {
            *self.outfit_mut() = outfit;
        }
        self.refresh_stats();
        self.unsent |= Unsent::SPELLBOOK;
    }

    /// Each with how many times it counts.
    pub(in crate::rules) fn outfit_modifiers(&self) -> impl Iterator<Item = (&'a [Modifier], u32)> {
        self.outfit().iter().filter_map(|&Piece { key, value }| match value {
            0 => Some((&self.rules.items.get(key)?.modifiers[..], 1)),
            _ => Some((&self.rules.affixes.get(key)?.modifiers[..], value)),
        })
    }

    /// The auto-attack of its first weapon.
    pub(in crate::rules) fn weapon_attack(&self) -> Option<Key> {
        let mut items = self.outfit().iter().filter(|it| it.value == 0);
        items.find_map(|it| Some(Key(self.rules.items.get(it.key)?.attack?.key())))
    }

    /// For a player who is told of a hit.
    pub(in crate::rules) fn wear_by(&mut self, hit: &Hit) {
        let (is_dealt, is_taken) = (hit.source == self.id, hit.target == self.id);
        if hit.kind == HitKind::DAMAGE
            && !hit.is_periodic
            && is_dealt != is_taken
            && !self.outfit().is_empty()
            && self.play.roll(self.rules.belongings.wear_chance)
        {
            let now_ms = self.now_ms;
            let wear = &mut self.standing_mut().wear;
            *(if is_dealt { &mut wear.dealt } else { &mut wear.taken }) += 1;
            if wear.due_ms == 0 {
                wear.due_ms = now_ms + WEAR_DELAY_MS;
            }
        }
    }

    pub(in crate::rules) fn run_wear(&mut self) {
        let due_ms = self.standing().wear.due_ms;
        if due_ms != 0 && self.is_due(due_ms) {
            self.report_wear();
        }
    }

    pub(in crate::rules) fn report_wear(&mut self) {
        let Wear { dealt, taken, due_ms } = self.standing().wear;
        if due_ms != 0 {
            self.standing_mut().wear = Wear::default();
            self.report_deed(&Wore::new(dealt, taken), None, &[]);
        }
    }
}
