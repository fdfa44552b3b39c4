//! A world with what it has been lent, and the alarms that bring its entities to the rules.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use throng_codec::{EntityId, Message};
use throng_content::schema::{MapSettings, Rules};
use throng_movement::Terrain;

use super::combat::Missile;
use super::modules::Docket;
use super::tally::TIMED_VISITS;
use super::{Actor, Happening};
use crate::hosting::Host;
use crate::rulebook::MapSheet;
use crate::{
    Action, Context, Controls, Game, Handle, Lookout, Navigator, Presence, Rulebook, Surroundings,
    World,
};

/// An alarm that has been overtaken by an earlier one stays in the heap until its time. None is set
/// further ahead than this, so those cannot pile up.
const HORIZON_MS: u64 = 10_000;

/// What a world has yet to do.
#[derive(Default)]
pub(crate) struct Agenda {
    alarms: BinaryHeap<Reverse<(u64, Handle)>>,
    pub(super) missiles: Vec<Missile>,
    /// Actions that the shard had no room for. While there are any, nothing new is cast.
    overflow: VecDeque<Action>,
    were_creatures_resting: bool,
    visits: u64,
    pub(super) looks: super::dealings::Looks,
    pub modules: Docket,
}

pub(crate) struct Play<'a> {
    pub world: &'a mut World,
    pub game: &'a Game,
    /// That of a trial while the rules run for an entity that is in one, and else the usual.
    pub(super) book: &'a Rulebook,
    pub(super) rules: &'a Rules,
    pub(super) scene: &'a dyn Surroundings,
    pub(super) navigator: &'a mut Navigator,
    pub(super) host: &'a mut Host,
    pub(super) lookout: &'a dyn Lookout,
    pub(super) now_ms: u64,
    pub(super) usual: &'a Rulebook,
    pub(super) controls: &'a Controls,
    /// The entity that the rules run for.
    pub(super) visited: Option<Handle>,
}

impl<'a> Play<'a> {
    pub fn new(world: &'a mut World, context: &'a mut Context<'_>) -> Self {
        let Context { game, rulebook: book, surroundings: scene, lookout, controls, .. } = *context;
        let (now_ms, navigator, host) =
            (world.now_ms(), &mut *context.navigator, &mut *context.host);
        let (rules, usual, visited) = (book.rules(), book, None);
        Self {
            world,
            game,
            book,
            rules,
            scene,
            navigator,
            host,
            lookout,
            now_ms,
            usual,
            controls,
            visited,
        }
    }

