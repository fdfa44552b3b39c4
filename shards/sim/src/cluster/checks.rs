//! What must hold of a cluster.

use std::collections::{BTreeMap, BTreeSet};

use throng_core::realm::nodes::realm_of;
use throng_realm::ledger::Audit;

use super::realms::Realm;
use super::{Cluster, Verdict};

/// A realm's number, and an epoch.
type Lease = (u8, u64);

#[derive(Default)]
pub(super) struct Checks {
    /// The leases that their nodes have ended in good order.
    pub given_up: BTreeSet<Lease>,
    /// One for each deed, with the lease that it was reported under.
    pub deeds: Vec<Lease>,
    /// Each character's age when it was last seen, and where.
    ages: BTreeMap<u64, (u64, Lease)>,
}

macro_rules! require {
    ($holds:expr, $checker:literal, $($problem:tt)*) => {
        if !$holds {
            return Err(($checker, format!($($problem)*)));
        }
    };
}

impl Checks {
    /// Only then may what a node has said be lost.
    fn was_taken(&self, realms: &[Realm], lease @ (realm, epoch): Lease) -> bool {
        let mut nodes = realms[usize::from(realm)].rows("nodes");
        let holds = nodes.any(|it| {
            (it.number("epoch"), it.number("is_expelled")) == (Some(epoch as i64), Some(0))
        });
        !holds && !self.given_up.contains(&lease)
    }
}

impl Cluster {
    /// No character is on two nodes that run, and none goes on from an older state than it had.
    pub(super) fn check_bodies(&mut self) -> Verdict {
        let mut seen = BTreeMap::new();
        for world in self.worlds.iter().filter(|it| self.now_us >= it.machine.paused_us) {
            let Some(node) = &world.node else { continue };
            let standings = node.uplinks.standings(0);
            for part in node.shards.iter().flat_map(|it| it.worlds()) {
                for (row, character) in
                    (0..part.entities.len()).filter_map(|row| Some((row, part.character(row)?)))
                {
                    let (here, age) = (world.address, part.entities.column(node.age)[row]);
                    let other = seen.insert(character, here);
                    require!(
                        other.is_none(),
                        "presence",
                        "{character} is at {here} and at {other:?}"
                    );
                    let standing = standings
                        .iter()
                        .find(|it| it.realm == realm_of(character))
                        .expect("it serves all");
                    let lease = (standing.realm, standing.epoch);
                    let Some((before, there)) = self.checks.ages.insert(character, (age, lease))
                    else {
                        continue;
                    };
                    let is_kept = age >= before;
                    require!(
                        is_kept || self.checks.was_taken(&self.realms, there),
                        "saves",
                        "{character} was {before} ticks old, and is {age}"
                    );
                    let name =
                        if is_kept { "moves_without_loss" } else { "moves_after_expulsions" };
                    self.report.coverage.add(name, (there != lease).into());
                }
            }
        }
        Ok(())
    }

    /// Every player is in the world, has all of its outcomes, and is shown what it owns.
    pub(super) fn check_recovery(&self) -> Verdict {
        for player in &self.players {
            let (id, session) =
                (player.character, player.session.as_ref().filter(|it| it.me().is_some()));
            let Some((session, own)) = session.and_then(|it| Some((it, it.character()?))) else {
                return Err(("recovery", format!("{id} is not in the world")));
            };
            require!(
                session.open_requests().len() == 0,
                "recovery",
                "{id} has requests without outcomes"
            );
            let (holder, mut balances) = (
                format!("character:{id}"),
                self.realms[usize::from(realm_of(id))].rows("balances"),
            );
            let due = balances
                .find(|it| it.text("holder") == Some(&holder))
                .and_then(|it| it.number("amount"));
            let shown = own.holdings.balance("gold") as i64;
            require!(
                shown == due.unwrap_or(0),
                "recovery",
                "{id} is shown {shown} gold, and has {due:?}"
            );
        }
        Ok(())
    }

    pub(super) fn check_departure(&self) -> Verdict {
        for realm in &self.realms {
            let online =
                realm.rows("characters").filter(|it| it.number("online_in") != Some(0)).count();
            let left = [
                online,
                realm.rows("berths").count(),
                realm.rows("nodes").count().saturating_sub(self.worlds.len()),
            ];
            require!(
                left == [0; 3],
                "departure",
                "realm {} has {left:?} characters, berths and nodes too many",
                realm.number
            );
        }
        Ok(())
    }

    pub(super) fn check_books(&mut self) -> Verdict {
        for realm in &self.realms {
            let found = Audit::of(&realm.store);
            require!(found.problems == 0, "books", "they do not balance: {}", found.listed[0]);
            let ids =
                BTreeSet::from_iter(realm.rows("transactions").filter_map(|it| it.text("id")));
            for player in self.players.iter().filter(|it| realm_of(it.character) == realm.number) {
                for id in player
                    .confirmed
                    .iter()
                    .map(|it| format!("player/{}/{}", player.character, it.0))
                {
                    require!(
                        ids.contains(&id[..]),
                        "books",
                        "{id} was confirmed, and is not in the journal"
                    );
                    self.report.coverage.add("confirmed", 1);
                }
            }
            let count = |reason| {
                realm.rows("transactions").filter(|it| it.text("reason") == Some(reason)).count()
            };
            let deeds = self.checks.deeds.iter().filter(|it| it.0 == realm.number);
            let due = deeds.clone().filter(|it| !self.checks.was_taken(&self.realms, **it)).count()
                ..=deeds.count();
            require!(
                due.contains(&count("gathering")),
                "deeds",
                "{} have counted, and {due:?} should have",
                count("gathering")
            );
            self.report.coverage.add("match_rewards", count("battleground") as u64);
        }
        Ok(())
    }
}
