//! A character on the real server, played frame by frame.

use std::time::{Duration, Instant};

use serde_json::json;
use throng_client::deal::Asked;
use throng_client::game::{Aim, Status};
use throng_client::login::{Account, NewCharacter};
use throng_client::{Client, EntityId, Event, Input, Key, Options, Refusal};

use crate::rig::Server;

/// A fight or a walk takes seconds.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Player<'a> {
    server: &'a Server<'a>,
    pub client: Client,
    pub events: Vec<Event>,
}

impl<'a> Player<'a> {
    pub fn join(server: &'a Server<'a>, account: &Account, character: u64) -> Self {
        let client =
            Client::connect(account.select(character).unwrap(), Options::default()).unwrap();
        Self::of(server, client)
    }

    pub fn of(server: &'a Server<'a>, client: Client) -> Self {
        let mut player = Self { server, client, events: Vec::new() };
        player.wait(|client| client.me().is_some() && client.hero().sheet().level > 0);
        player
    }

    /// The warrior of that name, who is made if need be.
    pub fn named(server: &'a Server<'a>, name: &str) -> Self {
        let account = server.account(name);
        let new = || account.create_with(&NewCharacter::named(name).class("warrior")).unwrap().id;
        Self::join(
            server,
            &account,
            account.characters().unwrap().first().map_or_else(new, |it| it.id),
        )
    }

    /// Runs frames until `steer` has no more input.
    pub fn play(&mut self, mut steer: impl FnMut(&mut Client) -> Option<Input>) {
        let start = Instant::now();
        while let Some(input) = steer(&mut self.client) {
            assert!(
                start.elapsed() < PATIENCE,
                "it never happened: {:?}\n{}",
                self.events.iter().rev().take(9).collect::<Vec<_>>(),
                self.server.log()
            );
            self.client.update(input);
            self.events.extend(
                std::iter::from_fn(|| self.client.next_event())
                    .filter(|it| !matches!(it, Event::Update(_))),
            );
            std::thread::sleep(Duration::from_millis(8));
        }
    }

    pub fn wait(&mut self, is_done: impl Fn(&Client) -> bool) {
        self.play(|client| (!is_done(client)).then(Input::default));
    }

    /// Takes the oldest event of which `pick` makes anything.
    pub fn expect<T>(&mut self, pick: impl Fn(&Event) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(place) = self.events.iter().position(|it| pick(it).is_some()) {
                return pick(&self.events.remove(place)).unwrap();
            }
            assert!(
                start.elapsed() < PATIENCE,
                "it never came: {:?}\n{}",
                self.events,
                self.server.log()
            );
            self.frame();
        }
    }

    /// Waits for a line of the game's own that begins so.
    pub fn hear(&mut self, start: &str) -> String {
        self.expect(|it| match it {
            Event::Speech { text, .. } if text.starts_with(start) => Some(text.clone()),
            _ => None,
        })
    }

    /// Makes a request, and waits for its outcome.
    pub fn ask(&mut self, request: impl FnOnce(&mut Client) -> Asked) -> Result<(), Refusal> {
        let request = request(&mut self.client).unwrap();
        self.expect(|it| match it {
            Event::Outcome(id, outcome) if *id == request => Some(outcome.map(drop)),
            _ => None,
        })
    }

    pub fn gold(&self) -> u64 {
        self.client.character().unwrap().holdings.balance("gold")
    }

    pub fn frame(&mut self) {
        let mut input = Some(Input::default());
        self.play(|_| input.take());
    }

    pub fn admin(&self, route: &str, mut body: serde_json::Value) {
        body["entity"] = self.client.my_body().unwrap().0.0.into();
        assert_eq!(self.server.post(&format!("/api/v1/{route}"), &body.to_string()).0, 202);
    }

    /// Saves the test a long walk.
    pub fn skip_to(&mut self, place_m: [f32; 2]) {
        let map = self.client.map().unwrap();
        self.admin("teleport", json!({ "map": map.name, "copy": map.copy, "position_m": place_m }));
        self.wait(|client| towards(client, place_m).1 < 1.0);
    }

    pub fn find(&mut self, kind: &str) -> EntityId {
        self.wait(|client| nearest(client, kind).is_some());
        nearest(&self.client, kind).unwrap()
    }

    pub fn kill(&mut self, kind: &str) {
        let prey = self.find(kind);
        self.client.attack(prey).unwrap();
        self.play(|client| {
            assert!(!client.hero().is_dead());
            let prey = client.entity(prey).filter(|it| !it.status().is(Status::DEAD))?;
            let ([x, y, _], id) = (prey.pose().position, prey.id());
            let (input, distance_m) = towards(client, [x, y]);
            if distance_m < 2.0
                && client.hero().global_cooldown().is_zero()
                && client.hero().cooldown("rend").is_zero()
            {
                client.cast("rend", Aim::Target(id)).unwrap();
            }
            Some(if distance_m < 2.0 { input.released() } else { input })
        });
    }

    /// Returns the copy.
    pub fn enter_crypt(&mut self) -> u64 {
        self.skip_to([128.0, 87.0]);
        self.play(|client| {
            (client.map().unwrap().name != "crypt").then(|| towards(client, [128.0, 80.0]).0)
        });
        self.client.map().unwrap().copy
    }
}

pub fn towards(client: &Client, [x, y]: [f32; 2]) -> (Input, f32) {
    let here = client.me().unwrap().position;
    let [east, south] = [x - here[0], y - here[1]];
    (Input::walking(south.atan2(east)), east.hypot(south))
}

pub fn nearest(client: &Client, kind: &str) -> Option<EntityId> {
    let living =
        client.entities().filter(|it| it.kind() == Key::of(kind) && !it.status().is(Status::DEAD));
    living
        .min_by_key(|it| towards(client, [it.pose().position[0], it.pose().position[1]]).1 as u32)
        .map(|it| it.id())
}
