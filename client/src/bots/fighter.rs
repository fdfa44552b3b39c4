//! A bot that hunts creatures. It knows no content: it learns what it can attack, and how each of
//! its spells is aimed, from what it is denied.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use fastrand::Rng;
use throng_codec::play::{Attack, Cast};
use throng_codec::quantise::{metres, units};
use throng_codec::{EntityId, Input, Key, Message};
use throng_movement::{blink, physics};

use super::Tally;
use crate::game::{Aim, Denial, Denied, HitKind, Status};
use crate::{Entity, Event, Session};

const THINK_US: u64 = 250_000;

/// It goes for creatures of up to so many levels above its own.
const DARING: u8 = 4;

/// Of so many nearest ones, it takes the first that nothing stands in the way of.
const CANDIDATES: usize = 8;

/// It stops and swings this near to its prey.
const MELEE_M: f32 = 2.0;

/// It tries spells from this far.
const SPELL_M: f32 = 15.0;

/// It gives up on prey that it has not hurt for this long, and leaves it alone for as long.
const PATIENCE_US: u64 = 30_000_000;

/// It has met a wall if it has got less far than this since it last thought.
const STUCK_M: f32 = 0.2;

/// How long it then walks another way.
const DETOUR_US: u64 = 1_500_000;

/// It chooses among so many headings, and looks this far along each.
const HEADINGS: usize = 48;
const LOOK_M: f32 = 48.0;

/// In a safe zone it walks on for this long before it looks for prey again.
const OUTING_US: u64 = 6_000_000;

/// Without prey it keeps its heading for this long, which takes it out of a town.
const ROAM_US: u64 = 20_000_000;

#[derive(Default)]
pub(super) struct Fighter {
    input: Input,
    think_at_us: u64,
    position: [f32; 3],
    /// It walks straight on until then, and does not stop for prey during a detour.
    roam_until_us: u64,
    detour_until_us: u64,
    prey: Option<EntityId>,
    give_up_us: u64,
    is_swinging: bool,
    /// The last that has been counted.
    attacked: Option<EntityId>,
    /// Each until when.
    shunned: BTreeMap<EntityId, u64>,
    /// How often each spell has been aimed in the wrong way.
    misaimed: BTreeMap<Key, u8>,
    /// The spell that it last asked for. Other casts that it hears of are not its doing.
    spell: Option<Key>,
}

impl Fighter {
    /// Gives the commands that are due, and returns this frame's input.
    pub fn frame(
        &mut self,
        now_us: u64,
        session: &mut Session,
        random: &mut Rng,
        tally: &mut Tally,
    ) -> Input {
        if now_us >= self.think_at_us
            && let Some(me) = session.me()
        {
            self.think_at_us = now_us + THINK_US;
            let before = std::mem::replace(&mut self.position, me.position);
            if self.input.direction != [0; 2] && distance(before, me.position) < STUCK_M {
                self.roam(now_us, session, random);
                self.detour_until_us = self.detour_until_us.max(now_us + DETOUR_US);
            }
            self.think(now_us, session, random, tally);
        }
        self.input
    }

    pub fn take(&mut self, now_us: u64, event: &Event, session: &Session, tally: &mut Tally) {
        match *event {
            Event::Hit(hit) if hit.kind == HitKind::DAMAGE => {
                let ours = [session.my_body().map(|(me, _)| me), session.hero().pet()];
                if !ours.contains(&Some(hit.target)) {
                    tally.hits += 1;
                    tally.kills += u64::from(hit.is_fatal);
                    self.give_up_us = now_us + PATIENCE_US;
                }
            }
            Event::CastDone(done) => {
                tally.casts += u64::from(self.spell.take_if(|it| *it == done.subject).is_some())
            }
            Event::Died(_) => tally.deaths += 1,
            Event::Rewarded(reward) => tally.levels += u64::from(reward.levels),
            Event::Denied(denied) => self.learn(now_us, denied),
            _ => {}
        }
    }

