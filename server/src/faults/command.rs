//! `throng fault`.

use anyhow::Result;
use serde_json::json;

use super::{Injection, Kind};
use crate::admin_client::{Call, Target};

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    target: Target,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Inflict a fault
    Start {
        kind: Kind,
        /// It ends by itself after this
        #[arg(long, value_name = "S", default_value_t = 60)]
        seconds: u32,
        /// For a spike, a partition, and the start of an overload [default: the last]
        #[arg(long, value_name = "N")]
        shard: Option<usize>,
        /// In milliseconds, MiB or percent, as the kind says
        #[arg(long, value_name = "N")]
        amount: Option<u32>,
    },
    /// List those that are running
    List,
    /// End one, or all of them
    End {
        /// Its number, as `list` shows it; without one, all end
        id: Option<u64>,
    },
}

pub(crate) fn run(Flags { action, target }: &Flags) -> Result<()> {
    let call = match *action {
        Action::Start { kind, seconds, shard, amount } => {
            Call::post("faults", json!(Injection { kind, seconds, shard, amount }))
        }
        Action::List => Call::get("faults"),
        Action::End { id } => Call::delete(id.map_or("faults".into(), |id| format!("faults/{id}"))),
    };
    target.format.print(&target.connect()?.send(&call)?)
}
