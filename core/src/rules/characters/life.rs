//! Health, mana and stamina; death and respawning.

use throng_codec::play::{Denial, Died, Ending, Respawned, Status, Vitals};
use throng_content::schema::Stat;

use crate::Destination;
use crate::actions::SetVitals;
use crate::module::Event;
use crate::rules::errands::Source;
use crate::rules::modules::somebody;
use crate::rules::{Actor, Happening, NOBODY, Verdict, ms, require};

const REGENERATION_MS: u64 = 1000;

/// A respawn whose journey has not taken place is tried again after this.
const RETRY_MS: u64 = 5000;

fn parts(Vitals { health, mana, stamina, .. }: Vitals) -> [u32; 3] {
    [health, mana, stamina]
}

impl Actor<'_, '_> {
    /// Changes the vitals, within what the entity can have.
    pub(in crate::rules) fn change_vitals(&mut self, change: impl FnOnce(&mut Vitals)) {
        let (mut vitals, most, mut status) = (self.vitals(), self.max_vitals(), self.status());
        change(&mut vitals);
        let health = vitals.health.min(most.health);
        self.set_vitals(Vitals::new(
            health,
            vitals.mana.min(most.mana),
            vitals.stamina.min(most.stamina),
        ));
        status.health = (u64::from(health) * 255).div_ceil(most.health.into()) as u8;
        self.set_status(status);
    }

    /// Gives it that share of the most of each.
    pub(in crate::rules) fn restore(&mut self, share: f32) {
        let [health, mana, stamina] = parts(self.max_vitals())
            .map(|most| (f64::from(most) * f64::from(share)).round() as u32);
        self.change_vitals(|vitals| *vitals = Vitals::new(health.max(1), mana, stamina));
    }

    pub(in crate::rules) fn replace_vitals(
        &mut self,
        SetVitals { health, mana, stamina, .. }: SetVitals,
    ) {
        if self.status().level == 0 || self.is_dead() && (health == 0 || !self.is_player()) {
            return;
        }
        if self.is_dead() {
            self.revive();
        }
        self.change_vitals(|vitals| *vitals = Vitals::new(health, mana, stamina));
        if health == 0 {
            self.die(Source::default());
        }
    }

    pub(in crate::rules) fn run_regeneration(&mut self) {
        let (due_ms, now, most) =
            (self.fight().regeneration_ms, parts(self.vitals()), parts(self.max_vitals()));
        let mut shares =
            [Stat::HealthRegeneration, Stat::ManaRegeneration, Stat::StaminaRegeneration]
                .map(|it| self.stat(it));
        if self.status().is(Status::FIGHTING) {
            shares[0] *= self.rules.combat.fighting_health_regeneration;
        }
        let gains: [u32; 3] = std::array::from_fn(|at| match shares[at] > 0.0 && !self.is_dead() {
            true => ((most[at] as f32 * shares[at]).round() as u32).max(1).min(most[at] - now[at]),
            false => 0,
        });
        if gains == [0; 3] {
            if due_ms != 0 {
                self.fight_mut().regeneration_ms = 0;
            }
        } else if due_ms == 0 {
            self.fight_mut().regeneration_ms = self.after(REGENERATION_MS);
        } else if self.is_due(due_ms) {
            self.change_vitals(|it| {
                *it = Vitals::new(now[0] + gains[0], now[1] + gains[1], now[2] + gains[2])
            });
            self.fight_mut().regeneration_ms =
                self.after(REGENERATION_MS - (self.now_ms - due_ms) % REGENERATION_MS);
        }
    }

    /// Its health has run out.
    pub(in crate::rules) fn die(&mut self, killer: Source) {
        self.play.note(Happening::Died(self.id));
        self.announce(Event::Died { killer: somebody(killer.id) });
        self.break_cast(Denial::DEAD);
        self.set_flag(Status::DEAD, true);
        if self.is_player() {
            self.end_duel(Ending::LOST);
            self.dismiss_pet();
            self.count_as_fallen(killer);
            self.report_fall(killer.player);
            if killer.player == NOBODY && killer.id != NOBODY {
                self.lose_experience();
            }
            self.standing_mut().died_ms = self.now_ms;
            self.tell_death(killer.id);
        } else {
            self.fall();
        }
        self.leave_fight();
        self.end_conditions(|_, _| true);
        self.refresh_stats();
    }

    pub(super) fn tell_death(&mut self, killer: throng_codec::EntityId) {
        let wait_ms = self.remaining_ms(self.standing().died_ms + ms(self.rules.death.respawn_s));
        self.tell(&Died::new(somebody(killer), wait_ms));
    }

    pub(in crate::rules) fn respawn(&mut self) -> Verdict {
        require(self.is_dead(), Denial::ALIVE)?;
        require(
            self.now_ms >= self.standing().died_ms + ms(self.rules.death.respawn_s),
            Denial::TOO_SOON,
        )?;
        let zone = self.rules.zones.get(self.standing().zone).and_then(|zone| zone.graveyard);
        let graveyard = zone.or(self.map_settings().and_then(|map| map.graveyard));
        let place = self.team_start().or(graveyard).map_or(self.progress().start.0, u32::from);
        self.standing_mut().is_respawning = 1;
        // The main map takes whoever has nowhere else to go.
        self.go_to_place(place).or_else(|_| self.go(Destination::default()))
    }

    pub(in crate::rules) fn run_death(&mut self) {
        let forced_ms = ms(self.rules.death.forced_respawn_s.max(self.rules.death.respawn_s));
        if self.is_dead() && self.is_due(self.standing().died_ms + forced_ms) {
            let _ = self.respawn();
            self.standing_mut().died_ms = self.after(RETRY_MS) - forced_ms;
        }
    }

    pub(super) fn revive(&mut self) {
        self.standing_mut().is_respawning = 0;
        if self.is_dead() {
            self.set_flag(Status::DEAD, false);
            self.refresh_stats();
            self.restore(self.rules.death.restored);
            self.tell(&Respawned::new());
        }
    }
}
