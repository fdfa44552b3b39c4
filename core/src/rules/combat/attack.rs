//! Auto-attack.

use throng_codec::play::{Attack, Denial};
use throng_codec::{EntityId, Key, Message};
use throng_content::schema::Affects;

use super::Aiming;
use crate::rules::{Actor, NOBODY, Verdict, ms};

/// A swing that cannot be made is tried again after this. No two are closer together either.
const RETRY_MS: u64 = 100;

impl Actor<'_, '_> {
    pub(in crate::rules) fn attack_spell(&self) -> Option<Key> {
        let spell =
            self.creature().map_or_else(|| self.class()?.attack, |creature| creature.attack);
        self.weapon_attack().or(spell.map(|spell| Key(spell.key())))
    }

    pub(in crate::rules) fn order_attack(&mut self, target: Option<EntityId>) -> Verdict {
        if let Some(target) = target {
            self.check_able()?;
            self.attack_spell().ok_or(Denial::NOT_LEARNT)?;
            self.check_affected(Affects::Enemies, &self.presence(), &self.look_for(target)?)?;
        }
        self.aim_attack(target.unwrap_or(NOBODY));
        Ok(())
    }

    /// A new target does not hasten the next swing.
    pub(in crate::rules) fn aim_attack(&mut self, target: EntityId) {
        let fight = self.fight_mut();
        (fight.attack, fight.swing_denial) = (target, 0);
        self.set_target(target);
    }

    pub(in crate::rules) fn run_attack(&mut self) {
        let target = self.fight().attack;
        if target == NOBODY || !self.is_due(self.fight().swing_ms) {
            return;
        }
        let swung = self.swing(target);
        self.fight_mut().swing_ms = self.after(swung.unwrap_or(0).max(RETRY_MS));
        let code = swung.err().map_or(0, |denial| denial.0.into());
        let is_news = std::mem::replace(&mut self.fight_mut().swing_denial, code) != code;
        match swung {
            Ok(_) | Err(Denial::CASTING) => {}
            Err(Denial::TARGET_DEAD) => self.aim_attack(NOBODY),
            Err(denial) => {
                if is_news {
                    self.deny(Attack::TAG, Key::NONE, denial);
                }
                if [Denial::NO_TARGET, Denial::NOT_AN_ENEMY, Denial::NOT_LEARNT].contains(&denial) {
                    self.aim_attack(NOBODY);
                }
            }
        }
    }

    /// Returns the time until the next.
    fn swing(&mut self, target: EntityId) -> Verdict<u64> {
        let key = self.attack_spell().ok_or(Denial::NOT_LEARNT)?;
        let spell = self.rules.spells.get(key).ok_or(Denial::NOT_LEARNT)?;
        self.check_free()?;
        let point = self.look_for(target)?.position;
        let aiming = self.check_spell(spell, Aiming::new(target, Some(point), 0), 0.0)?;
        self.release(key, spell, aiming);
        Ok(ms(spell.cooldown_s))
    }
}
