//! A stage with content.

use std::sync::Arc;

use throng_client::game::{Denial, Hit, Status, Vitals};
use throng_client::{EntityId, Event, Key};
use throng_codec::quantise::metres;
use throng_content::Content;
use throng_core::actions::SetVitals;
use throng_core::{Action, Game, Rulebook, Tuning};
use throng_shards::Counter;

use crate::stage::{Actor, Backstage, Stage};

const BASE: &str = r#"
[world]
format = 1
map = "field"
"#;

/// `toml` says all but `[world]`, and may leave out `[maps.field]`.
///
/// `field.map` is 256 by 64 cells, and two shards meet at x = 128. It has a wall along x = 140 from
/// y = 10 to 19, and a pen whose wall runs around x 200 to 204 and y 30 to 34, with a gap at (199, 32).
/// `hall.map` is 32 by 32, and open.
pub fn content(toml: &str) -> Content {
    let is_wall = |x, y| {
        let is_pen = (199..=205).contains(&x)
            && (29..=35).contains(&y)
            && !((200..=204).contains(&x) && (30..=34).contains(&y));
        x == 140 && (10..20).contains(&y) || is_pen && (x, y) != (199, 32)
    };
    let field =
        if toml.contains("[maps.field]") { "" } else { "[maps.field]\nfile = \"field.map\"" };
    let files = [
        ("base.toml", &format!("{BASE}{field}")[..]),
        ("test.toml", toml),
        ("field.map", &map(256, 64, is_wall)),
        ("hall.map", &map(32, 32, |_, _| false)),
    ];
    Content::from_files(&files).unwrap_or_else(|problems| panic!("{problems}"))
}

fn map(width: u32, height: u32, is_wall: impl Fn(u32, u32) -> bool) -> String {
    let row = |y| {
        (0..width).map(|x| if is_wall(x, y) { '@' } else { '.' }).chain(['\n']).collect::<String>()
    };
    format!(
        "type octile\nheight {height}\nwidth {width}\nmap\n{}",
        (0..height).map(row).collect::<String>()
    )
}

pub fn game(toml: &str) -> Game {
    Game::with_content(content(toml), Tuning::default()).unwrap()
}

impl Stage {
    /// Two shards.
    pub fn playing(toml: &str) -> Self {
        Self::new(game(toml), 2)
    }

    /// Stops the server and starts another on the same database, that much later. No actor is left.
    pub fn restart(&mut self, toml: &str, after_s: u64) {
        self.shards.iter().for_each(|shard| shard.monitor().stop());
        self.run_until(|stage| stage.shards.iter().all(|shard| shard.has_stopped()));
        self.run_ms(500);
        self.crash(toml, after_s);
    }

    /// The same without a last save, or any other work that has not been committed.
    pub fn crash(&mut self, toml: &str, after_s: u64) {
        let game = game(toml);
        let book = Arc::clone(game.rulebook());
        let old = std::mem::replace(self, Self::new(game, 2));
        self.back = Backstage::new(&self.shards, book, old.now_us);
        (self.back.store, self.back.skipped_s) = (old.back.store, old.back.skipped_s);
        self.now_us = old.now_us + after_s * 1_000_000;
    }

    pub fn reload(&mut self, toml: &str) {
        let rulebook = Arc::new(Rulebook::new(content(toml), &Tuning::default()));
        let tick = self.each(Counter::Tick)[0] + 10;
        self.shards.iter().for_each(|shard| shard.monitor().reload(tick, Arc::clone(&rulebook)));
        self.back.realm.follow(rulebook);
        self.run_ms(1500);
        assert!(self.each(Counter::ReloadTick).iter().all(|&it| it == tick));
    }

    /// A visitor.
    pub fn join_where(&mut self, position_m: [f32; 2]) -> usize {
        let actor = self.dial(1000 + self.actors.len() as u64, Some(position_m));
        self.run_ms(1000);
        actor
    }

    pub fn set_vitals(&mut self, id: EntityId, [health, mana, stamina]: [u32; 3]) {
        assert!(
            self.shards[0]
                .monitor()
                .act(Action::new(id, &SetVitals::new(health, mana, stamina)).unwrap())
        );
        self.run_ms(200);
    }

    pub fn position_m(&self, id: EntityId) -> [f32; 3] {
        self.body(id).position.map(metres)
    }
}

impl Actor {
    /// Those of that creature or object in view, oldest first.
    pub fn all(&self, kind: &str) -> Vec<EntityId> {
        let mut ids: Vec<_> = self
            .session
            .entities()
            .filter(|it| it.kind() == Key::of(kind))
            .map(|it| it.id())
            .collect();
        ids.sort();
        ids
    }

    pub fn only(&self, kind: &str) -> EntityId {
        let [id] = self.all(kind)[..] else { panic!("it sees {} of {kind}", self.all(kind).len()) };
        id
    }

    pub fn status_of(&self, id: EntityId) -> Status {
        self.session.entity(id).unwrap().status()
    }

    pub fn vitals(&self) -> Vitals {
        self.session.my_fields().vitals()
    }

    /// Takes the events that `pick` wants out of those so far.
    pub fn take<T>(&mut self, pick: impl Fn(&Event) -> Option<T>) -> Vec<T> {
        let picked = self.events.iter().filter_map(&pick).collect();
        self.events.retain(|event| pick(event).is_none());
        picked
    }

    pub fn take_hits(&mut self) -> Vec<Hit> {
        self.take(|event| if let Event::Hit(hit) = event { Some(*hit) } else { None })
    }

    pub fn take_denials(&mut self) -> Vec<Denial> {
        self.take(
            |event| if let Event::Denied(denied) = event { Some(denied.reason) } else { None },
        )
    }
}
