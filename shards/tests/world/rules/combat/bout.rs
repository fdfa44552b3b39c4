//! A stage on which everybody knows every spell, and which fails its test if the rules have panicked.

use std::ops::{Deref, DerefMut};

use throng_client::game::{Aim, Denial, Hero, Hit, Status};
use throng_client::{EntityId, Key, SendError, Session};
use throng_core::Choices;
use throng_realm::{Account, Character, Proof, Request};
use throng_shards::Counter;

use crate::stage::{self, Stage};

/// The two that [`Bout::pair`] begins with, by the shard that has them.
pub const ANN: usize = 0;
pub const BEN: usize = 1;

/// What a world has unless it says otherwise. A dummy stands still, and does no harm.
const DEFAULTS: [(&str, &str); 6] = [
    ("[combat]", "global_cooldown_s = 0"),
    ("[stats]", "health = { base = 1000 }"),
    ("[maps.field]", "file = 'field.map'\npvp = 'all'"),
    ("[damage_kinds]", "physical = { armour = true }\nfire = {}\ncold = {}"),
    (
        "[spells.glare]",
        "range_m = 60\ncooldown_s = 1\neffects = [{ type = 'restore', stamina = 1 }]",
    ),
    ("[creatures.dummy]", "stats = { health = 100000 }\nwanders = false\nattack = 'glare'"),
];

/// Adds the defaults, and a class that has all of `[spells]`. One named `swing` is its auto-attack.
pub fn world(toml: &str) -> String {
    let lines = toml.lines().map(str::trim).skip_while(|&line| line != "[spells]").skip(1);
    let spells = lines.take_while(|line| !line.starts_with('['));
    let spells = spells.filter_map(|line| Some(line.split_once(" = {")?.0));
    let (attack, spells): (Vec<_>, Vec<_>) = spells.partition(|&id| id == "swing");
    let attack = if attack.is_empty() { "" } else { "attack = 'swing'" };
    let mut world = toml.to_owned();
    if !toml.contains("[classes") {
        world += &format!("\n[classes.hero]\nspells = {spells:?}\n{attack}");
    }
    for (table, keys) in DEFAULTS.iter().filter(|(table, _)| !toml.contains(table)) {
        world += &format!("\n{table}\n{keys}");
    }
    world
}

pub struct Bout(pub Stage);

impl Bout {
    pub fn new(toml: &str) -> Self {
        Self(Stage::playing(&world(toml)))
    }

    /// With a player at each of those distances east, along y = 32.
    pub fn with(toml: &str, easts_m: &[f32]) -> Self {
        let mut bout = Self::new(toml);
        for (player, &east_m) in (1000..).zip(easts_m) {
            bout.dial(player, Some([east_m, 32.0]));
        }
        bout.run_ms(1000);
        bout
    }

    /// Two players, two metres apart, with the border between them.
    pub fn pair(toml: &str) -> Self {
        let bout = Self::with(toml, &[127.0, 129.0]);
        assert_eq!([ANN, BEN].map(|actor| bout.locate(bout.id(actor)).unwrap().0), [0, 1]);
        bout
    }

