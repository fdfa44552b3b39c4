//! Tells a player of its character.

use arrayvec::ArrayVec;
use throng_codec::Key;
use throng_codec::play::{
    Affliction, Conditions, ContentVersion, EnteredZone, Pet, Rating, Sheet, Skills, Spellbook,
};
use throng_content::limits::{MAX_ATTRIBUTES, MAX_DAMAGE_KINDS, MAX_SKILLS};
use throng_content::schema::Stat;

use super::growth::cost;
use crate::limits::MAX_CONDITIONS;
use crate::realm::Mark;
use crate::rules::{Actor, NOBODY};

/// The messages that are out of date.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::rules) struct Unsent(u8);

impl Unsent {
    pub const VERSION: Self = Self(1);
    pub const SHEET: Self = Self(2);
    pub const SKILLS: Self = Self(4);
    pub const SPELLBOOK: Self = Self(8);
    pub const CONDITIONS: Self = Self(16);
    pub const BINDINGS: Self = Self(32);
    pub const PET: Self = Self(64);
    const ALL: Self = Self(u8::MAX);
}

impl std::ops::BitOrAssign for Unsent {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

fn millionths(value: f32) -> i64 {
    (f64::from(value) * 1e6).round() as i64
}

impl Actor<'_, '_> {
    /// Tells a new connection everything.
    pub(in crate::rules) fn greet(&mut self) {
        self.standing_mut().introduced = [0; _];
        self.unsent = Unsent::ALL;
        self.send_unsent();
        self.tell_cooldowns();
        self.tell_duel();
        self.tell_enlistment();
        if self.standing().zone != Key::NONE {
            self.tell(&EnteredZone::new(self.standing().zone));
        }
        if self.is_dead() {
            self.tell_death(NOBODY);
        }
    }

    pub(in crate::rules) fn send_unsent(&mut self) {
        let senders: [fn(&mut Self); _] = [
            |actor| actor.tell(&ContentVersion::new(actor.usual.version())),
            Self::tell_sheet,
            Self::tell_skills,
            Self::tell_spellbook,
            Self::tell_conditions,
            Self::tell_bindings,
            |actor| actor.tell(&Pet::new(Some(actor.standing().pet).filter(|&pet| pet != NOBODY))),
        ];
        let Unsent(bits) = std::mem::take(&mut self.unsent);
        // A reload can change any of it.
        let bits = if bits & Unsent::VERSION.0 != 0 { u8::MAX } else { bits };
        (0..).zip(senders).filter(|(bit, _)| bits >> bit & 1 != 0).for_each(|(_, send)| send(self));
    }

    fn tell_sheet(&mut self) {
        let (rules, progress) = (self.rules, self.progress());
        let attributes = rules
            .attributes
            .entries()
            .iter()
            .map(|it| Rating::new(Key(it.key), self.attribute(it.key) as i32));
        let attributes: ArrayVec<_, MAX_ATTRIBUTES> = attributes.collect();
        let resistance =
            |key| Rating::new(Key(key), millionths(self.resistance(key).max(-2000.0)) as i32);
        let resistances: ArrayVec<_, MAX_DAMAGE_KINDS> =
            rules.damage_kinds.entries().iter().map(|it| resistance(it.key)).collect();
        let stats: ArrayVec<_, { Stat::ALL.len() }> =
            Stat::ALL.iter().map(|&stat| millionths(self.stat(stat))).collect();
        let (level, next_level) = (progress.level as u8, cost(&rules.levels, progress.level));
        self.tell(&Sheet::new(
            level,
            progress.experience,
            next_level,
            self.points(),
            attributes[..].into(),
            stats[..].into(),
            resistances[..].into(),
        ));
    }

    fn tell_skills(&mut self) {
        let skills: ArrayVec<_, MAX_SKILLS> = self.skill_ratings().collect();
        self.tell(&Skills::new(skills[..].into()));
    }

    fn tell_spellbook(&mut self) {
        let mut spells = *self.spellbook();
        spells.retain(|&spell| self.rules.spells.get(spell).is_some());
        self.tell(&Spellbook::new(spells[..].into(), self.attack_spell().unwrap_or_default()));
    }

    fn tell_conditions(&mut self) {
        let conditions = self.active_conditions().map(|(aura, _)| {
            let remaining_ms =
                (aura.ends_ms != Mark::NEVER).then(|| self.remaining_ms(aura.ends_ms));
            Affliction::new(aura.condition, aura.stacks as u8, aura.absorbs, remaining_ms)
        });
        let conditions: ArrayVec<_, MAX_CONDITIONS> = conditions.collect();
        self.tell(&Conditions::new(conditions[..].into()));
    }
}
