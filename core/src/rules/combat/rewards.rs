//! Who has earned a dead creature's worth.

use arrayvec::ArrayVec;
use throng_codec::{EntityId, Key};

use crate::limits::MAX_THREATS;
use crate::rules::errands::Slain;
use crate::rules::geometry::distance_m;
use crate::rules::{Actor, Happening};
use crate::{Kind, Presence};

/// What one party has earned.
struct Pool {
    party: u32,
    damage: u64,
    /// Its members who are in range.
    heads: u32,
}

impl Actor<'_, '_> {
    /// Each player in range gets the share that it has dealt of all damage. The members of a party
    /// who are in range divide evenly what all of its members have dealt.
    pub(in crate::rules) fn grant_rewards(&mut self) {
        let (threats, here, scene) = (*self.threats(), self.position(), self.scene);
        let total =
            threats.iter().map(|it| it.damage).sum::<u64>().max(self.max_vitals().health.into());
        let range_m = self.rules.levels.reward_range_m;
        let is_near =
            |it: &Presence| it.kind == Kind::PLAYER && distance_m(here, it.position) <= range_m;

        let (mut tagger, mut tagging_party) = (self.fight().tagger, 0);
        let mut pools = ArrayVec::<Pool, MAX_THREATS>::new();
        let mut loners = ArrayVec::<_, MAX_THREATS>::new();
        for threat in threats.iter() {
            let presence = scene.find(threat.id);
            let party = presence.map_or(threat.party, |it| it.badge.party);
            if threat.id == tagger {
                tagging_party = party;
            }
            if party == 0 {
                loners.extend(presence.filter(is_near).map(|it| (it.id, threat.damage)));
            } else if let Some(pool) = pools.iter_mut().find(|it| it.party == party) {
                pool.damage += threat.damage;
            } else {
                pools.push(Pool { party, damage: threat.damage, heads: 0 });
            }
        }

        let mut stand_in = None::<EntityId>;
        if !pools.is_empty() {
            scene.visit_near(here, range_m, &mut |it| {
                let pool = pools.iter_mut().find(|pool| pool.party == it.badge.party);
                if let Some(pool) = pool.filter(|_| is_near(&it)) {
                    pool.heads += 1;
                    if pool.party == tagging_party {
                        stand_in = Some(stand_in.map_or(it.id, |id| id.min(it.id)));
                    }
                }
            });
        }
        // A party keeps the kill if its tagger has gone.
        if scene.find(tagger).filter(is_near).is_none() {
            tagger = stand_in.unwrap_or(tagger);
        }

        let (map, copy) = (self.sheet().key, self.world.instance.copy);
        let mut grant = |player, damage: f64| {
            let (creature, kind) = (self.id, Key(self.kind.0));
            let share = (damage / total as f64 * 1e6).round() as u32;
            self.play.note(Happening::Granted { creature, player });
            let slain = Slain::new(creature, kind, share, map, copy, tagger, tagging_party, here);
            self.send(player, &slain);
        };
        loners.into_iter().for_each(|(player, damage)| grant(player, damage as f64));
        if !pools.is_empty() {
            scene.visit_near(here, range_m, &mut |it| {
                let pool = pools.iter().find(|pool| pool.party == it.badge.party);
                if let Some(pool) = pool.filter(|_| is_near(&it)) {
                    grant(it.id, pool.damage as f64 / f64::from(pool.heads));
                }
            });
        }
    }
}
