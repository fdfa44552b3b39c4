//! Pays for kills, and shows each player's streak of them to everybody.

use serde::Deserialize;
use throng::module::codec::play::Denial;
use throng::module::codec::{Key, Message, wire_structs};
use throng::module::content::schema::between;
use throng::module::content::{Addition, Review, Table, WorldFormat, records};
use throng::module::*;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    risk_percent: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self { risk_percent: 10 }
    }
}

records! {
    /// What the module adds to a world.
    Tables {
        /// Each under the id of its creature.
        bounties: Table<Bounty>,
    }

    /// The price on a creature's head.
    Bounty {
        /// Required. What a kill earns.
        gold: u32 => between(1.0, 1000.0),
    }
}

impl Addition for Tables {
    type Tables = Self;

    fn prepare(tables: Self, review: &mut Review<'_>) -> Self {
        for bounty in tables.bounties.entries() {
            if let Some(cure) = review.miss(&["creatures"], &bounty.id) {
                review.blame(&["bounties", &bounty.id], "is not named after a creature", &cure);
            }
        }
        tables
    }
}

tables! {
    struct Hunter in "bounties_hunters" key 1 {
        character: u64,
        earned: u64,
    }
}

const HUNTERS: Migration = Migration::new(
    "CREATE TABLE bounties_hunters (character INTEGER PRIMARY KEY, earned INTEGER NOT NULL) STRICT",
    "CREATE TABLE bounties_hunters (character BIGINT PRIMARY KEY, earned BIGINT NOT NULL)",
);

wire_structs! {
    /// From a shard to the realm.
    struct Claim = 1 {
        gold: u32,
    }

    /// From a client, which gives its streak up.
    struct Retire = 1024 {}

    /// To a client.
    struct Earned = 1025 {
        total: u64,
    }
}

pub struct Bounties {
    config: Config,
    streak: Component<u32>,
    paid: Counter,
    hunters: Gauge,
}

impl Module for Bounties {
    const MANIFEST: Manifest =
        Manifest::new("bounties", "Pays for kills").with_tables(&[Hunter::TABLE], &[HUNTERS]);

    type Config = Config;
    type Local = ();

    fn extend(format: &mut WorldFormat) {
        format.add::<Tables>();
    }

    fn install(config: Config, setup: &mut Setup<'_>) -> Result<Self, SetupError> {
        SetupError::unless_within("risk_percent", config.risk_percent, 0..=100)?;
        let streak = setup.component("streak", Audience::Public)?;
        setup.keep(streak, 1, |_| 0);
        setup.listen(&[Hook::Slew, Hook::Damage]);
        setup.message(Retire::TAG)?;
        setup.system(1.0);
        setup.command("earned", "CHARACTER: says what the character with that id has earned");
        let paid = setup.counter("paid_gold", "Gold paid for kills")?;
        let hunters = setup.gauge("hunters", "Players with a streak")?;
        Ok(Self { config, streak, paid, hunters })
    }

    fn on_event(&self, _: &mut (), me: &mut Me<'_>, event: &mut Event<'_>) -> Outcome {
        let streak = *me.get(self.streak);
        match event {
            Event::Slew { creature, has_tagged: true, .. } => {
                if let Some(gold) = price(me, *creature) {
                    me.report(&Claim::new(gold))?;
                    *me.edit(self.streak) = streak.saturating_add(1);
                    let hunter = me.id();
                    me.signal(hunter, "bounties.claimed", gold.into(), "")?;
                }
            }
            // A streak makes its hunter easier to hurt.
            Event::Damage { blow, .. } => {
                blow.amount *=
                    1.0 + f64::from(streak) * f64::from(self.config.risk_percent) / 100.0;
            }
            Event::Message(_) if streak == 0 => return Err(Denial::VETOED.into()),
            Event::Message(_) => *me.edit(self.streak) = 0,
            _ => {}
        }
        Ok(())
    }

    fn run(&self, _: &mut (), region: &mut Region<'_>, _: System) -> Outcome {
        let hunters = region.values(self.streak).filter(|&&streak| streak > 0).count();
        region.show(self.hunters, hunters as u64);
        Ok(())
    }

    fn decide(&self, deal: &mut Deal<'_>, matter: Matter<'_>) -> Outcome {
        match matter {
            Matter::Deed { asker: Asker { character, .. }, deed, .. } => {
                let gold = deed.decode::<Claim>()?.gold.into();
                let earned = earned(deal, character)? + gold;
                deal.award(character, &deal.gold(), gold)?;
                deal.put(Hunter { character, earned })?;
                deal.tell(character, &Earned::new(earned));
                deal.count(self.paid, gold);
            }
            Matter::Command { arguments, .. } => {
                let character = arguments.first().and_then(|it| it.parse().ok());
                let earned = earned(deal, character.ok_or(Stop::Invalid("give an id".into()))?)?;
                deal.answer(earned.to_string());
            }
            Matter::Erased { character, .. } => deal.remove(Hunter { character, earned: 0 })?,
            _ => {}
        }
        Ok(())
    }
}

fn price(scope: &Scope<'_>, creature: Key) -> Option<u32> {
    Some(scope.content().addition::<Tables>()?.bounties.get(creature)?.gold)
}

fn earned(deal: &mut Deal<'_>, character: u64) -> Outcome<u64> {
    Ok(deal.row::<Hunter>(character)?.map_or(0, |it| it.earned))
}
