//! The game that is played.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;
use rustc_hash::FxHashSet;
use throng_codec::play::{Status, Vitals};
use throng_codec::snapshot::State;
use throng_codec::{Body, Channel, EntityId, Envelope, Message, wire_structs};
use throng_content::Content;
use throng_core::{Audience, Component, Field, Game, Handle, Instance, Kind, Sight, World};

use crate::Scenario;
use crate::observation::{Flow, Note, Stream};
use crate::parcel::{Parcel, payload};

/// Clients put it in every input. The input that the server makes up for a silent one lacks it.
pub(crate) const PLAYER_MARK: [u8; 4] = [1, 0, 0, 0];

wire_structs! {
    /// A numbered message, in either direction.
    pub(crate) struct Letter<'a> = 1024 {
        /// Which reliable channel it takes. A handler is not told.
        ordered: bool,
        payload: &'a [u8],
    }

    /// Asks for letters, which take either reliable channel.
    pub(crate) struct Order = 1025 {
        count: u32,
        bytes: u32,
    }

    /// A numbered blow. A client sends it as a message, and the game passes it on as an action.
    pub(crate) struct Blow = 1026 {
        number: u32,
        target: EntityId,
    }
}

/// What the one system that is meant to panic says.
pub(crate) const DOOM: &str = "doom";

/// The names of the fields that [`Sighting::fields`] holds, and who may know them.
pub(crate) const FIELDS: [(&str, Audience); 4] = [
    ("banner", Audience::Public),
    ("title", Audience::Public),
    ("purse", Audience::Owner),
    ("secret", Audience::Server),
];

/// The one of those that characters keep from one stay to the next.
pub(crate) const KEPT_FIELD: usize = 2;

/// Visitors have this bit in their ids.
pub(crate) const VISITOR: u64 = 1 << 40;

/// One entity as its owner has it.
#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub id: EntityId,
    pub instance: Instance,
    pub body: Body,
    pub state: State,
    pub sight: Sight,
    pub kind: Kind,
    pub character: Option<u64>,
    pub fields: [u16; FIELDS.len()],
    pub status: Status,
    pub vitals: Vitals,
    /// A pet's master, or a player's rival in a duel.
    pub bond: Option<EntityId>,
    /// The one that has spawned it.
    pub module: Option<&'static str>,
    /// Its last step followed no input of a client.
    pub unsteered: bool,
}

impl Sighting {
    /// It belongs to no map, and goes without a word when its master or its module does.
    pub fn is_summoned(&self) -> bool {
        self.status.is(Status::PET) || self.module.is_some()
    }
}

/// A change that the game makes to an entity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Edit {
    ChangeFields,
    ChangeSight,
    SpawnBeside,
    Despawn,
    /// A system panics in the next world that it is in.
    Doom,
}

/// What the rules have recorded since it was last emptied.
#[derive(Default)]
pub(super) struct Journal {
    pub notes: Vec<Note>,
    /// The entities after their step, with the tick. Some of them are then handed off.
    pub stepped: Vec<(u64, Sighting)>,
    /// The instances in which the rules have run.
    pub ran: Vec<Instance>,
    /// All pets and modules' entities that have been noted. It is only looked up, and never emptied.
    pub pets: FxHashSet<EntityId>,
}

#[derive(Clone)]
pub(super) struct Rules {
    fields: [Component<u16>; FIELDS.len()],
    /// The letters sent to a player, those still owed, and their size.
    post: Component<[u32; 3]>,
    wounds: Component<u32>,
    doomed: Component<u8>,
    /// Throng's own `status`, `vitals` and `bond`.
    built_in: [Field; 3],
    journal: Arc<Mutex<Journal>>,
}

