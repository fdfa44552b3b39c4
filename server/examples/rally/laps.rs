//! Times laps, pays for them, and keeps each driver's record.

use serde::Deserialize;
use throng::module::codec::play::Denial;
use throng::module::codec::{Key, Message, wire_structs};
use throng::module::content::schema::{Zone, at_most, between};
use throng::module::content::{Addition, Ref, Review, Table, WorldFormat, records};
use throng::module::*;

/// The section `[modules.laps]` of the server's config.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    trophies_per_record: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self { trophies_per_record: 1 }
    }
}

records! {
    /// What the module adds to a world.
    Tables {
        /// Each under the id of its map.
        courses: Table<Course>,
    }

    /// A circuit.
    Course {
        /// Required. The zones to drive through in turn. The first is the start and the finish.
        gates: Vec<Ref<Zone>> => at_most(64).count(2, 64),
        /// Required. What a lap pays.
        prize: u32 => between(1.0, 1000.0),
    }
}

impl Addition for Tables {
    type Tables = Self;

    fn prepare(tables: Self, review: &mut Review<'_>) -> Self {
        for course in tables.courses.entries() {
            if let Some(cure) = review.miss(&["maps"], &course.id) {
                review.blame(&["courses", &course.id], "is not named after a map", &cure);
            }
        }
        tables
    }
}

tables! {
    struct Best in "laps_bests" key 1 {
        character: u64,
        lap_ms: u32,
    }
}

const BESTS: Migration = Migration::new(
    "CREATE TABLE laps_bests (character INTEGER PRIMARY KEY, lap_ms INTEGER NOT NULL) STRICT",
    "CREATE TABLE laps_bests (character BIGINT PRIMARY KEY, lap_ms BIGINT NOT NULL)",
);

wire_structs! {
    /// From a shard to the realm.
    struct Lap = 1 {
        lap_ms: u32,
        prize: u32,
    }

    /// From a client, which abandons its lap.
    struct Retire = 1024 {}

    /// From a client, which then gets a [`Record`].
    struct AskForRecord = 1025 {}

    /// To a client.
    struct Record = 1026 {
        lap_ms: Option<u32>,
    }
}

pub struct Laps {
    config: Config,
    /// The gates that a driver has passed in this lap.
    gates: Component<u8>,
    started_ms: Component<u64>,
    /// The laps that it has ever finished.
    count: Component<u32>,
    finished: Counter,
    racing: Gauge,
}

impl Module for Laps {
    const MANIFEST: Manifest = Manifest::new("laps", "Times laps, and pays for them")
        .with_tables(&[Best::TABLE], &[BESTS]);

    type Config = Config;
    type Local = ();

    fn extend(format: &mut WorldFormat) {
        format.add::<Tables>();
    }

    fn install(config: Config, setup: &mut Setup<'_>) -> Result<Self, SetupError> {
        SetupError::unless_within("trophies_per_record", config.trophies_per_record, 1..=100)?;
        let count = setup.component("count", Audience::Public)?;
        setup.keep(count, 1, |_| 0);
        setup.listen(&[Hook::EnteredZone]);
        setup.message(Retire::TAG)?;
        setup.request(AskForRecord::TAG)?;
        setup.system(1.0);
        setup.command("record", "CHARACTER: gives the best lap of the character with that id");
        Ok(Self {
            config,
            count,
            gates: setup.component("gates", Audience::Owner)?,
            started_ms: setup.component("started_ms", Audience::Server)?,
            finished: setup.counter("finished", "Laps that have been paid for")?,
            racing: setup.gauge("racing", "Drivers who are on a lap")?,
        })
    }

    fn on_event(&self, _: &mut (), me: &mut Me<'_>, event: &mut Event<'_>) -> Outcome {
        match event {
            Event::EnteredZone { zone, .. } => self.pass(me, *zone)?,
            Event::Message(_) if *me.get(self.gates) == 0 => return Err(Denial::VETOED.into()),
            Event::Message(_) => *me.edit(self.gates) = 0,
            _ => {}
        }
        Ok(())
    }

    fn run(&self, _: &mut (), region: &mut Region<'_>, _: System) -> Outcome {
        let racing = region.values(self.gates).filter(|&&gates| gates > 0).count();
        region.show(self.racing, racing as u64);
        Ok(())
    }

    fn decide(&self, deal: &mut Deal<'_>, matter: Matter<'_>) -> Outcome {
        match matter {
            Matter::Deed { asker: Asker { character, .. }, deed, .. } => {
                let Lap { lap_ms, prize } = deed.decode()?;
                deal.award(character, &deal.gold(), prize.into())?;
                if best_ms(deal, character)?.is_none_or(|best_ms| lap_ms < best_ms) {
                    deal.put(Best { character, lap_ms })?;
                    deal.award(character, "trophies", self.config.trophies_per_record.into())?;
                }
                deal.count(self.finished, 1);
            }
            Matter::Request { asker: Asker { character, .. }, .. } => {
                let record = Record::new(best_ms(deal, character)?);
                deal.tell(character, &record);
            }
            Matter::Command { arguments, .. } => {
                let character = arguments.first().and_then(|it| it.parse().ok());
                let best_ms = best_ms(deal, character.ok_or(Stop::Invalid("give an id".into()))?)?;
                deal.answer(best_ms.map_or("none".into(), |it| format!("{it} ms")));
            }
            Matter::Erased { character, .. } => deal.remove(Best { character, lap_ms: 0 })?,
            _ => {}
        }
        Ok(())
    }
}

impl Laps {
    /// Only the next gate counts, so that no short cut pays.
    fn pass(&self, me: &mut Me<'_>, zone: Key) -> Outcome {
        let Some(course) = course(me) else { return Ok(()) };
        let (passed, now_ms) = (usize::from(*me.get(self.gates)), me.now_ms());
        let is_gate = |at: usize| course.gates.get(at).is_some_and(|it| Key(it.key()) == zone);
        if is_gate(0) {
            if passed == course.gates.len() {
                let lap_ms = (now_ms - me.get(self.started_ms)) as u32;
                me.report(&Lap::new(lap_ms, course.prize))?;
                *me.edit(self.count) += 1;
                let driver = me.id();
                me.signal(driver, "laps.finished", lap_ms.into(), "")?;
            }
            *me.edit(self.gates) = 1;
            *me.edit(self.started_ms) = now_ms;
        } else if is_gate(passed) {
            *me.edit(self.gates) += 1;
        }
        Ok(())
    }
}

fn course<'a>(scope: &Scope<'a>) -> Option<&'a Course> {
    scope.content().addition::<Tables>()?.courses.get(scope.map())
}

fn best_ms(deal: &mut Deal<'_>, character: u64) -> Outcome<Option<u32>> {
    Ok(deal.row::<Best>(character)?.map(|it| it.lap_ms))
}
