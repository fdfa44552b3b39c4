//! The table `mercenaries` of a world's files.

use throng_core::module::codec::Key;
use throng_core::module::codec::deal::{MercenaryRole, Terms};
use throng_core::module::content::schema::{Affects, Creature, Spell, at_most, between};
use throng_core::module::content::{
    Addition, Content, Entry, Ref, Review, Table, choices, records,
};

choices! {
    /// What a mercenary is for.
    Role {
        /// It attacks whoever attacks its side, and casts its `spells` to draw them off.
        Tank,
        /// It casts its `spells` on the most wounded of its side, and chases nobody.
        Healer,
        /// It attacks its owner's target, and casts its `spells` at that.
        Damage,
    }
}

records! {
    /// What the module adds to a world.
    Tables {
        /// Who can be hired.
        mercenaries: Table<Mercenary> => at_most(256),
    }

    /// A kind of mercenary.
    Mercenary {
        /// Required. What it is for.
        role: Role,
        /// Required. What it is. It has its owner's level and faction, and its health grows with that level.
        creature: Ref<Creature>,
        /// Required. Whom it is hired from.
        brokers: Vec<Ref<Creature>> => at_most(64).count(1, 64),
        /// The level that its owner needs.
        level: u8 = 1 => between(1.0, 255.0),
        /// The gold to hire it, which covers its first period.
        fee: u32 => between(0.0, 1e9),
        /// The gold for each further period that begins while its owner is in the world.
        upkeep: u32 => between(0.0, 1e9),
        /// The length of a period.
        period_s: u32 = 600 => between(1.0, 31_536_000.0),
        /// Multiplies its health and its damage.
        power: f32 = 1.0 => between(0.01, 100.0),
        /// It is back this long after its death.
        back_after_s: u32 = 30 => between(0.0, 86_400.0),
        /// What it casts for its role: the first of these that it can.
        spells: Vec<Ref<Spell>> => at_most(8),
    }
}

pub(crate) struct Templates(Table<Mercenary>);

impl Addition for Templates {
    type Tables = Tables;

    fn starter() -> Vec<(&'static str, String)> {
        vec![("areas/mercenaries.toml", include_str!("../starter/mercenaries.toml").into())]
    }

    fn prepare(Tables { mercenaries }: Tables, review: &mut Review<'_>) -> Self {
        let rules = review.rules();
        for Entry { id, value: it, .. } in mercenaries.entries() {
            let (is_healer, path) = (it.role == Role::Healer, |key| ["mercenaries", id, key]);
            let mut spells = it.spells.iter().filter_map(|&spell| rules.spells.get(spell));
            if is_healer && it.spells.is_empty() {
                review.blame(
                    &path("spells"),
                    "is empty, so this healer cannot heal",
                    "name a spell",
                );
            } else if spells.any(|spell| (spell.affects == Affects::Friends) != is_healer) {
                let cure = "give a healer spells that affect friends, and the others those that affect enemies";
                review.blame(&path("spells"), "has one that does not suit its role", cure);
            }
            let is_unarmed = |it: &Creature| it.attack.is_none() && it.casts.is_empty();
            if !is_healer && rules.creatures.get(it.creature).is_some_and(is_unarmed) {
                review.blame(&path("creature"), "cannot fight", "give that creature an attack");
            }
        }
        Self(mercenaries)
    }
}

pub(crate) fn all(content: &Content) -> &[Entry<Mercenary>] {
    content.addition().map_or(&[], |Templates(table)| table.entries())
}

pub(crate) fn find(content: &Content, key: Key) -> Option<&Entry<Mercenary>> {
    content.addition::<Templates>()?.0.entry(key)
}

pub(crate) fn terms(Entry { key, value: it, .. }: &Entry<Mercenary>) -> Terms {
    let role = match it.role {
        Role::Tank => MercenaryRole::TANK,
        Role::Healer => MercenaryRole::HEALER,
        Role::Damage => MercenaryRole::DAMAGE,
    };
    Terms::new(Key(*key), Key(it.creature.key()), role, it.level, it.fee, it.upkeep, it.period_s)
}