    /// An account with a character that is saved.
    pub fn create<'a>(&mut self, name: &str, choose: impl FnOnce(&mut Choices<'a>)) -> stage::Hero {
        let mut choices = Choices::default();
        choose(&mut choices);
        let state = self.region(0).game.rulebook().create(&choices).unwrap();
        let Account { login, .. } = self.ask(Request::LogIn(Proof::External(name.into())));
        let Character { id, .. } =
            self.ask(Request::CreateCharacter { login, name: name.into(), state });
        stage::Hero { login, id }
    }

    /// The character enters where it was saved.
    pub fn log_in(&mut self, hero: stage::Hero) -> usize {
        let lease = self.select(hero);
        let actor = self.dial_with(hero.id, None, Some(lease));
        self.run_ms(1000);
        actor
    }

    pub fn id(&self, actor: usize) -> EntityId {
        self.actors[actor].id()
    }

    pub fn hero(&self, actor: usize) -> &Hero {
        self.actors[actor].session.hero()
    }

    pub fn health(&self, actor: usize) -> u32 {
        self.actors[actor].vitals().health
    }

    pub fn vitals(&self, actor: usize) -> [u32; 3] {
        let vitals = self.actors[actor].vitals();
        [vitals.health, vitals.mana, vitals.stamina]
    }

    pub fn is_fighting(&self, actor: usize) -> bool {
        self.actors[actor].session.my_fields().status().is(Status::FIGHTING)
    }

    pub fn has(&self, actor: usize, condition: &str) -> bool {
        self.hero(actor).condition(Key::of(condition)).is_some()
    }

    pub fn wound(&mut self, actor: usize, health: u32) {
        let id = self.id(actor);
        self.set_vitals(id, [health, u32::MAX, u32::MAX]);
    }

    /// Gives a command, and takes the 200 ms in which all that follows at once is seen.
    pub fn order(
        &mut self,
        actor: usize,
        command: impl FnOnce(&mut Session) -> Result<(), SendError>,
    ) -> Result<(), Denial> {
        assert_eq!(self.actors[actor].take_denials(), [], "from before");
        command(&mut self.actors[actor].session).unwrap();
        self.run_ms(200);
        match self.actors[actor].take_denials()[..] {
            [] => Ok(()),
            [denial] => Err(denial),
            ref denials => panic!("{denials:?}"),
        }
    }

    pub fn cast(&mut self, actor: usize, spell: &str, aim: Aim) -> Result<(), Denial> {
        self.order(actor, |session| session.cast(spell, aim))
    }

    pub fn cast_at(&mut self, actor: usize, spell: &str, other: usize) -> Result<(), Denial> {
        self.cast(actor, spell, Aim::Target(self.id(other)))
    }

    pub fn cast_own(&mut self, actor: usize, spell: &str) -> Result<(), Denial> {
        self.cast(actor, spell, Aim::None)
    }

    /// Casts at another player, and returns the one hit that both are told of.
    pub fn hit(&mut self, actor: usize, spell: &str, other: usize) -> Hit {
        [actor, other].into_iter().for_each(|it| _ = self.actors[it].take_hits());
        self.cast_at(actor, spell, other).unwrap();
        let [dealt, taken] = [actor, other].map(|it| self.actors[it].take_hits());
        assert_eq!((dealt.len(), &dealt), (1, &taken));
        dealt[0]
    }

    /// Takes the hits so far.
    pub fn amounts(&mut self, actor: usize) -> Vec<u32> {
        self.actors[actor].take_hits().iter().map(|hit| hit.amount).collect()
    }

    /// Runs until `done`, and returns how long that took.
    pub fn time_ms(&mut self, done: impl Fn(&Self) -> bool) -> u64 {
        let start_us = self.now_us;
        while !done(self) {
            assert!(self.now_us < start_us + 60_000_000, "it never happened");
            self.step();
        }
        (self.now_us - start_us) / 1000
    }
}

#[track_caller]
pub fn assert_near(value: impl Into<f64>, expected: f64, tolerance: f64) {
    let value = value.into();
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}

/// News takes up to 100 ms to reach a client.
#[track_caller]
pub fn assert_about_ms(time_ms: u64, expected_ms: u64) {
    assert_near(time_ms as f64, expected_ms as f64, 100.0);
}

impl Deref for Bout {
    type Target = Stage;

    fn deref(&self) -> &Stage {
        &self.0
    }
}

impl DerefMut for Bout {
    fn deref_mut(&mut self) -> &mut Stage {
        &mut self.0
    }
}

impl Drop for Bout {
    fn drop(&mut self) {
        assert!(std::thread::panicking() || self.total(Counter::Faults) == 0, "the rules panicked");
    }
}
