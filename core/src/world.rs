//! One shard's part of one instance.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;
use throng_codec::{Body, EntityId, Input, Message, Mode};

use crate::fault::contain;
use crate::level::place_near;
use crate::limits::{MAX_ENTITIES, RESERVED_ROWS};
use crate::realm::Mark;
use crate::rules::{Agenda, Play};
use crate::systems::{Record, run_systems};
use crate::travel::follow_steps;
use crate::{
    Action, Context, Destination, Entities, Fault, Game, Handle, Happening, Instance, Kind, Land,
    Level, Locale, Mail, Tally,
};

const SHARD_BITS: u32 = 6;

/// Makes the ids for all worlds of one shard. An id's low bits name that shard, its *home*, so
/// shards need not agree on ids.
#[derive(Clone, Debug)]
pub struct Ids(Arc<AtomicU64>);

impl Ids {
    /// The number of shards whose ids differ.
    pub const MAX_SHARDS: usize = 1 << SHARD_BITS;

    /// The ids of the shard with that index.
    pub fn new(shard: u8) -> Self {
        assert!(usize::from(shard) < Self::MAX_SHARDS);
        Self(Arc::new(AtomicU64::new(1 << SHARD_BITS | u64::from(shard))))
    }

    /// The shard that made `id`.
    pub fn home(id: EntityId) -> u8 {
        (id.0 % Self::MAX_SHARDS as u64) as u8
    }
}

/// What has happened in a world that its shard must act on. The shard empties it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// New entities, which may be gone again.
    pub spawned: Vec<Handle>,
    /// Entities that no longer exist.
    pub despawned: Vec<EntityId>,
    /// Entities that are to travel.
    pub journeys: Vec<(Handle, Destination)>,
    /// Actions to deliver.
    pub actions: Vec<Action>,
    /// How many of those the shard has room for.
    pub action_room: usize,
    /// Marks for the home of each of those entities, and until when the realm is to keep each, if at all.
    pub marks: Vec<(EntityId, Mark, Option<u64>)>,
    /// Encoded [`Ask`](crate::realm::Ask)s for the realm.
    pub asks: Vec<u8>,
    /// Encoded [`Deed`](crate::realm::Deed)s and modules' calls for it.
    pub deeds: Vec<u8>,
    /// What the rules have done since the tick began.
    pub happenings: Vec<Happening>,
    /// What they have counted.
    pub tallies: Vec<(Locale, Tally)>,
    /// The first panic.
    pub fault: Option<Fault>,
    /// The players whose messages have made a handler panic.
    pub culprits: Vec<Handle>,
}

/// The entities of one instance that one shard owns, and what its systems work with.
#[non_exhaustive]
pub struct World {
    /// What all shards share.
    pub game: Arc<Game>,
    /// The instance that this is, or is a region of.
    pub instance: Instance,
    /// The terrain around the entities.
    pub land: Land,
    /// The entities.
    pub entities: Entities,
    /// The tick that is running.
    pub tick: u64,
    /// The only source of randomness that a system may use.
    pub random: Rng,
    /// While this is set, wandering creatures stand still.
    pub creatures_resting: bool,
    /// While this is set, optional systems do not run.
    pub shedding_optional_systems: bool,
    /// Messages from players, which the next tick passes to the game's handlers.
    pub inbox: Mail,
    /// Messages for this world's players, which leave in this tick. A player too far behind to be
    /// sent a reliable one is disconnected.
    pub outbox: Mail,
    /// For the shard.
    pub changes: Changes,
    pub(crate) records: Vec<Record>,
    pub(crate) agenda: Agenda,
    ids: Ids,
    has_ended: bool,
}

impl World {
    /// An empty world without terrain.
    ///
    /// # Panics
    /// If the game lacks the instance's map.
    pub fn new(game: Arc<Game>, instance: Instance, ids: Ids) -> Self {
        let mut entities = Entities::new(&game.components);
        if game.is_seamless(instance) {
            entities.reserve(RESERVED_ROWS);
        }
        let usual_locales = if game.is_seamless(instance) { 32 } else { 2 };
        let mut random = Rng::with_seed(game.tuning().seed);
        for word in [ids.0.load(Relaxed), instance.map.0.into(), instance.copy] {
            random = Rng::with_seed(random.u64(..) ^ word);
        }
        Self {
            instance,
            land: Land::new(game.level(instance.map)),
            entities,
            tick: 0,
            random,
            creatures_resting: false,
            shedding_optional_systems: false,
            inbox: Mail::default(),
            outbox: Mail::default(),
            changes: Changes { tallies: Vec::with_capacity(usual_locales), ..Changes::default() },
            records: vec![Record::default(); game.systems.len()],
            agenda: Agenda::default(),
            ids,
            has_ended: false,
            game,
        }
    }

    /// The map.
    pub fn level(&self) -> &Level {
        self.game.level(self.instance.map)
    }

