//! One simulated player. It is an extra, as is its prey, so the rules keep both out of all that is real.
//!
//! Where a player may see it, it finds its way, gathers and talks. Anywhere else it walks straight on
//! and thinks a tenth as often.

use std::f32::consts::{FRAC_PI_2, TAU};

use bytemuck::{Pod, Zeroable};
use throng_core::module::codec::play::{CueKind, Look, Status};
use throng_core::module::codec::units;
use throng_core::module::codec::{EntityId, Key};
use throng_core::module::content::schema::{ObjectType, Zone};
use throng_core::module::{Kind, Me, Newcomer, Presence, Scope, Walk, distance_m, heading};

use crate::Population;
use crate::templates::{self, Crowd, Pastime};

const SEEN_THOUGHT_MS: u64 = 250;
const UNSEEN_THOUGHT_MS: u64 = 10 * SEEN_THOUGHT_MS;

/// It gives a pastime up after this long, and its prey then goes.
const PASTIME_MS: u64 = 30_000;
const REST_MS: std::ops::Range<u64> = 3000..12_000;
const WORK_MS: u64 = 3000;

/// A journey's goal and a node are within this distance, so that the way is quickly found.
const STROLL_M: f32 = 30.0;

/// Its prey appears this far off.
const PREY_M: f32 = 8.0;

/// It works and circles from this near.
const REACH_M: f32 = 2.2;
const CIRCLING_PACE: f32 = 0.2;

const SYLLABLES: [&[&str]; 2] = [
    &[
        "Al", "Bran", "Cor", "Dag", "El", "Fen", "Gar", "Hal", "Is", "Jor", "Kel", "Lor", "Mar",
        "Nor", "Os", "Per", "Ran", "Sel", "Tor", "Wil",
    ],
    &[
        "a", "an", "dis", "dor", "en", "eth", "ia", "ick", "in", "mar", "mund", "ra", "ric", "wen",
        "wyn",
    ],
];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bot {
    /// When its pastime ends.
    until_ms: u64,
    /// Its prey, or its node until it has reached that.
    subject: EntityId,
    goal: [i32; 3],
    zone: Key,
    /// Its place in [`Pastime::ALL`].
    pastime: u64,
}

impl Bot {
    pub fn is_one(&self) -> bool {
        self.zone != Key::NONE
    }
}

/// The middle of any cell of a zone.
pub(crate) fn anywhere(scope: &mut Scope<'_>, zone: &Zone) -> [i32; 2] {
    let cell = [0, 1].map(|axis| zone.at[axis] + scope.random().u32(..zone.size[axis]));
    scope.centre_of(cell)
}

impl Population {
    pub(crate) fn dress(&self, me: &mut Me<'_>, zone: Key, crowd: &Crowd) {
        let (rules, mut random) = (&me.content().rules, me.random());
        let made_up = SYLLABLES.map(|it| *random.choice(it).expect("there are some")).concat();
        let name = random.choice(&crowd.names).unwrap_or(&made_up);
        let race = random.choice(rules.races.entries()).map_or(0, |it| it.key);
        let class = random.choice(rules.classes.entries()).map_or(0, |it| it.key);
        let mut look = Look::new(Key(race), Key(class), [0; _]);
        for feature in rules.features.entries().iter().map(|it| &it.value) {
            look.appearance[usize::from(feature.slot)] =
                random.usize(..feature.options.len().max(1)) as u8;
        }
        me.disguise(name, look);
        me.edit(self.bot).zone = zone;
    }

    pub(crate) fn think(&self, me: &mut Me<'_>) {
        let mut bot = *me.get(self.bot);
        let Some((crowd, zone)) = templates::find(me.content(), bot.zone) else {
            return me.despawn();
        };
        if me.status().is(Status::DEAD) {
            return;
        }
        me.count(self.thoughts, 1);
        let is_seen = me.is_watched(me.position());
        let most_ms = if is_seen { SEEN_THOUGHT_MS } else { UNSEEN_THOUGHT_MS };
        if let Some(attacker) = me.attacker().filter(|it| it.id != bot.subject) {
            (bot.pastime, bot.subject, bot.until_ms) =
                (Pastime::Fight as u64, attacker.id, me.now_ms() + PASTIME_MS);
        }
        let wait_ms = self.go_on(me, &mut bot, is_seen).unwrap_or_else(|| {
            self.take_up(me, &mut bot, crowd, zone);
            self.go_on(me, &mut bot, is_seen).unwrap_or(most_ms)
        });
        let wait_ms = wait_ms.min(most_ms);
        if is_seen
            && me.random().f32() * crowd.line_every_s * 1000.0 < wait_ms as f32
            && let Some(line) = me.random().choice(&crowd.lines)
            && me.say(line).is_ok()
        {
            me.count(self.lines, 1);
        }
        *me.edit(self.bot) = bot;
        me.wake_in(wait_ms);
    }

