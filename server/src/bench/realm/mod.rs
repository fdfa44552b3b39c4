//! The workloads with accounts and the database.

pub(super) mod churn;
pub(super) mod ledger;
pub(super) mod logins;
pub(super) mod market;
pub(super) mod modules;
pub(super) mod restart;
pub(super) mod saves;

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use throng_client::bots::Plan;

use crate::bots::{self, Fleet, Troupe};
use crate::child::Server;

const WARM_UP: Duration = Duration::from_secs(3);

pub(super) fn enrol(server: &Server, players: u64) -> Result<Troupe> {
    eprintln!("making {players} accounts");
    Troupe::enrol(&server.portal()?, &server.data, "bench", players)
}

/// Brings some members of a troupe into the world.
fn join(
    server: &Server,
    troupe: &Troupe,
    members: Range<u64>,
    change: impl FnOnce(&mut Plan),
) -> Result<Fleet> {
    let (players, tokens) =
        (members.end - members.start, troupe.tokens(members.start as usize..members.end as usize));
    let mut plan = Plan::new(server.minter.node.local_addr, members);
    change(&mut plan);
    let mut fleet = Fleet::launch_with(&plan, tokens, 1)?;
    bots::check_joined(&fleet.wait_until_joined(players)?, players)?;
    Ok(fleet)
}
