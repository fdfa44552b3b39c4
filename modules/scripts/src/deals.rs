//! The one way in which a script moves value: a deal, which is one transaction of the ledger.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;
use throng_core::module::codec::{Key, Refusal, wire_structs};
use throng_core::module::content::Content;
use throng_core::module::{Asker, Deal, Outcome, Stop};

use crate::sandbox::Answer;
use crate::values;
use crate::variables::{self, Replica};

wire_structs! {
    /// A character's deed.
    pub(crate) struct Proposal<'a> = 5 {
        name: Key,
        /// Its [`Terms`].
        json: &'a str,
    }

    /// To that character, after the commit.
    pub(crate) struct Done = 6 {
        name: Key,
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Terms {
    pub name: Option<String>,
    pub once: Option<String>,
    take: Goods,
    give: Goods,
    experience: u32,
    tasks: BTreeMap<String, u32>,
    claim: Option<String>,
    set: BTreeMap<String, Json>,
    add: BTreeMap<String, f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Goods {
    gold: u64,
    items: BTreeMap<String, u32>,
    currencies: BTreeMap<String, u64>,
}

impl Terms {
    /// Finds a script's mistakes while its line is known.
    pub fn check(&self, content: &Content, variables: &Replica) -> Answer<()> {
        let (rules, goods) = (&content.rules, [&self.take, &self.give]);
        let mut items = goods.iter().flat_map(|it| it.items.keys());
        if let Some(id) = items.find(|id| rules.items.get(Key::of(id)).is_none()) {
            return Err(format!("the world has no item {id:?}"));
        } else if let Some(id) = self.tasks.keys().find(|id| rules.texts.get(Key::of(id)).is_none())
        {
            return Err(format!("the world has no text {id:?}"));
        }
        let currencies = goods.iter().flat_map(|it| it.currencies.keys());
        self.name
            .iter()
            .chain(&self.once)
            .chain(currencies)
            .try_for_each(|it| values::name(it).map(drop))?;
        self.add.keys().try_for_each(|it| variables.check_sum(it))?;
        self.claim.iter().chain(self.set.keys()).try_for_each(|it| variables.check(it))
    }
}

pub(crate) fn decide(deal: &mut Deal<'_>, asker: &Asker<'_>, proposal: Proposal<'_>) -> Outcome {
    let terms = serde_json::from_str(proposal.json).map_err(|_| Refusal::MALFORMED)?;
    deal.instruct(asker.character, &Done::new(proposal.name));
    match carry_out(deal, asker, &terms) {
        // A script's mistake must not switch all scripts off.
        Err(Stop::Failed(_)) => Err(Refusal::MALFORMED.into()),
        outcome => outcome,
    }
}

fn carry_out(deal: &mut Deal<'_>, asker: &Asker<'_>, terms: &Terms) -> Outcome {
    let (character, gold, Terms { take, give, .. }) = (asker.character, deal.gold(), terms);
    if let Some(name) = &terms.claim {
        if !variables::get(deal, name)?.is_null() {
            return Err(Refusal::VETOED.into());
        }
        variables::set(deal, name, &asker.name.into())?;
    }
    take.money(&gold)
        .try_for_each(|(currency, amount)| deal.charge(character, currency, amount))?;
    take.items().try_for_each(|(item, count)| deal.take_items(character, item, count))?;
    give.money(&gold).try_for_each(|(currency, amount)| deal.award(character, currency, amount))?;
    give.items().try_for_each(|(item, count)| deal.give_items(character, item, count))?;
    if terms.experience > 0 {
        deal.give_experience(character, terms.experience);
    }
    terms
        .tasks
        .iter()
        .try_for_each(|(id, &amount)| deal.count_task(character, Key::of(id), amount))?;
    terms.set.iter().try_for_each(|(name, value)| variables::set(deal, name, value))?;
    terms.add.iter().try_for_each(|(name, &amount)| variables::add(deal, name, amount))
}

impl Goods {
    fn money<'a>(&'a self, gold: &'a str) -> impl Iterator<Item = (&'a str, u64)> {
        let others = self.currencies.iter().map(|(name, &amount)| (name.as_str(), amount));
        [(gold, self.gold)].into_iter().chain(others).filter(|it| it.1 > 0)
    }

    fn items(&self) -> impl Iterator<Item = (Key, u32)> {
        self.items.iter().map(|(id, &count)| (Key::of(id), count)).filter(|it| it.1 > 0)
    }
}