    /// Returns how long its pastime can do without a thought, unless that is over.
    fn go_on(&self, me: &mut Me<'_>, bot: &mut Bot, is_seen: bool) -> Option<u64> {
        let left_ms = bot.until_ms.checked_sub(me.now_ms()).filter(|&it| it > 0)?;
        let here = me.position();
        match Pastime::ALL[bot.pastime as usize] {
            Pastime::Fight => {
                let prey = match me.enemy(bot.subject) {
                    Ok(prey) => prey,
                    // It is not seen before the tick after its own.
                    Err(_) => return (left_ms == PASTIME_MS).then_some(SEEN_THOUGHT_MS),
                };
                let wait_ms = me.engage(&prey);
                if distance_m(here, prey.position) <= REACH_M
                    && me.casting().is_none()
                    && !me.is_resting()
                {
                    me.head(heading(here, prey.position) + FRAC_PI_2, CIRCLING_PACE);
                    return Some(left_ms);
                }
                Some(if is_seen { wait_ms } else { 2 * SEEN_THOUGHT_MS })
            }
            Pastime::Rest => Some(left_ms),
            _ if me.is_resting() => None,
            Pastime::Gather if distance_m(here, bot.goal) <= REACH_M => {
                let node = me.find(bot.subject).filter(|it| self.is_free(me, it.position))?;
                me.head(heading(here, node.position), 0.0);
                me.show(CueKind::USE, node.kind.0);
                me.count(self.gatherings, 1);
                (bot.pastime, bot.until_ms) = (Pastime::Rest as u64, me.now_ms() + WORK_MS);
                Some(WORK_MS)
            }
            _ if is_seen => match me.walk_to(bot.goal, 1.0) {
                Walk::Going { wait_ms, .. } => Some(wait_ms),
                _ => None,
            },
            _ if me.is_blocked() || distance_m(here, bot.goal) < STROLL_M / 4.0 => None,
            _ => {
                me.head(heading(here, bot.goal), 1.0);
                Some(left_ms)
            }
        }
    }

    /// Begins the next pastime. It travels in place of one that it cannot have here.
    fn take_up(&self, me: &mut Me<'_>, bot: &mut Bot, crowd: &Crowd, zone: &Zone) {
        me.hold_fire();
        me.halt();
        let (here, now_ms, mut pastime) = (me.position(), me.now_ms(), choose(me, crowd));
        bot.until_ms = now_ms + PASTIME_MS;
        let has_begun = match pastime {
            Pastime::Rest => {
                bot.until_ms = now_ms + me.random().u64(REST_MS);
                true
            }
            Pastime::Fight => self.find_prey(me, crowd).map(|prey| bot.subject = prey).is_some(),
            Pastime::Gather => self
                .find_node(me)
                .map(|it| (bot.subject, bot.goal) = (it.id, it.position))
                .is_some(),
            _ => false,
        };
        if !has_begun {
            let [x, y] = anywhere(me, zone);
            let share = (STROLL_M / distance_m(here, [x, y, here[2]])).min(1.0);
            let towards = |from: i32, to: i32| from + ((to - from) as f32 * share) as i32;
            (pastime, bot.goal) =
                (Pastime::Travel, [towards(here[0], x), towards(here[1], y), here[2] + units(2.0)]);
        }
        bot.pastime = pastime as u64;
    }

    fn find_prey(&self, me: &mut Me<'_>, crowd: &Crowd) -> Option<EntityId> {
        let (here @ [x, y, z], level) = (me.position(), me.status().level);
        let (south, east) = (me.random().f32() * TAU).sin_cos();
        let there = [x + units(east * PREY_M), y + units(south * PREY_M), z + units(2.0)];
        let prey = *me.random().choice(&crowd.prey)?;
        let is_fit = me.status().health > 127 && !me.is_safe(here) && !me.is_safe(there);
        let newcomer = Newcomer::at(prey, there).extra(level).lasting(PASTIME_MS);
        let prey = (is_fit && self.is_free(me, there)).then(|| me.spawn(newcomer, |_| {}))?.ok()?;
        me.count(self.fights, 1);
        Some(prey)
    }

    fn find_node(&self, me: &Me<'_>) -> Option<Presence> {
        let (here, objects, mut nearest) =
            (me.position(), &me.content().rules.objects, None::<Presence>);
        let rank = |it: &Presence| (distance_m(here, it.position), it.id);
        me.near(here, if me.is_watched(here) { STROLL_M } else { 0.0 }, |it| {
            let is_node = it.status.flags == Status::OBJECT
                && objects.get(it.kind.0).is_some_and(|it| it.r#type == ObjectType::Node);
            if is_node
                && rank(&it).0 > REACH_M
                && nearest.is_none_or(|other| rank(&it) < rank(&other))
            {
                nearest = Some(it);
            }
        });
        nearest.filter(|it| self.is_free(me, it.position))
    }

    /// Whether no real player is near.
    fn is_free(&self, me: &Me<'_>, position: [i32; 3]) -> bool {
        let mut is_free = true;
        if me.is_watched(position) {
            me.near(position, self.config.yield_m, |it| is_free &= it.kind != Kind::PLAYER);
        }
        is_free
    }
}

fn choose(me: &mut Me<'_>, crowd: &Crowd) -> Pastime {
    let share = |it: &Pastime| {
        if crowd.shares.is_empty() { 1.0 } else { *crowd.shares.get(it).unwrap_or(&0.0) }
    };
    let mut ticket = me.random().f32() * Pastime::ALL.iter().map(share).sum::<f32>();
    let chosen = Pastime::ALL.iter().find(|it| {
        ticket -= share(it);
        ticket < 0.0
    });
    chosen.copied().filter(|_| !me.is_resting()).unwrap_or(Pastime::Rest)
}
