//! A creature's threat table: whom it attacks, and who has wounded it.

use bytemuck::{Pod, Zeroable};
use throng_codec::EntityId;
use throng_codec::play::Status;
use throng_content::schema::Affects;

use super::ENGAGEMENT_MS;
use crate::Presence;
use crate::rules::errands::{Engaged, Provoke, Source};
use crate::rules::geometry::distance_m;
use crate::rules::{Actor, NOBODY, ms};

/// The threat of one who is out of the fight, and is remembered only for its share of the reward.
const LAPSED: f64 = f64::NEG_INFINITY;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Threat {
    pub(in crate::rules) id: EntityId,
    threat: f64,
    /// The health that it and its pet have taken.
    pub(super) damage: u64,
    /// Its party when it joined the fight, which counts if it is gone at the end.
    pub(super) party: u32,
    reserved: u32,
}

impl Threat {
    pub(in crate::rules) fn value(&self) -> Option<f64> {
        (self.threat != LAPSED).then_some(self.threat)
    }
}

impl Actor<'_, '_> {
    pub(in crate::rules) fn take_provocation(&mut self, Provoke { enemy, threat }: Provoke) {
        self.add_threat(enemy, threat as f64 / 100.0, 0);
    }

    pub(in crate::rules) fn add_threat(&mut self, enemy: Source, threat: f64, damage: u32) {
        if self.is_player()
            || enemy.id == NOBODY
            || self.status().is(Status::DEAD | Status::EVADING)
            || self.creature().is_none()
        {
            return;
        }
        self.entry(enemy.id).threat += threat;
        // A pet draws its master into the fight, and earns for it.
        self.entry(if enemy.player == NOBODY { enemy.id } else { enemy.player }).damage +=
            u64::from(damage);
        if damage > 0 && self.threats().iter().all(|it| it.id != self.fight().tagger) {
            self.fight_mut().tagger = enemy.player;
        }
        self.set_flag(Status::FIGHTING, true);
    }

    pub(super) fn be_taunted(&mut self, taunter: Source, duration_s: f32) {
        self.add_threat(taunter, 0.0, 0);
        let top = self.threats().iter().map(|it| it.threat).reduce(f64::max);
        if let Some(top) = top.filter(|_| taunter.id != NOBODY) {
            self.entry(taunter.id).threat = top;
            let until_ms = self.now_ms + ms(duration_s);
            let fight = self.fight_mut();
            (fight.taunter, fight.taunt_until_ms) = (taunter.id, until_ms);
            self.aim_attack(taunter.id);
        }
    }

    fn entry(&mut self, id: EntityId) -> &mut Threat {
        let place = self.threats().iter().position(|it| it.id == id).unwrap_or_else(|| {
            let party = self.scene.find(id).map_or(0, |it| it.badge.party);
            let (tagger, threats) = (self.fight().tagger, self.threats_mut());
            let others = (0..threats.len()).filter(|&at| threats[at].id != tagger);
            let lowest = others.min_by(|&a, &b| threats[a].threat.total_cmp(&threats[b].threat));
            lowest.filter(|_| threats.is_full()).map(|lowest| threats.remove(lowest));
            threats.push(Threat { id, threat: LAPSED, damage: 0, party, reserved: 0 });
            threats.len() - 1
        });
        if self.threats()[place].threat == LAPSED {
            self.threats_mut()[place].threat = 0.0;
            self.play.send(id, &Engaged::new(self.id, true));
        }
        &mut self.threats_mut()[place]
    }

    /// Forgets those that it can no longer attack, and returns the one that it should.
    pub(in crate::rules) fn choose_enemy(&mut self) -> Option<Presence> {
        let (me, combat, fight) = (self.presence(), &self.rules.combat, *self.fight());
        let is_reminding = self.now_ms >= fight.engage_ms;
        if is_reminding {
            self.fight_mut().engage_ms = self.now_ms + ENGAGEMENT_MS;
        }
        let held = self.threats().iter().find(|it| it.id == me.target).map_or(0.0, |it| it.threat);
        let mut best = None::<((u8, f64), Presence)>;
        for index in (0..self.threats().len()).rev() {
            let Threat { id, threat, .. } = self.threats()[index];
            if threat == LAPSED {
                continue;
            }
            let enemy = self
                .look_for(id)
                .ok()
                .filter(|it| self.check_affected(Affects::Enemies, &me, it).is_ok());
            if is_reminding || enemy.is_none() {
                self.send(id, &Engaged::new(me.id, enemy.is_some()));
            }
            let Some(enemy) = enemy else {
                self.threats_mut()[index].threat = LAPSED;
                continue;
            };
            let is_near = distance_m(me.position, enemy.position) <= combat.melee_range_m;
            let switch = if is_near { combat.melee_switch } else { combat.ranged_switch };
            let claim = match id {
                _ if id == fight.taunter && self.now_ms < fight.taunt_until_ms => 3,
                _ if id == me.target => 1,
                // In the precision that the content has, so that exactly 110% is not above it.
                _ if (threat / held) as f32 > switch => 2,
                _ => 0,
            };
            if best.is_none_or(|(rank, _)| (claim, threat) >= rank) {
                best = Some(((claim, threat), enemy));
            }
        }
        if self.threats().iter().any(|it| it.threat == LAPSED) {
            self.threats_mut().retain(|it| it.threat != LAPSED || it.damage > 0 && best.is_some());
        }
        best.map(|(_, enemy)| enemy)
    }

    pub(super) fn drop_threats(&mut self) {
        for index in 0..self.threats().len() {
            self.play.send(self.threats()[index].id, &Engaged::new(self.id, false));
        }
        self.forget(|parts| parts.threats);
        self.fight_mut().tagger = NOBODY;
    }
}
