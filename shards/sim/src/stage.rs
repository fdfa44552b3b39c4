//! All that exists in a run. Activities and faults change it, and checkers read it.

use std::net::{Ipv4Addr, SocketAddr};

use fastrand::Rng;
use rustc_hash::FxHashMap;
use throng_client::{EntityId, Input, Options, Session};

use throng_core::Instance;
use throng_netio::SendBatch;

use crate::activities::{Gait, starting_place};
use crate::agenda::{Agenda, Happening};
use crate::database::Database;
use crate::link::{Direction, Packet};
use crate::observation::Note;
use crate::player::Player;
use crate::scenario::pick;
use crate::server::{Server, VISITOR};
use crate::stay::{Stay, StayId};
use crate::{Counts, Scenario};

pub(crate) struct Stage {
    pub scenario: Scenario,
    /// The server's clock, which is the run's.
    pub now_us: u64,
    pub random: Rng,
    pub agenda: Agenda,
    pub server: Server,
    pub database: Database,
    /// When the server last crashed, and whether it is to now.
    pub crashed_us: Option<u64>,
    pub must_crash: bool,
    pub players: Vec<Player>,
    pub stays: Vec<Stay>,
    /// What the checkers have yet to be told.
    pub notes: Vec<Note>,
    pub fault_counts: Counts,
    /// The newest stay that has had each address. It is only looked up, like `by_entity`.
    by_address: FxHashMap<SocketAddr, StayId>,
    by_entity: FxHashMap<EntityId, StayId>,
}

impl Stage {
    pub fn new(scenario: Scenario) -> Self {
        let mut random = Rng::with_seed(scenario.seed);
        Self {
            now_us: scenario.start_us,
            agenda: Agenda::default(),
            server: Server::new(&scenario, &mut random),
            database: Database::new(scenario.characters.min(scenario.players) as u64),
            crashed_us: None,
            must_crash: false,
            players: (0..scenario.players).map(|_| Player::new(&scenario, &mut random)).collect(),
            stays: Vec::new(),
            notes: Vec::new(),
            fault_counts: Counts::default(),
            by_address: FxHashMap::default(),
            by_entity: FxHashMap::default(),
            scenario,
            random,
        }
    }

    pub fn elapsed_us(&self) -> u64 {
        self.now_us - self.scenario.start_us
    }

    pub fn timeout_us(&self) -> u64 {
        self.scenario.settings.connections.timeout_us
    }

    /// The player's newest stay, unless that is over or doomed.
    pub fn current_stay(&self, player: usize) -> Option<&Stay> {
        let stay = &self.stays[self.players[player].stays.last()?.0];
        (stay.session.is_some() && !stay.leaving && !stay.deaf).then_some(stay)
    }

    /// Whether each of a stay's updates is judged. In a crowd that would take minutes, so it is
    /// done for a sample. At rest every view is judged.
    pub fn is_watched(&self, stay: StayId) -> bool {
        stay.0.is_multiple_of(self.players.len().div_ceil(128))
    }

    /// The instance that a session is in.
    pub fn instance_of(&self, session: &Session) -> Option<Instance> {
        let map = session.map()?;
        Some(Instance::new(self.server.game.map_named(&map.name)?, map.copy))
    }

    /// The stay that joined as `entity`.
    pub fn stay_of(&self, entity: EntityId) -> Option<&Stay> {
        self.by_entity.get(&entity).map(|id| &self.stays[id.0])
    }

    /// The stays that are in the world, with their sessions.
    pub fn playing(&self) -> impl Iterator<Item = (&Stay, &Session)> {
        self.stays.iter().filter_map(|stay| Some((stay, stay.playing()?)))
    }

    pub fn character_of(&self, player: usize) -> Option<u64> {
        (player < self.database.logins.len()).then_some(player as u64 + 1)
    }

    /// Gets a new token, to begin a stay from `address` or else from a new one.
    pub fn dial(&mut self, player: usize, address: Option<SocketAddr>) {
        self.players[player].present = true;
        match self.character_of(player) {
            Some(character) => self.select(player, character, address),
            None => self.connect(player, address, None),
        }
    }

