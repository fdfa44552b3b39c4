//! The way of a hit to the health: block, armour, resistance, shields, and the cap between players.

use throng_codec::play::{Ending, Hit, HitKind};
use throng_codec::{EntityId, Key};
use throng_content::schema::Stat;

use crate::module::{self, Event};
use crate::rules::errands::{Impact, Provoke, Report, Source};
use crate::rules::modules::somebody;
use crate::rules::{Actor, Happening, NOBODY};

/// Damage or healing, as its source made it.
#[derive(Clone, Copy)]
pub(in crate::rules) struct Blow {
    pub source: Source,
    pub cause: Key,
    pub amount: f64,
    pub is_critical: bool,
    pub is_periodic: bool,
}

impl Blow {
    pub fn of(impact: &Impact, effect: usize) -> Self {
        let Impact { source, spell: cause, is_critical, .. } = *impact;
        Self {
            source,
            cause,
            amount: impact.amounts[effect] as f64 / 100.0,
            is_critical,
            is_periodic: false,
        }
    }

    /// One from nobody.
    pub fn plain(amount: u32) -> Self {
        let (source, cause, is_critical, is_periodic) = Default::default();
        Self { source, cause, amount: amount.into(), is_critical, is_periodic }
    }

    fn shown(&self) -> module::Blow {
        let [source, player] = [self.source.id, self.source.player].map(somebody);
        module::Blow { source, player, cause: self.cause, amount: self.amount }
    }

    /// One of no amount.
    pub fn hit(&self, target: EntityId, kind: HitKind) -> Hit {
        let is_critical = self.is_critical && [HitKind::DAMAGE, HitKind::HEALING].contains(&kind);
        Hit::new(
            self.source.id,
            target,
            self.cause,
            kind,
            Key::NONE,
            0,
            0,
            is_critical,
            false,
            self.is_periodic,
            false,
        )
    }
}

impl Actor<'_, '_> {
    /// What modules leave of a blow, unless they veto it or have killed the entity.
    #[inline]
    fn submit(&mut self, mut blow: Blow, mut event: Event<'_>) -> Option<Blow> {
        if self.raise(&mut event).is_err() {
            self.report(blow.source, blow.hit(self.id, HitKind::IMMUNE));
            return None;
        } else if let Event::Damage { blow: changed } | Event::Healing { blow: changed } = event {
            blow.amount = changed.amount.max(0.0);
        }
        Some(blow).filter(|_| !self.is_dead())
    }

    pub(in crate::rules) fn take_damage(&mut self, blow: Blow, kind: Key) {
        let Some(blow) = self.submit(blow, Event::Damage { blow: blow.shown() }) else { return };
        let (combat, source, mut hit) =
            (&self.rules.combat, blow.source, blow.hit(self.id, HitKind::DAMAGE));
        let is_physical = self.rules.damage_kinds.get(kind).is_some_and(|it| it.armour);
        (hit.damage_kind, hit.is_blocked) =
            (kind, !blow.is_periodic && self.play.roll(self.stat(Stat::Block)));
        let stopped = [
            if hit.is_blocked { combat.blocked } else { 0.0 },
            if is_physical { self.stat(Stat::Armour) } else { 0.0 },
            self.resistance(kind.0),
        ];
        let amount = stopped
            .iter()
            .fold(blow.amount, |amount, share| amount * f64::from((1.0 - share).max(0.0)))
            .round() as u32;
        hit.absorbed = self.absorb(amount);

        let (health, mut amount) = (self.vitals().health, amount - hit.absorbed);
        let is_between_players = self.is_player() && ![NOBODY, self.id].contains(&source.player);
        if is_between_players {
            amount = amount.min(
                ((f64::from(self.max_vitals().health) * f64::from(combat.max_player_hit)) as u32)
                    .max(1),
            );
        }
        let loses_duel = is_between_players && source.player == self.bond() && amount >= health;
        hit.amount = amount.min(health - u32::from(loses_duel));
        hit.is_fatal = hit.amount == health;
        self.change_vitals(|vitals| vitals.health -= hit.amount);
        self.report(source, hit);

        if ![NOBODY, self.id].contains(&source.id) {
            self.enter_fight();
            self.add_threat(source, f64::from(amount) + f64::from(hit.absorbed), hit.amount);
        }
        if hit.is_fatal {
            return self.die(source);
        } else if loses_duel {
            self.end_duel(Ending::LOST);
        }
        if hit.amount > 0 {
            self.announce(Event::Wounded {
                blow: Blow { amount: hit.amount.into(), ..blow }.shown(),
            });
            self.end_conditions(|_, it| it.is_some_and(|it| it.ends_on_damage));
        }
        combat
            .resisting_skill
            .into_iter()
            .filter(|_| !is_physical)
            .for_each(|skill| self.practise(skill));
    }

    pub(in crate::rules) fn take_healing(&mut self, blow: Blow) {
        let Some(blow) = self.submit(blow, Event::Healing { blow: blow.shown() }) else { return };
        let mut hit = blow.hit(self.id, HitKind::HEALING);
        hit.amount =
            (blow.amount.round() as u32).min(self.max_vitals().health - self.vitals().health);
        if blow.is_periodic && hit.amount == 0 {
            return;
        }
        self.change_vitals(|vitals| vitals.health += hit.amount);
        self.report(blow.source, hit);

        let (mut foes, now_ms) = (*self.foes(), self.now_ms);
        foes.retain(|foe| foe.until_ms > now_ms && blow.source.id != NOBODY);
        let threat = f64::from(hit.amount) * f64::from(self.rules.combat.healing_threat)
            / foes.len().max(1) as f64;
        foes.iter().for_each(|foe| {
            self.send(foe.id, &Provoke::new(blow.source, (threat * 100.0).round() as u64))
        });
    }

    /// It or its pet has dealt or taken that.
    pub(in crate::rules) fn witness(&mut self, hit: &Hit) {
        self.tell(hit);
        self.wear_by(hit);
    }

    /// Tells the players on both sides.
    pub(super) fn report(&mut self, source: Source, hit: Hit) {
        self.note(Happening::Hit(hit));
        if hit.kind == HitKind::DAMAGE {
            self.tally().damage += u64::from(hit.amount);
        }
        self.witness(&hit);
        let own = self.as_source().player;
        for player in [own, if source.player == own { NOBODY } else { source.player }] {
            if ![NOBODY, self.id].contains(&player) {
                self.send(player, &Report::new(hit));
            }
        }
    }
}
