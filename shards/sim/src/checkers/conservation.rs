//! Gold and items are neither lost nor doubled. It keeps books of its own from the committed moves,
//! and holds the database and the clients to those. Whatever comes into the game or leaves it needs a cause.

use std::collections::BTreeMap;

use throng_client::{EntityId, Holdings};
use throng_realm::ledger::{Audit, Holder};
use throng_realm::store::TABLES;

use super::outcomes::id;
use super::{Checker, Verdict, require};
use crate::database::{STARTING_GOLD, STARTING_ITEMS};
use crate::journal::{Move, Row, Transaction};
use crate::observation::{Asked, Note, Observation};
use crate::stage::Stage;
use crate::{Counts, Report};

/// Each reason, with the sources and the sinks that it may use. Any other only passes things on.
const CAUSES: [(&str, &[&str]); 23] = [
    ("battleground", &["source:battleground"]),
    ("purchase", &["source:vendors", "sink:vendors"]),
    ("sale", &["source:vendors", "sink:vendors"]),
    ("buy_back", &["sink:vendors"]),
    ("buy_back_ended", &["sink:vendors"]),
    ("consume", &["sink:consumed"]),
    ("destroy", &["sink:destroyed"]),
    ("repair", &["sink:repairs"]),
    ("mail_sent", &["sink:postage"]),
    ("auction_listed", &["sink:auction_fees"]),
    ("bid", &["sink:auction_fees"]),
    ("buyout", &["sink:auction_fees"]),
    ("auction_cancelled", &["sink:auction_fees"]),
    ("auction_ended", &["sink:auction_fees"]),
    ("loot", &["source:loot"]),
    ("roll", &["source:loot"]),
    ("skinning", &["source:gathering"]),
    ("gathering", &["source:gathering"]),
    ("craft", &["source:crafting", "sink:crafting"]),
    ("guild_founding", &["sink:guilds"]),
    ("quest", &["source:quests", "sink:quests"]),
    ("mercenaries", &["sink:mercenaries"]),
    ("quest_abandoned", &["sink:quests"]),
];

/// What no player asks for, and must be met for a run to have shown anything of it.
const SETTLEMENTS: [&str; 3] = ["auction_ended", "buy_back_ended", "gathering"];

/// By currency or template.
type Purse = BTreeMap<String, u64>;

#[derive(Default)]
pub(super) struct Conservation {
    /// By the id that its transaction has.
    requests: BTreeMap<String, Asked>,
    /// Those that have changed.
    purses: BTreeMap<Holder, Purse>,
    /// What each corpse of this run has yielded.
    corpses: BTreeMap<(EntityId, &'static str), u64>,
    /// The characters who have done the quest that is done once.
    medals: BTreeMap<String, u64>,
    counts: Counts,
}

impl Checker for Conservation {
    fn name(&self) -> &'static str {
        "conservation"
    }

    fn outlasts_a_crash(&self) -> bool {
        true
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(Note::Asked(character, request, asked)) => {
                self.requests.insert(id(*character, *request), asked.clone());
            }
            Observation::Note(Note::Committed(transaction)) => {
                let (Transaction { id, reason, .. }, verdict) =
                    (transaction, self.commit(transaction));
                verdict.map_err(|problem| format!("the {reason} {id} {problem}"))?;
            }
            Observation::Note(Note::Crashed) => {
                self.corpses.clear();
                // What a mail takes back stays in escrow, so no transaction shows its return.
                let returned =
                    rows(stage, "mails").filter(|it| it.text("reason") == Some("returned"));
                self.counts.add("returned_mails_audited", returned.count() as u64);
                self.audit(stage)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        for (stay, session) in stage.playing() {
            let Some(me) = session.character() else { continue };
            for (holder, shown) in
                [(Holder::Character(me.id), &me.holdings), (Holder::Account(me.id), &me.account)]
            {
                let (id, shown, due) = (stay.id, purse(shown), self.purse(&holder));
                require!(shown == due, "{id} is shown {shown:?} for {holder}, which has {due:?}");
            }
        }
        self.audit(stage)
    }

    fn empty(&self, stage: &Stage) -> Verdict {
        self.audit(stage)
    }

    fn report(&self, report: &mut Report) {
        report.coverage += self.counts.clone();
    }
}

impl Conservation {
    fn purse(&self, holder: &Holder) -> Purse {
        self.purses.get(holder).cloned().unwrap_or_else(|| match holder {
            Holder::Character(_) => {
                [("gold".into(), STARTING_GOLD), ("gem".into(), STARTING_ITEMS)].into()
            }
            _ => Purse::new(),
        })
    }