    /// The time of the tick that is running, in milliseconds since 1970.
    #[inline]
    pub fn now_ms(&self) -> u64 {
        self.game.tuning().time_ms(self.tick)
    }

    /// Adds an entity on the highest floor up to `wanted`, in units, or on one nearby. Without
    /// one, as in terrain that is not loaded, it is put just there.
    ///
    /// # Panics
    /// Beyond [`MAX_ENTITIES`].
    pub fn spawn(&mut self, kind: Kind, wanted: [i32; 3]) -> Handle {
        assert!(
            self.entities.len() < MAX_ENTITIES,
            "a world holds {MAX_ENTITIES} entities at most"
        );
        let [x, y, z] = wanted;
        let position = place_near(self.land.terrain(), [x, y], Some(z)).unwrap_or(wanted);
        let body = Body::new(position, [0; 3], Mode::GROUNDED, self.game.speed_units);
        let id = EntityId(self.ids.0.fetch_add(1 << SHARD_BITS, Relaxed));
        let handle = self.entities.insert(id, &body);
        self.entities.set(self.entities.len() - 1, self.game.kind, kind);
        self.changes.spawned.push(handle);
        handle
    }

    /// Adds the entity of the player with that id.
    pub fn spawn_player(&mut self, player: u64, wanted: [i32; 3]) -> Handle {
        let handle = self.spawn(Kind::PLAYER, wanted);
        self.entities.set(self.entities.len() - 1, self.game.player, player);
        handle
    }

    /// Removes an entity from the game, if it is still here.
    pub fn despawn(&mut self, handle: Handle) {
        if let Some(row) = self.entities.row(handle) {
            self.changes.despawned.push(self.entities.ids()[row]);
            self.entities.remove(row);
        }
    }

    /// Sends an action to any entity of the game: one here, a ghost, or one on another map. It is
    /// applied exactly once, in a later tick, unless the target has ceased to exist by then. Actions
    /// may overtake each other.
    ///
    /// Says whether it was taken. It is not if it is too large, or too many are under way.
    #[must_use]
    pub fn act<'m>(&mut self, target: EntityId, message: &impl Message<'m>) -> bool {
        let has_room = self.changes.actions.len() < self.changes.action_room;
        let action = Action::new(target, message).filter(|_| has_room);
        action.map(|action| self.changes.actions.push(action)).is_some()
    }

    /// Passes an action to the rules or to its handler. It wakes a target that is asleep.
    pub fn apply(&mut self, context: &mut Context<'_>, target: Handle, action: &Action) {
        let Some(envelope) = action.envelope() else { return };
        self.rouse(target);
        match context.game.action_handlers.get(&envelope.tag) {
            Some(handler) => _ = self.contain(|world| handler(world, target, envelope)),
            None => _ = self.visit(context, target, |actor| actor.take_action(envelope)),
        }
    }

    /// Moves one row by one extra tick, for a player whose inputs arrived late.
    pub fn catch_up(&mut self, row: usize, input: &Input) {
        let mut body = self.entities.motion().body(row);
        throng_movement::step(&mut body, input, self.land.terrain(), self.level().physics());
        self.entities.set_body(row, &body);
    }

    /// Runs [`tick`](Self::tick): messages are handled, whatever is due happens, everything moves,
    /// and the game's systems run. A panic in any of that ends up in [`changes`](Self::changes).
    pub fn step(&mut self, context: &mut Context<'_>) {
        let game = context.game;
        self.read_inbox(context);
        self.contain(|world| Play::new(world, context).run_due());
        let (first_row, physics) =
            (self.entities.awake().start, game.level(self.instance.map).physics());
        self.entities.motion.step(first_row, self.land.terrain(), physics);
        self.contain(|world| follow_steps(&mut Play::new(world, context)));
        if !game.modules.is_empty() && !self.has_ended {
            self.contain(|world| Play::new(world, context).run_module_systems());
        }
        run_systems(self, game);
    }

    /// Stops the game's systems for good.
    pub fn end(&mut self) {
        self.records.fill(Record::ENDED);
        self.has_ended = true;
    }

    /// Says whether `work` ran to its end.
    pub(crate) fn contain(&mut self, work: impl FnOnce(&mut Self)) -> bool {
        contain(|| work(self)).map_err(|fault| self.changes.fault.get_or_insert(fault)).is_ok()
    }

    fn read_inbox(&mut self, context: &mut Context<'_>) {
        let mut inbox = std::mem::take(&mut self.inbox);
        for (player, envelope) in inbox.envelopes() {
            if self.entities.row(player).is_none() || self.changes.culprits.contains(&player) {
                continue;
            }
            let is_sound = match context.game.message_handlers.get(&envelope.tag) {
                Some(handler) => self.contain(|world| handler(world, player, envelope)),
                None => self.visit(context, player, |actor| actor.take_command(envelope)),
            };
            self.changes.culprits.extend((!is_sound).then_some(player));
        }
        inbox.clear();
        self.inbox = inbox;
    }
}
