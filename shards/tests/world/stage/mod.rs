//! The world that the tests play in.

mod games;
mod realm;
mod server;

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;

use throng_client::{Close, ConnectToken, Event, Input, Options, Session};
use throng_codec::quantise::{metres, units};
use throng_codec::{EntityId, Header};
use throng_core::Game;
use throng_netio::{Claims, GateSettings, SendBatch, TokenKey};
use throng_shards::{Counter, Loader, Settings, Shard, build, home_shard};

pub use self::games::*;
pub use self::realm::{Backstage, Hero};
use crate::allocation::counted;

pub const UNIX_S: u64 = 1_800_000_000;
const RUN: [u8; 16] = [5; 16];

/// The network and the clients move in steps of this, which is no divisor of a tick.
const STEP_US: u64 = 4000;

pub const EAST: f32 = 0.0;
pub const WEST: f32 = std::f32::consts::PI;

pub fn key() -> TokenKey {
    TokenKey::new([3; 32])
}

pub struct Actor {
    pub session: Session,
    pub address: SocketAddr,
    pub input: Input,
    pub events: Vec<Event>,
    pub frame_us: u64,
    /// A frozen client neither sends nor receives.
    pub frozen: bool,
    /// A deaf one only sends.
    pub deaf: bool,
    next_frame_us: u64,
    inbox: Vec<Vec<u8>>,
}

impl Actor {
    pub fn id(&self) -> EntityId {
        self.session.my_body().unwrap().0
    }

    pub fn closed(&self) -> Option<Close> {
        self.events
            .iter()
            .find_map(|event| if let Event::Closed(close) = event { Some(*close) } else { None })
    }

    /// The name of its map, and the copy.
    pub fn place(&self) -> (&str, u64) {
        self.session.map().map(|map| (map.name.as_str(), map.copy)).unwrap()
    }

    pub fn east_m(&self) -> f32 {
        metres(self.session.my_body().unwrap().1.position[0])
    }
}

enum Flight {
    ToServer(SocketAddr),
    ToClient(SocketAddr),
}

pub struct Stage {
    pub now_us: u64,
    pub shards: Vec<Shard>,
    pub loader: Loader,
    pub loader_stalled: bool,
    pub back: Backstage,
    /// What a shard is charged in a tick for each of its players. It is busy for that long.
    pub player_cost_us: u64,
    busy_until_us: Vec<u64>,
    pub actors: Vec<Actor>,
    pub loss: f64,
    pub delay_us: RangeInclusive<u64>,
    /// A stalled shard does nothing, and its datagrams wait.
    pub stalled: Vec<bool>,
    /// Whether actors turn at random, as bots do.
    pub roaming: bool,
    pub random: fastrand::Rng,
    /// Every datagram that a shard has sent, with its destination.
    pub sent: Vec<(SocketAddr, Vec<u8>)>,
    /// The allocations made inside shards.
    pub allocations: u64,
    settings: Settings,
    sockets: Vec<Vec<(SocketAddr, Vec<u8>)>>,
    in_flight: BTreeMap<(u64, u64), (Flight, Vec<u8>)>,
    launched: u64,
    out: SendBatch,
}

impl Stage {
    pub fn new(game: Game, shards: usize) -> Self {
        Self::with(game, |settings| settings.shards = shards)
    }

    pub fn with(game: Game, change: impl FnOnce(&mut Settings)) -> Self {
        let (mut settings, mut random) = (Settings::default(), fastrand::Rng::with_seed(1));
        change(&mut settings);
        let book = game.rulebook().clone();
        let (shards, loader) =
            build(game.into(), settings, &GateSettings::new(key(), RUN), || [random.u8(..); 32])
                .unwrap();
        Self {
            // Ticks are stamped in 32 bits, which wrap five seconds into every test.
            now_us: (1 << 32) * 1_000_000 / 60 - 5_000_000,
            loader,
            loader_stalled: false,
            back: Backstage::new(&shards, book, 1),
            player_cost_us: 0,
            busy_until_us: vec![0; shards.len()],
            actors: Vec::new(),
            loss: 0.0,
            delay_us: 10_000..=10_000,
            stalled: vec![false; shards.len()],
            roaming: false,
            random,
            sent: Vec::new(),
            allocations: 0,
            settings,
            sockets: vec![Vec::new(); shards.len()],
            in_flight: BTreeMap::new(),
            launched: 0,
            out: SendBatch::with_capacity(1024),
            shards,
        }
    }

