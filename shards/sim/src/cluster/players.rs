//! The clients, and what they and the game do.

use std::net::{Ipv4Addr, SocketAddr};

use throng_client::{Event, Gift, Options, RequestId, Session};
use throng_codec::play::MatchPhase;
use throng_codec::{Input, Key, Message, Wire};
use throng_core::actions::Teleport;
use throng_core::realm::deeds::Gathered;
use throng_core::realm::nodes::realm_of;
use throng_core::realm::{Deed, Situation};
use throng_core::{Action, Destination, Instance, MapId};
use throng_netio::{CloseReason, ConnectToken, Datagram, SendBatch};
use throng_realm::{Login, Request};

use super::{Cluster, Verdict};
use crate::database::name_of;

/// A selection without an answer is given up after this.
const SELECTION_US: u64 = 3_000_000;
/// Each character reports so many deeds, whose loot its bags have room for.
const DEEDS: u64 = 6;
/// One thing happens in so many steps.
const ACT_ODDS: u32 = 20;

pub(super) struct Player {
    pub character: u64,
    pub session: Option<Session>,
    /// Its requests that the realm has said are in the journal.
    pub confirmed: Vec<RequestId>,
    pub has_left: bool,
    login: Login,
    server: Option<SocketAddr>,
    inbox: Vec<Vec<u8>>,
    token: Option<ConnectToken>,
    /// Counts its selections. Only the last one's answer is taken.
    selections: u64,
    select_us: u64,
    input: Input,
    deeds: u64,
}

impl Player {
    pub fn new(login: Login, character: u64) -> Self {
        let (session, confirmed, server, inbox, token, input) = Default::default();
        Self {
            character,
            session,
            confirmed,
            has_left: false,
            login,
            server,
            inbox,
            token,
            selections: 0,
            select_us: 0,
            input,
            deeds: 0,
        }
    }

    fn address(&self) -> SocketAddr {
        (Ipv4Addr::new(198, 51, 100, 1 + realm_of(self.character)), self.character as u16).into()
    }

    fn ticket(&self) -> u64 {
        self.character << 16 | self.selections
    }

    pub fn take_answer(&mut self, now_us: u64, ticket: u64, token: Option<&ConnectToken>) {
        if ticket == self.ticket() {
            (self.token, self.select_us) = (token.cloned(), now_us + 300_000);
        }
    }

    pub fn deliver(&mut self, from: SocketAddr, datagram: &Datagram) {
        if (self.server, self.address()) == (Some(from), datagram.path().remote) {
            self.inbox.push(datagram.bytes().into());
        }
    }

    pub fn leave(&mut self) {
        self.has_left = true;
        self.session.iter_mut().for_each(Session::close);
    }

    fn dial(&mut self, token: ConnectToken, entropy: u64) {
        let server = *self.server.insert(token.server().parse().expect("it is a node's"));
        let mut options = Options::default();
        options.resume_s = 3600;
        match &mut self.session {
            Some(session) => session.resume(token, server, entropy),
            None => self.session = Some(Session::new(token, server, options, entropy)),
        }
    }
}

