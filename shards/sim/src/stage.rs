//! All that exists in a run. Activities and faults change it, and checkers read it.

use std::net::{Ipv4Addr, SocketAddr};

use fastrand::Rng;
use rustc_hash::FxHashMap;
use throng_client::{EntityId, Options, Session};

use throng_core::Instance;

use crate::activities::{Gait, starting_place};
use crate::agenda::{Agenda, Happening};
use crate::link::{Direction, Packet};
use crate::observation::Note;
use crate::player::Player;
use crate::scenario::pick;
use crate::server::Server;
use crate::stay::{Stay, StayId};
use crate::{Counts, Scenario};

pub(crate) struct Stage {
    pub scenario: Scenario,
    /// The server's clock, which is the run's.
    pub now_us: u64,
    pub random: Rng,
    pub agenda: Agenda,
    pub server: Server,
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

    /// Begins a stay with a new token, from `address` or else from a new one.
    pub fn dial(&mut self, player: usize, address: Option<SocketAddr>) {
        let (id, start) = (StayId(self.stays.len()), starting_place(self));
        let address = address.unwrap_or_else(|| self.unused_address());
        let (mut entropy, attempt) = ([0; 56], self.random.u64(..));
        self.random.fill(&mut entropy);
        let token = self.server.mint(self.now_us, player as u64, start, entropy);
        // The client's form of a token: a version, the server's name, a route and the secret.
        let secret = token.to_bytes()[3 + token.server().len()..][..32].try_into();
        self.notes.push(Note::Dialed { stay: id, secret: secret.expect("32 bytes"), attempt });

        let mut options = Options::default();
        options.timeout_us = self.timeout_us();
        options.terrain_reach_m = pick(&mut self.random, &[8.0, 32.0, 64.0]);
        self.stays.push(Stay {
            id,
            player,
            session: Some(Box::new(Session::new(token, Server::ADDRESS, options, attempt))),
            entity: None,
            place: None,
            address,
            dialed_us: self.now_us,
            moved: false,
            leaving: false,
            deaf: false,
            inbox: Vec::new(),
            gait: self.scenario.gathering.map_or_else(Gait::default, Gait::towards),
            postage: Default::default(),
        });
        self.by_address.insert(address, id);
        self.players[player].stays.push(id);
        self.players[player].present = true;
        self.agenda.add(self.now_us, Happening::Frame(id));
    }

    pub fn joined(&mut self, stay: StayId, entity: EntityId) {
        self.stays[stay.0].entity = Some(entity);
        self.by_entity.insert(entity, stay);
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