    fn commit(&mut self, transaction: &Transaction) -> Verdict {
        let Transaction { reason, moves, .. } = transaction;
        let causes = CAUSES.iter().find(|(known, _)| known == reason).map_or(&[][..], |it| it.1);
        for Move { giver, taker, goods: [goods, same], amount } in
            moves.iter().filter(|it| it.amount > 0)
        {
            require!(goods == same, "turns {goods} into {same}");
            // Parcels are handed out again and again, and are worth nothing.
            for holder in [giver, taker].into_iter().filter(|it| !is_owner(it) && goods != "letter")
            {
                require!(causes.contains(&holder.to_string().as_str()), "uses {holder}");
            }
            for (holder, change) in [(giver, -amount.cast_signed()), (taker, amount.cast_signed())]
            {
                if is_owner(holder) {
                    let mut purse = self.purse(holder);
                    let held = purse.remove(goods).unwrap_or(0).checked_add_signed(change);
                    let held = held.ok_or_else(|| format!("takes {goods} that {holder} lacks"))?;
                    purse.extend((held > 0).then(|| (goods.clone(), held)));
                    self.purses.insert(holder.clone(), purse);
                }
            }
        }
        SETTLEMENTS.iter().filter(|it| *it == reason).for_each(|it| self.counts.add(it, 1));
        self.check_cause(transaction)
    }

    /// The numbers are those of `economy.toml`.
    fn check_cause(&mut self, Transaction { id, reason, moves, .. }: &Transaction) -> Verdict {
        let sum = |goods: &str, counts: &dyn Fn(&Move) -> bool| -> u64 {
            moves.iter().filter(|it| it.goods[0] == goods && counts(it)).map(|it| it.amount).sum()
        };
        let made = |goods| sum(goods, &|it| !is_owner(&it.giver));
        let Some(Asked { with, gift, .. }) = self.requests.get(id) else { return Ok(()) };
        match (reason.as_str(), with, gift) {
            ("gift", _, Some(gift)) => {
                let is_meant = |it: &Move| (&it.giver, &it.taker) == (&gift.giver, &gift.taker);
                let strays = moves.iter().any(|it| it.amount > 0 && !is_meant(it));
                require!(
                    !strays && sum("gold", &is_meant) == gift.gold,
                    "is not what was asked for"
                );
            }
            ("gift", ..) => return Err("has the number of another request".into()),
            ("loot" | "skinning", &Some(corpse), _) => {
                // A hide may be doubled by skill.
                for (goods, most) in [("pelt", 1), ("hide", 2)] {
                    let total = self.corpses.entry((corpse, goods)).or_default();
                    require!(
                        made(goods) == 0 || *total == 0,
                        "takes the {goods} of {corpse:?} again"
                    );
                    *total += made(goods);
                    require!(*total <= most, "makes {total} of {goods}");
                }
                self.counts.add("corpses_looted", made("pelt"));
            }
            ("craft", ..) => {
                let used = ["ore", "gold"].map(|goods| sum(goods, &|it| !is_owner(&it.taker)));
                require!((made("ring"), used) == (1, [2, 4]), "makes a ring of {used:?}");
            }
            ("quest", ..) => {
                let character = id.rsplit_once('/').map_or("", |it| it.0);
                let medals = self.medals.entry(character.into()).or_default();
                *medals += made("medal");
                require!(*medals <= 1, "is rewarded again");
            }
            _ => {}
        }
        Ok(())
    }

    fn audit(&self, stage: &Stage) -> Verdict {
        let found = Audit::of(&stage.database.store);
        require!(found.problems == 0, "the books do not balance: {}", found.listed[0]);
        let mut stored = BTreeMap::<Holder, Purse>::new();
        for (name, goods, amount) in
            [("balances", "currency", "amount"), ("items", "template", "count")]
        {
            for row in rows(stage, name) {
                if let Some(holder) =
                    row.text("holder").and_then(|it| it.parse().ok()).filter(is_owner)
                    && let Some((goods, amount @ 1..)) = row.text(goods).zip(row.number(amount))
                {
                    *stored.entry(holder).or_default().entry(goods.into()).or_default() +=
                        amount as u64;
                }
            }
        }
        for holder in stored.keys().chain(self.purses.keys()) {
            let (held, due) = (stored.get(holder).cloned().unwrap_or_default(), self.purse(holder));
            require!(held == due, "{holder} has {held:?}, and its moves come to {due:?}");
        }
        Ok(())
    }
}

fn rows<'a>(stage: &'a Stage, name: &'a str) -> impl Iterator<Item = Row<'a>> {
    let tables = TABLES.iter().filter(move |table| table.name == name);
    tables.flat_map(|table| stage.database.store.rows(table).map(|cells| Row(table, cells)))
}

fn is_owner(holder: &Holder) -> bool {
    !matches!(holder, Holder::Source(_) | Holder::Sink(_))
}

fn purse(holdings: &Holdings) -> Purse {
    let mut purse = holdings.balances.clone();
    for item in holdings.items.values() {
        *purse.entry(item.template.clone()).or_default() += u64::from(item.count);
    }
    purse
}