    pub fn connect(&mut self, player: usize, address: Option<SocketAddr>, lease: Option<u64>) {
        let (id, start) = (StayId(self.stays.len()), starting_place(self));
        let address = address.unwrap_or_else(|| self.unused_address());
        let (mut entropy, attempt) = ([0; 56], self.random.u64(..));
        self.random.fill(&mut entropy);
        let who = self.character_of(player).unwrap_or(VISITOR | player as u64);
        let token = self.server.mint(self.now_us, who, start, lease, entropy);
        // The client's form of a token: a version, the server's name, a route and the secret.
        let secret = token.to_bytes()[3 + token.server().len()..][..32].try_into();
        self.notes.push(Note::Dialed { stay: id, secret: secret.expect("32 bytes"), attempt });

        let mut options = Options::default();
        options.timeout_ms = (self.timeout_us() / 1000) as u32;
        options.terrain_reach_m = pick(&mut self.random, &[8.0, 32.0, 64.0]);
        options.resume_s = if lease.is_some() { 3600 } else { 0 };
        let session = match self.players[player].interrupted.take() {
            Some(mut session) => {
                session.resume(token, Server::ADDRESS, attempt);
                session
            }
            None => Session::new(token, Server::ADDRESS, options, attempt).into(),
        };
        self.stays.push(Stay {
            id,
            player,
            session: Some(session),
            entity: None,
            place: None,
            address,
            dialed_us: self.now_us,
            moved: false,
            is_superseded: false,
            leaving: false,
            deaf: false,
            inbox: Vec::new(),
            gait: self.scenario.gathering.map_or_else(Gait::default, Gait::towards),
            postage: Default::default(),
        });
        self.by_address.insert(address, id);
        self.players[player].stays.push(id);
        self.agenda.add(self.now_us, Happening::Frame(id));
    }

    pub fn joined(&mut self, stay: StayId, entity: EntityId) {
        self.stays[stay.0].entity = Some(entity);
        let newest = self.by_entity.entry(entity).or_insert(stay);
        *newest = stay.max(*newest);
    }

    /// A new run of the server makes the same ids again.
    pub fn forget_entities(&mut self) {
        self.by_entity.clear();
        self.stays.iter_mut().for_each(|stay| stay.entity = None);
    }

    /// The player's clock.
    pub fn clock_us(&self, player: usize) -> u64 {
        self.players[player].clock_start_us + self.elapsed_us()
    }

    /// Ends a stay without a word to the server. If it is a character's current one, its session
    /// times out at once, as on a machine that wakes from sleep, and is kept to be resumed.
    pub fn cut_off(&mut self, id: StayId) {
        let player = self.stays[id.0].player;
        let is_current = self.current_stay(player).is_some_and(|stay| stay.id == id);
        let Some(mut session) = self.stays[id.0].session.take().filter(|_| is_current) else {
            return;
        };
        // The player's older sessions would time out with it.
        self.players[player].stays.iter().for_each(|id| self.stays[id.0].session = None);
        // A handshake begins to count its time with its first frame.
        for _ in 0..2 {
            self.players[player].clock_start_us += self.timeout_us();
            session.update(self.clock_us(player), Input::default(), &mut SendBatch::default());
        }
        while session.next_event().is_some() {}
        self.players[player].interrupted = session.is_interrupted().then_some(session);
    }

    /// An address in a range that is reserved for tests.
    pub fn unused_address(&self) -> SocketAddr {
        (Ipv4Addr::from_bits(0xc612_0000 + self.by_address.len() as u32), 4000).into()
    }

    /// What is sent to its old address is lost from now on.
    pub fn readdress(&mut self, id: StayId, address: SocketAddr) {
        (self.stays[id.0].address, self.stays[id.0].moved) = (address, true);
        self.by_address.insert(address, id);
    }

    /// Puts a datagram on the link of the client at `address`.
    pub fn launch(&mut self, direction: Direction, address: SocketAddr, datagram: &[u8]) {
        let player = self.stays[self.by_address[&address].0].player;
        let packet = Packet { bytes: datagram.to_vec(), sent_us: self.now_us };
        let lane = &mut self.players[player].lanes[direction as usize];
        lane.carry(packet, &mut self.random, &mut self.fault_counts, |arrival_us, packet| {
            let happening = match direction {
                Direction::ToServer => Happening::ReachServer(address, packet),
                Direction::ToClient => Happening::ReachClient(address, packet),
            };
            self.agenda.add(arrival_us, happening);
        });
    }

    pub fn reach_client(&mut self, address: SocketAddr, packet: Packet) {
        let stay = &mut self.stays[self.by_address[&address].0];
        if stay.address == address && stay.session.is_some() && !stay.deaf {
            stay.inbox.push(packet);
        }
    }
}