    /// Starts connecting `player`, and returns the actor's index.
    pub fn dial(&mut self, player: u64, start_m: Option<[f32; 2]>) -> usize {
        self.dial_with(player, start_m, None)
    }

    pub fn token(
        &mut self,
        player: u64,
        start_m: Option<[f32; 2]>,
        lease: Option<u64>,
    ) -> ConnectToken {
        let start = start_m.map(|start_m| start_m.map(units));
        let claims = Claims::new(
            player,
            RUN,
            home_shard(player, self.shards.len()),
            UNIX_S + 60,
            start,
            lease,
        );
        key().mint("server:1", &claims, std::array::from_fn(|_| self.random.u8(..)))
    }

    pub fn dial_with(
        &mut self,
        player: u64,
        start_m: Option<[f32; 2]>,
        lease: Option<u64>,
    ) -> usize {
        let session = Session::new(
            self.token(player, start_m, lease),
            (Ipv4Addr::LOCALHOST, 1).into(),
            Options::default(),
            self.random.u64(..),
        );
        let address = (Ipv4Addr::from_bits(0x7f01_0000 + self.actors.len() as u32), 4000).into();
        let (input, events, inbox) = Default::default();
        self.actors.push(Actor {
            session,
            address,
            input,
            events,
            frame_us: 8000,
            frozen: false,
            deaf: false,
            next_frame_us: 0,
            inbox,
        });
        self.actors.len() - 1
    }

    /// Adds a new player who stands at `east_m`, in the middle of the field.
    pub fn join_at(&mut self, east_m: f32) -> usize {
        let actor = self.dial(self.actors.len() as u64, Some([east_m, 32.0]));
        self.run_ms(1000);
        actor
    }

    /// Adds players who roam.
    pub fn populate(&mut self, players: u64) {
        (0..players).for_each(|_| _ = self.dial(self.actors.len() as u64, None));
        self.roaming = true;
        self.run_ms(1500);
        assert_eq!(self.total(Counter::Players), self.actors.len() as u64);
    }

    pub fn stand_still(&mut self) {
        self.roaming = false;
        self.actors.iter_mut().for_each(|actor| actor.input = actor.input.released());
        self.shards.iter().for_each(|shard| shard.monitor().set_creatures_resting(true));
    }

    pub fn run_ms(&mut self, ms: u64) {
        (0..ms * 1000 / STEP_US).for_each(|_| self.step());
    }