impl Cluster {
    pub(super) fn run_players(&mut self) -> Verdict {
        let Self { now_us, players, realms, worlds, bus, random, report, .. } = self;
        let (now_us, mut out) = (*now_us, SendBatch::default());
        for player in players {
            if !player.has_left && player.session.as_ref().is_none_or(Session::is_interrupted) {
                if let Some(token) =
                    player.token.take().or_else(|| player.session.as_mut()?.take_transfer())
                {
                    player.dial(token, random.u64(..));
                } else if now_us >= player.select_us.max(bus.down_us)
                    && let Some(active) =
                        realms[usize::from(realm_of(player.character))].heard(now_us)
                {
                    (player.selections, player.select_us) =
                        (player.selections + 1, now_us + SELECTION_US);
                    let request = Request::SelectCharacter {
                        login: player.login,
                        character: player.character,
                    };
                    active.realm.ask(player.ticket(), request);
                }
            }
            let address = player.address();
            let Some(session) = &mut player.session else { continue };
            player.inbox.drain(..).for_each(|mut it| _ = session.receive(now_us, &mut it));
            session.update(now_us, player.input, &mut out);
            let world = worlds.iter_mut().find(|it| Some(it.address) == player.server);
            if let Some(node) = world
                .filter(|it| now_us >= it.machine.without_players_us)
                .and_then(|it| it.node.as_mut())
            {
                let room = 4096usize.saturating_sub(node.socket.len());
                node.socket.extend(
                    out.datagrams().iter().take(room).map(|it| (address, it.bytes().into())),
                );
            }
            out.clear();
            let mut is_over = false;
            while let Some(event) = session.next_event() {
                match event {
                    Event::Outcome(request, Ok(1..)) => player.confirmed.push(request),
                    Event::Interrupted(close) if close.reason == CloseReason::TRANSFERRED => {
                        report.coverage.add("transfers", 1)
                    }
                    Event::Interrupted(close) if close.reason == CloseReason::CUT_OFF => {
                        report.coverage.add("cut_off", 1)
                    }
                    Event::MatchNews(news)
                        if news.phase == MatchPhase::OVER && news.ending.is_some() =>
                    {
                        report.coverage.add("matches_ended", 1)
                    }
                    // A selection that it has given up on may be carried out after a later one.
                    Event::Closed(close)
                        if close.reason == CloseReason::REPLACED || player.has_left =>
                    {
                        is_over = true
                    }
                    Event::Closed(close) => {
                        return Err((
                            "connections",
                            format!("{} is closed: {close}", player.character),
                        ));
                    }
                    _ => {}
                }
            }
            player.session.take_if(|_| is_over);
        }
        Ok(())
    }

    pub(super) fn act(&mut self) {
        let Self { now_us, players, worlds, content, random, report, checks, .. } = self;
        let player = random.choice(players.iter_mut()).filter(|_| random.u32(..ACT_ODDS) == 0);
        let Some(player) = player else { return };
        let Some((session, (entity, _))) =
            player.session.as_mut().and_then(|it| it.my_body().map(|body| (it, body)))
        else {
            return;
        };
        let world = worlds
            .iter_mut()
            .find(|it| Some(it.address) == player.server && *now_us >= it.machine.paused_us);
        let activity = match (random.u8(..12), world.and_then(|it| it.node.as_mut())) {
            (0..4, _) => session
                .give(&Gift::to(name_of(random.u64(1..=6))).currency("gold", random.u64(1..20)))
                .ok()
                .map(|_| "gift"),
            (4, _) => session.enlist("arena").ok().map(|()| "enlist"),
            (5..7, Some(node)) => {
                let instance = Instance::new(
                    MapId(random.u16(..content.maps.len() as u16 - 1)),
                    random.u64(..4).saturating_sub(1),
                );
                let action =
                    Action::new(entity, &Teleport::new(Destination::new(instance, None, None)));
                action.is_some_and(|it| node.shards[0].monitor().act(it)).then_some("teleport")
            }
            // As if its shard had reported it. Unlike a request, it would count again if it were repeated.
            (7, Some(node)) if player.deeds < DEEDS => {
                let (own_us, body) =
                    (*now_us - node.started_us, Gathered::new(Key::of("vein")).to_bytes());
                let standings = node.uplinks.standings(own_us).into_iter();
                let mut held = standings
                    .filter(|it| it.realm == realm_of(player.character) && it.remaining_us > 0);
                held.next().filter(|_| node.drain_us.is_none()).map(|standing| {
                    node.uplinks.hear(
                        own_us,
                        &Deed::new(player.character, Gathered::TAG, &body, Situation::default())
                            .encoded(),
                    );
                    checks.deeds.push((standing.realm, standing.epoch));
                    player.deeds += 1;
                    "deed"
                })
            }
            _ => {
                player.input = Input::walking(random.f32() * std::f32::consts::TAU);
                Some("walk")
            }
        };
        activity.into_iter().for_each(|name| report.activity_counts.add(name, 1));
    }
}