impl Rules {
    pub fn new(scenario: &Scenario) -> (Self, Game) {
        let content = scenario.editions.first().cloned();
        let content = content.unwrap_or_else(|| Content::bare(scenario.maps.clone()));
        let mut game = Game::with_content(content, scenario.tuning).expect("the tuning is allowed");
        super::modules::install(&mut game, scenario.modules);
        let components = &mut game.components;
        let fields = FIELDS.map(|(name, audience)| components.register(name, audience));
        let rules = Self {
            fields: fields.map(|field| field.expect("the fields fit")),
            post: components.register("post", Audience::Server).expect("the component fits"),
            wounds: components.register("wounds", Audience::Server).expect("the component fits"),
            doomed: components.register("doomed", Audience::Server).expect("the component fits"),
            built_in: ["status", "vitals", "bond"].map(|name| {
                let field = components.seen_by(Audience::Owner).find(|field| field.name == name);
                field.expect("every game has it").clone()
            }),
            journal: Arc::default(),
        };

        let ([reader, swinger, striker, writer, doomer], post) =
            ([(); 5].map(|()| rules.clone()), rules.post);
        let letters = game.on_message(Letter::TAG, move |world, player, envelope| {
            let row = world.entities.row(player).expect("a handler's player is there");
            let letter = envelope.decode().expect("a letter arrives whole");
            let (stream, parcel) = label(world.entities.ids()[row], Flow::LetterToServer, letter);
            reader.journal().notes.push(Note::Delivered(stream, parcel));
        });
        let orders = game.on_message(Order::TAG, move |world, player, envelope| {
            let row = world.entities.row(player).expect("a handler's player is there");
            let Order { count, bytes } = envelope.decode().expect("an order arrives whole");
            let [sent, ..] = world.entities.column(post)[row];
            world.entities.set(row, post, [sent, count, bytes]);
        });
        let swings = game.on_message(Blow::TAG, move |world, _, it| swinger.swing(world, it));
        let strikes = game.on_action(Blow::TAG, move |world, at, it| striker.strike(world, at, it));
        game.keep(rules.fields[KEPT_FIELD], 1, |_| 0);
        letters.and(orders).and(swings).and(strikes).expect("the tags are free");
        game.add_system(move |world| {
            writer.send_letters(world);
            writer.record(world);
        });
        game.add_system(move |world| doomer.fulfil_doom(world));
        (rules, game)
    }

    pub fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn field_numbers(&self) -> [u8; FIELDS.len()] {
        self.fields.map(Component::number)
    }

    pub fn sightings(&self, world: &World) -> impl Iterator<Item = Sighting> {
        let World { entities, game, .. } = world;
        let (fields, kinds) =
            (self.fields.map(|it| entities.column(it)), entities.column(game.kind));
        let [status, vitals, bond] = &self.built_in;
        (0..entities.len()).map(move |row| {
            let (body, input) = (entities.motion().body(row), &entities.inputs()[row]);
            Sighting {
                id: entities.ids()[row],
                instance: world.instance,
                body,
                state: State::of(&body, input.yaw, input.pitch, game.tuning().tick_hz),
                sight: entities.sights()[row],
                kind: kinds[row],
                character: Some(entities.column(game.player)[row])
                    .filter(|id| (1..VISITOR).contains(id)),
                fields: fields.map(|column| column[row]),
                status: read(world, row, status),
                vitals: read(world, row, vitals),
                bond: Some(read(world, row, bond)).filter(|&id| id != EntityId(0)),
                module: world.module_of(row).map(|it| it.manifest.name),
                unsteered: input.game != PLAYER_MARK,
            }
        })
    }

    /// Does nothing if the entity has gone elsewhere.
    pub fn edit(&self, world: &mut World, id: EntityId, edit: Edit) {
        let Some(row) = world.entities.ids().iter().position(|&other| other == id) else { return };
        let World { entities, random, game, .. } = world;
        match edit {
            Edit::ChangeFields => {
                for field in self.fields {
                    if random.bool() {
                        entities.set(row, field, random.u16(..3));
                    }
                }
            }
            Edit::ChangeSight => {
                // Nobody sees through the third way of hiding.
                let hidden_by = if random.bool() { 0 } else { random.u32(..8) };
                let (sight, others) =
                    (&mut entities.sights_mut()[row], Sight::STEALTH | Sight::SECRET);
                sight.hidden_by = sight.hidden_by & others | hidden_by;
                sight.sees_through = sight.sees_through & others | random.u32(..4);
            }
            Edit::SpawnBeside => {
                let position = entities.motion().body(row).position;
                self.spawn(world, position);
            }
            Edit::Doom => entities.set(row, self.doomed, 1),
            Edit::Despawn if entities.column(game.kind)[row] == Kind::PLAYER => {}
            Edit::Despawn => {
                let handle = entities.handles()[row];
                world.despawn(handle);
                self.journal().notes.push(Note::Despawned(id));
            }
        }
    }

