//! Duels. Two players are in one while each has the other as its `bond`.

use throng_codec::EntityId;
use throng_codec::play::{Challenged, Denial, DuelNews, Ending, Status};
use throng_content::schema::Pvp;

use crate::Kind;
use crate::rules::errands::{Accept, Challenge, DuelOver};
use crate::rules::{Actor, NOBODY, Verdict, ms, require};

const CHECK_MS: u64 = 1000;

impl Actor<'_, '_> {
    pub(in crate::rules) fn duel(&mut self, rival: Option<EntityId>) -> Verdict {
        let Some(id) = rival else {
            self.yield_duel();
            return Ok(());
        };
        self.check_able()?;
        require(!self.is_congested(), Denial::BUSY)?;
        let both = [self.presence(), self.look_for(id)?];
        require(both[1].kind == Kind::PLAYER && id != self.id, Denial::NOT_AN_ENEMY)?;
        require(!both[1].status.is(Status::DEAD), Denial::TARGET_DEAD)?;
        require(both.iter().all(|it| it.bond == NOBODY && it.status.team == 0), Denial::OCCUPIED)?;
        require(both.iter().all(|it| self.pvp_at(it.position) != Pvp::Safe), Denial::SAFE_ZONE)?;
        self.check_reach(
            both[0].position,
            both[1].position,
            self.rules.combat.duel_range_m,
            false,
        )?;
        if self.is_challenged_by(id) {
            self.play.send(id, &Accept::new(self.id));
            self.begin_duel(id);
        } else {
            self.play.send(id, &Challenge::new(self.id));
            self.standing_mut().challenged = id;
        }
        Ok(())
    }

    pub(in crate::rules) fn take_challenge(&mut self, by: EntityId) {
        if !self.is_challenged_by(by) {
            let until_ms = self.now_ms + ms(self.rules.combat.challenge_s);
            let standing = self.standing_mut();
            (standing.challenger, standing.challenge_until_ms) = (by, until_ms);
            self.tell(&Challenged::new(by));
        }
    }

    pub(in crate::rules) fn take_acceptance(&mut self, by: EntityId) {
        if self.bond() == NOBODY && self.standing().challenged == by && !self.is_dead() {
            self.begin_duel(by);
        } else if self.bond() != by {
            self.play.send(by, &DuelOver::new(self.id, Ending::DRAWN));
        }
    }

    pub(in crate::rules) fn take_duel_end(&mut self, DuelOver { rival, ending }: DuelOver) {
        if self.bond() == rival {
            self.set_bond(NOBODY);
            self.aim_attack(NOBODY);
            self.end_conditions(|aura, it| aura.player == rival && it.is_some_and(|it| it.harmful));
            self.tell(&DuelNews::new(rival, Some(ending)));
        }
    }

    pub(in crate::rules) fn yield_duel(&mut self) {
        self.end_duel(Ending::LOST);
    }

    pub(in crate::rules) fn end_duel(&mut self, ending: Ending) {
        let rival = self.bond();
        if rival != NOBODY {
            let theirs = if ending == Ending::LOST { Ending::WON } else { ending };
            self.play.send(rival, &DuelOver::new(self.id, theirs));
            self.take_duel_end(DuelOver::new(rival, ending));
        }
    }

    pub(in crate::rules) fn run_duel(&mut self) {
        if self.bond() != NOBODY && self.is_due(self.standing().duel_check_ms) {
            self.standing_mut().duel_check_ms = self.after(CHECK_MS);
            let range_m = self.rules.combat.duel_range_m;
            if self.scene.find(self.bond()).is_none_or(|it| {
                self.check_reach(self.position(), it.position, range_m, false).is_err()
            }) {
                self.end_duel(Ending::DRAWN);
            }
        }
    }

    pub(in crate::rules) fn tell_duel(&mut self) {
        if self.bond() != NOBODY {
            self.tell(&DuelNews::new(self.bond(), None));
        }
    }

    fn begin_duel(&mut self, rival: EntityId) {
        self.set_bond(rival);
        let standing = self.standing_mut();
        (standing.challenger, standing.challenged) = (NOBODY, NOBODY);
        self.tell_duel();
    }

    fn is_challenged_by(&self, id: EntityId) -> bool {
        self.standing().challenger == id && self.now_ms < self.standing().challenge_until_ms
    }
}
