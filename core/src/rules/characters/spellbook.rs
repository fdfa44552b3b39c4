//! What a character has learnt, by level or from a trainer.

use throng_codec::play::{Denial, Status};
use throng_codec::{EntityId, Key};

use super::Unsent;
use crate::rules::{Actor, Verdict, require};

impl Actor<'_, '_> {
    pub(in crate::rules) fn check_learnt(&self, spell: Key) -> Verdict {
        require(self.rules.spells.get(spell).is_some(), Denial::UNKNOWN)?;
        require(self.spellbook().contains(&spell), Denial::NOT_LEARNT)
    }

    pub(super) fn learn_unaided(&mut self) {
        let lists = [self.class().map(|it| &it.spells), self.race().map(|it| &it.spells)];
        for spell in lists.into_iter().flatten().flatten() {
            // Most are too high, or known already.
            let _ = self.add_spell(Key(spell.key()));
        }
    }

    pub(in crate::rules) fn learn(&mut self, trainer: EntityId, spell: Key) -> Verdict {
        require(self.rules.spells.get(spell).is_some(), Denial::UNKNOWN)?;
        self.check_able()?;
        let trainer = self.look_for(trainer)?;
        require(!trainer.status.is(Status::DEAD), Denial::TARGET_DEAD)?;
        let lists = [
            self.rules.creatures.get(trainer.kind.0).map(|it| &it.teaches),
            self.class().map(|it| &it.trained_spells),
        ];
        let is_taught = lists
            .iter()
            .all(|list| list.is_some_and(|list| list.iter().any(|it| it.key() == spell.0)));
        require(is_taught, Denial::NOT_TAUGHT)?;
        require(
            !self.is_hostile(self.status().faction, trainer.status.faction),
            Denial::NOT_A_FRIEND,
        )?;
        self.check_reach(self.position(), trainer.position, self.rules.combat.talk_range_m, true)?;
        require(self.rules.spells.get(spell).is_some_and(|it| it.price == 0), Denial::PRICED)?;
        self.add_spell(spell)
    }

    /// It has been paid for.
    pub(in crate::rules) fn take_lesson(&mut self, spell: Key) {
        if spell != Key::NONE && !self.spellbook().contains(&spell) {
            self.spellbook_mut().push(spell);
            self.unsent |= Unsent::SPELLBOOK;
        }
    }

    fn add_spell(&mut self, spell: Key) -> Verdict {
        require(!self.spellbook().contains(&spell), Denial::ALREADY_LEARNT)?;
        require(
            self.rules.spells.get(spell).is_some_and(|it| it.level <= self.status().level),
            Denial::LEVEL_TOO_LOW,
        )?;
        require(self.spellbook_mut().push(spell), Denial::FULL)?;
        self.unsent |= Unsent::SPELLBOOK;
        Ok(())
    }
}