    /// Adds a creature that stands still.
    pub fn spawn(&self, world: &mut World, place: [i32; 3]) {
        world.spawn(Kind(1), place);
        let id = world.entities.ids()[world.entities.len() - 1];
        self.journal().notes.push(Note::Spawned(id, None));
    }

    /// What an edit spawns is no longer among the changes by now, so these are pets, modules' or the map's own.
    fn record(&self, world: &World) {
        let (entities, mut journal) = (&world.entities, self.journal());
        for row in world.changes.spawned.iter().filter_map(|&handle| entities.row(handle)) {
            if world.status(row).is(Status::PET) || world.module_of(row).is_some() {
                continue;
            }
            let position = entities.motion().positions().map(|column| column[row]);
            let home = (world.instance, world.land.terrain().sector_at(position));
            journal.notes.push(Note::Spawned(entities.ids()[row], Some(home)));
        }
        journal.notes.extend(world.changes.despawned.iter().copied().map(Note::Despawned));
        let travellers = world.changes.journeys.iter().filter_map(|&(it, _)| entities.row(it));
        journal.notes.extend(travellers.map(|row| Note::Travels(entities.ids()[row])));
        journal.stepped.extend(self.sightings(world).map(|sighting| (world.tick, sighting)));
        journal.ran.push(world.instance);
    }

    fn swing(&self, world: &mut World, envelope: Envelope<'_>) {
        let blow: Blow = envelope.decode().expect("a blow arrives whole");
        assert!(world.act(blow.target, &blow), "there is room for far more actions");
        self.journal().notes.push(Note::Swung(blow.number, blow.target));
    }

    fn strike(&self, world: &mut World, target: Handle, envelope: Envelope<'_>) {
        let row = world.entities.row(target).expect("an action's target is there");
        let Blow { number, .. } = envelope.decode().expect("a blow arrives whole");
        let wounds = world.entities.column(self.wounds)[row] + 1;
        world.entities.set(row, self.wounds, wounds);
        self.journal().notes.push(Note::Struck(number, world.entities.ids()[row], wounds));
    }

    fn fulfil_doom(&self, world: &mut World) {
        if world.entities.column(self.doomed).contains(&1) {
            world.entities.column_mut(self.doomed).fill(0);
            self.journal().notes.push(Note::Doomed(world.instance));
            panic!("{DOOM}");
        }
    }

    fn send_letters(&self, world: &mut World) {
        for row in 0..world.entities.len() {
            let [sent, owed @ (1..), bytes] = world.entities.column(self.post)[row] else {
                continue;
            };
            let payload = payload(sent + 1, bytes as usize, &mut world.random);
            let letter = Letter::new(world.random.bool(), &payload);
            let (stream, parcel) = label(world.entities.ids()[row], Flow::LetterToClient, letter);
            if world.outbox.push(world.entities.handles()[row], stream.channel, &letter) {
                world.entities.set(row, self.post, [sent + 1, owed - 1, bytes]);
                self.journal().notes.push(Note::Posted(stream, parcel));
            }
        }
    }
}

fn read<T: Pod>(world: &World, row: usize, field: &Field) -> T {
    bytemuck::pod_read_unaligned(world.entities.field(row, field))
}

fn label(entity: EntityId, flow: Flow, letter: Letter<'_>) -> (Stream, Parcel) {
    let channel = if letter.ordered { Channel::Ordered } else { Channel::Unordered };
    (Stream { entity, stay: None, flow, channel }, Parcel::of(letter.payload))
}