    /// A command that cannot be sent is given again after the next thought.
    fn think(&mut self, now_us: u64, session: &mut Session, random: &mut Rng, tally: &mut Tally) {
        let hero = session.hero();
        if hero.is_dead() || hero.casting().is_some() {
            self.input = self.input.released();
            if hero.respawn_in().is_some_and(|wait| wait.is_zero()) {
                (self.prey, _) = (None, session.respawn());
            }
            return;
        }
        if hero.sheet().points > 0
            && let Some((attribute, _)) = random.choice(hero.sheet().attributes())
        {
            _ = session.spend_points(attribute, 1);
        }

        let prey = self.choose_prey(now_us, session).filter(|_| now_us >= self.detour_until_us);
        let Some((prey, at)) = prey else {
            if now_us >= self.roam_until_us {
                self.roam(now_us, session, random);
            }
            return;
        };
        let gap_m = distance(self.position, at);
        (self.input, self.roam_until_us) = (towards(self.position, at), 0);
        if gap_m < SPELL_M && !self.is_swinging && session.attack(prey).is_ok() {
            tally.attacks += u64::from(self.attacked.replace(prey) != Some(prey));
            self.is_swinging = true;
        }
        // Moving would cancel the cast.
        if gap_m < SPELL_M && random.u8(..3) == 0 && self.cast(prey, at, session, random)
            || gap_m < MELEE_M
        {
            self.input = self.input.released();
        }
    }

    /// Of a few headings it takes the one that is free for longest, which finds a town's gates.
    fn roam(&mut self, now_us: u64, session: &Session, random: &mut Rng) {
        let headings = (0..HEADINGS).map(|_| Input::walking(random.f32() * TAU));
        let freest = headings.max_by_key(|input| free_m(session, input, LOOK_M) as u32);
        (self.input, self.roam_until_us) = (freest.unwrap_or_default(), now_us + ROAM_US);
    }

    fn choose_prey(&mut self, now_us: u64, session: &Session) -> Option<(EntityId, [f32; 3])> {
        if now_us >= self.give_up_us {
            self.shun(now_us);
        }
        let place = |entity: Entity<'_>| (entity.id(), entity.pose().position);
        if let Some(prey) = self.prey.and_then(|id| session.entity(id)).filter(is_game) {
            return Some(place(prey));
        }
        self.shunned.retain(|_, until_us| now_us < *until_us);
        let is_weak = |it: &Entity<'_>| {
            it.status().level <= session.hero().sheet().level.saturating_add(DARING)
        };
        let game = session.entities().filter(is_game).filter(is_weak).map(place);
        let mut game = Vec::from_iter(game.filter(|(id, _)| !self.shunned.contains_key(id)));
        game.sort_by_key(|&(_, at)| distance(self.position, at) as u32);
        let nearest = game.into_iter().take(CANDIDATES).find(|&(_, at)| {
            let gap_m = distance(self.position, at) - MELEE_M;
            gap_m <= 0.0 || free_m(session, &towards(self.position, at), gap_m) >= gap_m - 1.0
        });
        (self.prey, self.is_swinging) = (nearest.map(|(id, _)| id), false);
        self.give_up_us = now_us + PATIENCE_US;
        nearest
    }

    fn cast(
        &mut self,
        prey: EntityId,
        at: [f32; 3],
        session: &mut Session,
        random: &mut Rng,
    ) -> bool {
        let hero = session.hero();
        let is_ready = |&spell: &Key| (hero.cooldown(spell) + hero.global_cooldown()).is_zero();
        let Some(spell) = random.choice(hero.spells()).copied().filter(is_ready) else {
            return false;
        };
        let tries = self.misaimed.get(&spell).copied().unwrap_or(0);
        self.spell = Some(spell);
        let aim = [Aim::Target(prey), Aim::Point(at), Aim::None][usize::from(tries % 3)];
        session.cast(spell, aim).is_ok()
    }

    fn learn(&mut self, now_us: u64, Denied { command, subject, reason, .. }: Denied) {
        match (command, reason) {
            (Cast::TAG, Denial::NO_TARGET | Denial::NOT_A_FRIEND) => {
                let tries = self.misaimed.entry(subject).or_default();
                *tries = tries.wrapping_add(1);
            }
            (Attack::TAG, Denial::NOT_AN_ENEMY | Denial::NO_TARGET) => self.shun(now_us),
            // Further off, it may be on its way out.
            (Attack::TAG, Denial::SAFE_ZONE) if self.input.direction == [0; 2] => {
                self.shun(now_us);
                (self.roam_until_us, self.detour_until_us) = (0, now_us + OUTING_US);
            }
            (Attack::TAG, _) => self.is_swinging = false,
            _ => {}
        }
    }

    fn shun(&mut self, now_us: u64) {
        self.shunned.extend(self.prey.take().map(|prey| (prey, now_us + PATIENCE_US)));
    }
}

