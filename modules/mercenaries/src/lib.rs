#![doc = include_str!("../README.md")]

mod company;
mod contracts;
mod notes;
mod service;
mod templates;

use serde::Deserialize;
use throng_core::module::codec::Message;
use throng_core::module::codec::deal::{
    AskForHire, DismissMercenary, Hire, OrderMercenary, SetStance,
};
use throng_core::module::content::WorldFormat;
use throng_core::module::*;

use self::company::{Company, Habit};
use self::contracts::Contract;
use self::service::Service;
use self::templates::Templates;

/// The most that `per_player` can be.
const MAX_PER_PLAYER: usize = 4;

/// The section `[modules.mercenaries]`.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    per_player: u8,
    per_party: u8,
    leash_m: f32,
}

impl Default for Config {
    fn default() -> Self {
        Self { per_player: 2, per_party: 4, leash_m: 60.0 }
    }
}

/// The module. The realm keeps the contracts, an owner musters its company from those, and each
/// mercenary thinks for itself.
pub struct Mercenaries {
    config: Config,
    company: Component<Company>,
    habits: Component<[Habit; MAX_PER_PLAYER]>,
    service: Component<Service>,
    hires: Counter,
    dismissals: Counter,
    lapses: Counter,
    active: Gauge,
}

impl Module for Mercenaries {
    const MANIFEST: Manifest =
        Manifest::new("mercenaries", "Tanks, healers and damage dealers for hire")
            .with_reserved_tags()
            .with_tables(
                &[Contract::TABLE],
                &[Migration::new(
                    include_str!("../migrations/0001_contracts.sqlite.sql"),
                    include_str!("../migrations/0001_contracts.postgres.sql"),
                )],
            );

    type Config = Config;
    type Local = ();

    fn extend(format: &mut WorldFormat) {
        format.add::<Templates>();
    }

    fn install(config: Config, setup: &mut Setup<'_>) -> Result<Self, SetupError> {
        SetupError::unless_within("per_player", config.per_player, 1..=MAX_PER_PLAYER as u8)?;
        SetupError::unless_within("per_party", config.per_party, 1..=160)?;
        SetupError::unless_within("leash_m", config.leash_m, 10.0..=100.0)?;
        setup.listen(&[Hook::Joined, Hook::Arrived, Hook::Leaving, Hook::Died]);
        [AskForHire::TAG, Hire::TAG, DismissMercenary::TAG]
            .into_iter()
            .try_for_each(|it| setup.request(it))?;
        [OrderMercenary::TAG, SetStance::TAG].into_iter().try_for_each(|it| setup.message(it))?;
        setup.command("contracts", "CHARACTER: lists the contracts of the character with that id");
        setup.system(1.0);
        let habits = setup.component("habits", Audience::Server)?;
        setup.keep(habits, 1, |_| Default::default());
        Ok(Self {
            config,
            company: setup.component("company", Audience::Server)?,
            habits,
            service: setup.component("service", Audience::Server)?,
            hires: setup.counter("hires", "Mercenaries hired")?,
            dismissals: setup.counter("dismissals", "Contracts that their owners have ended")?,
            lapses: setup.counter("lapses", "Contracts ended by unpaid upkeep")?,
            active: setup.gauge("active", "Mercenaries in the world")?,
        })
    }

    fn on_event(&self, (): &mut (), me: &mut Me<'_>, event: &mut Event<'_>) -> Outcome {
        if me.is_player() {
            self.lead(me, event)
        } else if me.get(self.service).is_hired() {
            self.serve(me, event)
        } else {
            Ok(())
        }
    }

    fn run(&self, (): &mut (), region: &mut Region<'_>, _: System) -> Outcome {
        let active = region.values(self.service).filter(|it| it.is_hired()).count();
        region.show(self.active, active as u64);
        Ok(())
    }

    fn decide(&self, deal: &mut Deal<'_>, matter: Matter<'_>) -> Outcome {
        match matter {
            Matter::Request { asker, request, .. } => match request.tag {
                AskForHire::TAG => self.offer(deal, asker.character),
                Hire::TAG => self.hire(deal, &asker, request.decode()?),
                _ => self.dismiss(deal, asker.character, request.decode()?),
            },
            Matter::Deed { asker, .. } => self.review(deal, asker.character),
            Matter::Command { arguments, .. } => contracts::list(deal, arguments),
            Matter::Erased { character, .. } => contracts::erase(deal, character),
            _ => Ok(()),
        }
    }
}