    pub(super) fn reborrow(&mut self) -> Play<'_> {
        Play { world: self.world, navigator: self.navigator, host: self.host, ..*self }
    }

    /// Runs `work` for a row that is awake, and then whatever is due for it.
    pub fn visit(&mut self, row: usize, work: impl FnOnce(&mut Actor<'_, 'a>)) {
        self.visit_alone(row, work);
        self.deliver_events();
    }

    /// The same without the events that it causes for others.
    pub(in crate::rules) fn visit_alone(
        &mut self,
        row: usize,
        work: impl FnOnce(&mut Actor<'_, 'a>),
    ) {
        let outer = (self.book, self.rules, self.visited);
        if let Some(trial) = &self.controls.trial {
            let is_covered = trial.covers(self.world.instance, self.zone_of(row));
            self.book = if is_covered { &trial.rulebook } else { self.usual };
            self.rules = self.book.rules();
        }
        self.visited = Some(self.world.entities.handles()[row]);
        self.world.agenda.visits += 1;
        let weight = if self.controls.trial.is_some() { 1 } else { TIMED_VISITS };
        let is_timed =
            self.world.agenda.visits % TIMED_VISITS < TIMED_VISITS / weight && outer.2.is_none();
        let timing = self.controls.stopwatch.filter(|_| is_timed).map(|it| (it, it()));
        self.run_rules(row, work);
        if let Some((stopwatch, start_ns)) = timing {
            self.tally().cost_ns += weight * stopwatch().saturating_sub(start_ns);
        }
        (self.book, self.rules, self.visited) = outer;
    }

    pub(super) fn is_on_trial(&self) -> bool {
        !std::ptr::eq(self.book, self.usual)
    }

    fn run_rules(&mut self, row: usize, work: impl FnOnce(&mut Actor<'_, 'a>)) {
        let entities = &self.world.entities;
        let (handle, id, kind) =
            (entities.handles()[row], entities.ids()[row], *entities.get(row, self.game.kind));
        let queued_ms = *entities.get(row, self.game.parts.alarm);
        let mut actor =
            Actor { play: self, row, handle, id, kind, unsent: Default::default(), is_gone: false };
        actor.follow_content();
        work(&mut actor);
        actor.attend();
        while actor.deliver_event() {
            actor.attend();
        }
        if actor.is_gone {
            self.world.despawn(handle);
        } else if let Some(row) = self.world.entities.row(handle) {
            // Only the first of its deadlines is queued. The others would be stale before they came.
            let time_ms = *self.world.entities.get(row, self.game.parts.alarm);
            if time_ms != queued_ms && time_ms != 0 {
                self.world.agenda.alarms.push(Reverse((time_ms, handle)));
            }
        }
    }

    /// As it is now, and not as it was last shown.
    pub(super) fn presence_of(&self, row: usize) -> Presence {
        let (entities, parts) = (&self.world.entities, &self.game.parts);
        Presence {
            id: entities.ids()[row],
            position: entities.motion().body(row).position,
            hidden_by: entities.sights()[row].hidden_by,
            kind: *entities.get(row, self.game.kind),
            status: *entities.get(row, parts.status),
            bond: *entities.get(row, parts.bond),
            target: *entities.get(row, parts.target),
            badge: *entities.get(row, parts.badge),
            discretion: *entities.get(row, parts.discretion),
        }
    }

    pub fn run_due(&mut self) {
        let World { agenda, changes, creatures_resting, .. } = &mut *self.world;
        let room = changes.action_room.saturating_sub(changes.actions.len());
        changes.actions.extend(agenda.overflow.drain(..room.min(agenda.overflow.len())));
        if std::mem::replace(&mut agenda.were_creatures_resting, *creatures_resting)
            != *creatures_resting
        {
            self.world.rouse_all(0);
        }

        while let Some(&Reverse((time_ms, handle))) = self.world.agenda.alarms.peek()
            && time_ms <= self.now_ms
        {
            self.world.agenda.alarms.pop();
            let (entities, alarm) = (&mut self.world.entities, self.game.parts.alarm);
            if let Some(row) =
                entities.row(handle).filter(|&row| *entities.get(row, alarm) == time_ms)
            {
                entities.set(row, alarm, 0);
                if entities.awake().contains(&row) {
                    self.visit(row, |_| {});
                }
            }
        }
        self.fly_missiles();
    }

    pub fn terrain(&self) -> &Terrain {
        self.world.land.terrain()
    }

    pub fn sheet(&self) -> &'a MapSheet {
        self.book.sheet(self.world.instance.map)
    }

    pub(super) fn map_settings(&self) -> Option<&'a MapSettings> {
        self.rules.maps.get(self.sheet().key)
    }

    /// Sends an action, which is never lost.
    pub(super) fn send<'m>(&mut self, target: EntityId, message: &impl Message<'m>) {
        if !self.world.act(target, message) {
            self.world
                .agenda
                .overflow
                .push_back(Action::new(target, message).expect("the rules' actions are short"));
        }
    }

    pub(super) fn is_congested(&self) -> bool {
        !self.world.agenda.overflow.is_empty()
    }

    pub(super) fn note(&mut self, happening: Happening) {
        self.world.changes.happenings.push(happening);
    }

    /// True with that chance.
    pub(super) fn roll(&mut self, chance: f32) -> bool {
        chance > 0.0 && self.world.random.f32() < chance
    }
}

impl World {
    /// Has the rules look at an entity in this tick or the next, and wakes it if it is asleep. One
    /// that has been handed over needs this, because alarms do not travel.
    pub fn rouse(&mut self, handle: Handle) {
        if let Some(row) = self.entities.row(handle) {
            let (row, now_ms) = (self.entities.wake(row), self.now_ms());
            self.entities.set(row, self.game.parts.alarm, 0);
            self.set_alarm(row, now_ms, now_ms);
        }
    }

    /// The same for all who are awake, spread over a time.
    pub fn rouse_all(&mut self, spread_ms: u64) {
        let now_ms = self.now_ms();
        self.entities
            .awake()
            .for_each(|row| self.set_alarm(row, now_ms + row as u64 % (spread_ms + 1), now_ms));
    }

    fn set_alarm(&mut self, row: usize, time_ms: u64, now_ms: u64) {
        if let Some(time_ms) = self.advance_alarm(row, time_ms, now_ms) {
            self.agenda.alarms.push(Reverse((time_ms, self.entities.handles()[row])));
        }
    }

    /// Gives the alarm's time if that is now earlier, and so has yet to be queued.
    pub(super) fn advance_alarm(&mut self, row: usize, time_ms: u64, now_ms: u64) -> Option<u64> {
        let (alarm, time_ms) =
            (self.entities.edit(row, self.game.parts.alarm), time_ms.min(now_ms + HORIZON_MS));
        (*alarm == 0 || time_ms < *alarm).then(|| *alarm = time_ms).map(|()| time_ms)
    }
}