/// How far it could walk straight that way, up to `most_m`.
fn free_m(session: &Session, input: &Input, most_m: f32) -> f32 {
    let Some((map, (_, start))) = session.map().zip(session.my_body()) else { return most_m };
    let (mut body, heading) = (start, input.direction.map(i32::from));
    blink(&mut body, heading, units(most_m), &map.terrain, &physics(60));
    distance(start.position.map(metres), body.position.map(metres))
}

fn towards(from: [f32; 3], to: [f32; 3]) -> Input {
    Input::walking((to[1] - from[1]).atan2(to[0] - from[0]))
}

fn is_game(entity: &Entity<'_>) -> bool {
    let status = entity.status();
    entity.kind() != Key::NONE
        && status.health > 0
        && !status.is(Status::DEAD | Status::EVADING | Status::OBJECT | Status::PET)
}

pub(super) fn distance(one: [f32; 3], other: [f32; 3]) -> f32 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}

#[cfg(test)]
mod tests {
    use throng_codec::List;
    use throng_codec::play::{Died, Hit, Rating, Respawn, Sheet, Spellbook, SpendPoints};

    use super::*;
    use crate::game::tests::{KIND, ME, STATUS, Seen, Stage};

    #[test]
    fn it_passes_over_townsfolk_fights_spends_points_and_respawns() {
        let (mut stage, mut fighter, mut tally) =
            (Stage::joined(), Fighter::default(), Tally::default());
        let mut random = Rng::with_seed(1);
        let mut play = |stage: &mut Stage, thoughts| {
            for _ in 0..thoughts {
                for event in stage.events() {
                    fighter.take(stage.now_us, &event, &stage.session, &mut tally);
                }
                fighter.frame(stage.now_us, &mut stage.session, &mut random, &mut tally);
                stage.pass(THINK_US);
            }
        };
        let creature = |id, east_m| {
            let status = Status::new(Key::NONE, 255, 1, 0, 0);
            Seen::entering(id).at(east_m, 10.0).with(KIND, Key(7)).with(STATUS, status)
        };
        let (guard, wolf, bolt) = (EntityId(2), EntityId(3), Key::of("bolt"));
        stage.snapshot(&[creature(2, 11.0), creature(3, 11.5)]);
        play(&mut stage, 1);
        stage.say(&Denied::new(Attack::TAG, Key::NONE, Denial::NOT_AN_ENEMY));
        stage.say(&Spellbook::new([bolt][..].into(), Key::NONE));
        play(&mut stage, 20);
        assert_eq!(stage.heard::<Attack>(), [guard, wolf].map(|it| Attack::new(Some(it))));
        assert_eq!(stage.heard::<Cast>()[0].target, Some(wolf));
        stage.say(&Denied::new(Cast::TAG, bolt, Denial::NO_TARGET));
        play(&mut stage, 20);
        assert!(stage.heard::<Cast>().pop().is_some_and(|cast| cast.point.is_some()));

        let (none, luck) = (Key::NONE, [Rating::new(Key::of("luck"), 1)]);
        for (source, target) in [(ME, wolf), (wolf, ME)] {
            stage.say(&Hit::new(
                source,
                target,
                none,
                HitKind::DAMAGE,
                none,
                5,
                0,
                false,
                false,
                false,
                true,
            ));
        }
        stage.say(&Sheet::new(2, 0, 9, 1, luck[..].into(), List::default(), List::default()));
        play(&mut stage, 1);
        assert_eq!(stage.heard::<SpendPoints>(), [SpendPoints::new(luck[0].key, 1)]);
        stage.say(&Died::new(None, 500));
        play(&mut stage, 2);
        assert!(stage.heard::<Respawn>().is_empty());
        play(&mut stage, 1);
        assert_eq!(stage.heard::<Respawn>().len(), 1);
        assert_eq!([tally.attacks, tally.hits, tally.kills, tally.deaths], [2, 1, 1, 1]);
    }
}
