#![doc = include_str!("../README.md")]

mod bot;
mod keeper;
mod quotas;
mod templates;

use serde::Deserialize;
use throng_core::module::content::WorldFormat;
use throng_core::module::*;

use self::bot::Bot;
use self::keeper::Keeper;
use self::quotas::Quota;
use self::templates::Templates;

/// The bots of one zone.
const MAX_COUNT: u32 = 20_000;

/// The section `[modules.population]`.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    yield_m: f32,
    arrivals_per_s: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self { yield_m: 10.0, arrivals_per_s: 200 }
    }
}

/// The module. Each zone has a keeper that holds its number, and each bot thinks for itself.
pub struct Population {
    config: Config,
    bot: Component<Bot>,
    keeping: System,
    arrivals: Counter,
    fights: Counter,
    gatherings: Counter,
    lines: Counter,
    thoughts: Counter,
    bots: Gauge,
}

impl Module for Population {
    const MANIFEST: Manifest =
        Manifest::new("population", "Simulated players who make a world feel lived in")
            .off_by_default()
            .optional()
            .with_tables(
                &[Quota::TABLE],
                &[Migration::new(
                    include_str!("../migrations/0001_quotas.sqlite.sql"),
                    include_str!("../migrations/0001_quotas.postgres.sql"),
                )],
            );

    type Config = Config;
    type Local = Keeper;

    fn extend(format: &mut WorldFormat) {
        format.add::<Templates>();
    }

    fn install(config: Config, setup: &mut Setup<'_>) -> Result<Self, SetupError> {
        SetupError::unless_within("yield_m", config.yield_m, 0.0..=100.0)?;
        SetupError::unless_within("arrivals_per_s", config.arrivals_per_s, 4..=1000)?;
        setup.listen(&[Hook::Arrived]);
        setup.command("list", "lists each zone's number");
        setup.command("set", "ZONE COUNT: replaces a zone's number, also after a restart");
        setup.command("reset", "ZONE: goes back to the number in the world's files");
        let keeping = setup.system(keeper::ROUNDS_PER_S as f32);
        setup.system(1.0);
        Ok(Self {
            config,
            bot: setup.component("bot", Audience::Server)?,
            keeping,
            arrivals: setup.counter("arrivals", "Bots brought into the world")?,
            fights: setup.counter("fights", "Fights that bots have begun")?,
            gatherings: setup.counter("gatherings", "Times that a bot has worked at a node")?,
            lines: setup.counter("lines", "Lines that bots have said")?,
            thoughts: setup.counter("thoughts", "Times that a bot has decided what to do")?,
            bots: setup.gauge("bots", "Bots in the world")?,
        })
    }

    fn on_event(&self, _: &mut Keeper, me: &mut Me<'_>, event: &mut Event<'_>) -> Outcome {
        match event {
            // Its keeper has too many.
            Event::Action(_) => me.despawn(),
            Event::Arrived { .. } | Event::Timer { .. } if me.get(self.bot).is_one() => {
                self.think(me)
            }
            _ => {}
        }
        Ok(())
    }

    fn run(&self, keeper: &mut Keeper, region: &mut Region<'_>, system: System) -> Outcome {
        if system == self.keeping {
            return self.keep(keeper, region);
        }
        let bots = region.values(self.bot).filter(|it| it.is_one()).count();
        region.show(self.bots, bots as u64);
        keeper.count_players(region);
        Ok(())
    }

    fn on_news(&self, keeper: &mut Keeper, region: &mut Region<'_>, news: News<'_>) -> Outcome {
        if let News::Bulletin(bulletin) = news { keeper.hear(region, bulletin) } else { Ok(()) }
    }

    fn decide(&self, deal: &mut Deal<'_>, matter: Matter<'_>) -> Outcome {
        match matter {
            Matter::Call { shard, .. } => quotas::publish(deal, Some(shard)),
            Matter::Command { name, arguments, .. } => quotas::obey(deal, name, arguments),
            _ => Ok(()),
        }
    }
}