    /// Runs until `done`, for a minute at most.
    pub fn run_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let deadline_us = self.now_us + 60_000_000;
        while !done(self) {
            assert!(self.now_us < deadline_us, "it never happened");
            self.step();
        }
    }

    pub fn step(&mut self) {
        self.now_us += STEP_US;
        while let Some(entry) =
            self.in_flight.first_entry().filter(|entry| entry.key().0 <= self.now_us)
        {
            match entry.remove() {
                (Flight::ToServer(from), bytes) => self.inject(from, bytes),
                (Flight::ToClient(to), bytes) => {
                    let actor = self
                        .actors
                        .iter_mut()
                        .find(|actor| actor.address == to && !actor.frozen && !actor.deaf);
                    actor.into_iter().for_each(|actor| actor.inbox.push(bytes.clone()));
                }
            }
        }
        while !self.loader_stalled && self.loader.work(self.now_us) {}
        self.back.step(self.now_us);
        // Shards keep no order among themselves.
        let mut order: Vec<_> =
            (0..self.shards.len()).filter(|&shard| !self.stalled[shard]).collect();
        self.random.shuffle(&mut order);
        order.into_iter().for_each(|shard| self.run_shard(shard));
        (0..self.actors.len()).for_each(|actor| self.run_actor(actor));
    }

    /// Puts a datagram into the socket that its route names.
    pub fn inject(&mut self, from: SocketAddr, bytes: Vec<u8>) {
        let route = bytes.get(Header::ROUTE_OFFSET).map_or(0, |&route| usize::from(route));
        self.sockets[route % self.shards.len()].push((from, bytes));
    }

    fn run_shard(&mut self, index: usize) {
        let (shard, mut waiting) =
            (&mut self.shards[index], std::mem::take(&mut self.sockets[index]));
        self.allocations += counted(|| {
            for (from, bytes) in &mut waiting {
                shard.receive(self.now_us, (*from).into(), bytes, &mut self.out);
            }
            shard.post_forwards(self.now_us);
            let busy_until_us = &mut self.busy_until_us[index];
            if self.now_us >= shard.next_tick_us().max(*busy_until_us) {
                shard.tick(self.now_us, UNIX_S);
                while shard.transmit(self.now_us, &mut self.out, usize::MAX) {}
                let cost_us = self.player_cost_us * shard.connections().count() as u64;
                shard.charge(cost_us);
                *busy_until_us = (*busy_until_us).max(self.now_us - STEP_US) + cost_us;
            }
        });
        self.sent
            .extend(self.out.datagrams().iter().map(|it| (it.path().remote, it.bytes().to_vec())));
        self.launch(Flight::ToClient);
    }

    fn run_actor(&mut self, index: usize) {
        let actor = &mut self.actors[index];
        if actor.frozen || self.now_us < actor.next_frame_us {
            return;
        }
        actor.next_frame_us = self.now_us + actor.frame_us;
        if self.roaming && self.random.u64(..2_000_000) < actor.frame_us {
            actor.input = Input::walking(self.random.f32() * std::f32::consts::TAU);
            actor.input.buttons = u16::from(self.random.u8(..4) == 0);
        }
        actor
            .inbox
            .drain(..)
            .for_each(|mut bytes| _ = actor.session.receive(self.now_us, &mut bytes));
        actor.session.update(self.now_us, actor.input, &mut self.out);
        actor
            .events
            .extend(std::iter::from_fn(|| actor.session.next_event()).filter(|it| !is_routine(it)));
        let address = actor.address;
        self.launch(|_| Flight::ToServer(address));
    }

    fn launch(&mut self, flight: impl Fn(SocketAddr) -> Flight) {
        for datagram in self.out.datagrams() {
            if self.random.f64() >= self.loss {
                self.launched += 1;
                let due = (self.now_us + self.random.u64(self.delay_us.clone()), self.launched);
                self.in_flight
                    .insert(due, (flight(datagram.path().remote), datagram.bytes().to_vec()));
            }
        }
        self.out.clear();
    }
}

/// These say only that something can be read anew.
fn is_routine(event: &Event) -> bool {
    use Event::*;
    matches!(
        event,
        Update(_)
            | SheetChanged
            | SkillsChanged
            | SpellbookChanged
            | ConditionsChanged
            | BindingsChanged
            | PetChanged
            | ContentChanged
    )
}

/// Runs `test` at each step from well before a player's hand-off until well after it.
pub fn at_each_step_of_a_hand_off(game: impl Fn() -> Game, test: impl Fn(&mut Stage, usize)) {
    let set_up = || {
        let mut stage = Stage::new(game(), 2);
        let actor = stage.join_at(127.5);
        (stage, actor)
    };
    at_each_step_of_its_hand_off(set_up, test);
}

/// The same for an actor that `set_up` has put at 127.5 m.
pub fn at_each_step_of_its_hand_off(
    set_up: impl Fn() -> (Stage, usize),
    test: impl Fn(&mut Stage, usize),
) {
    for steps in 0..40 {
        let (mut stage, actor) = set_up();
        stage.actors[actor].input = Input::walking(EAST);
        stage.run_until(|stage| stage.actors[actor].east_m() > 129.6);
        assert_eq!(stage.total(Counter::Handoffs), 0);
        (0..steps).for_each(|_| stage.step());
        assert!(steps < 39 || stage.total(Counter::Handoffs) == 1);
        test(&mut stage, actor);
    }
}
