//! Load bots: thousands of real connections on one thread.
//!
//! Every bot shakes hands, has its own keys, sends one sealed input a tick, and authenticates and
//! acknowledges what it gets. Most do no more than that. *Witnesses* run the whole SDK, and
//! so can fight and deal.

mod bot;
mod cohort;
mod dealer;
mod errands;
mod fighter;
mod plan;
mod rehearsal;
mod returns;
mod shared;
mod swarm;
mod tally;
mod trader;
mod walker;
mod witness;

pub use dealer::{Business, Dealer, Wish};
pub use errands::Pursuit;
pub use plan::{Mint, Plan};
pub use rehearsal::Rehearsal;
pub use returns::Selector;
pub use swarm::{Remote, Swarm};
pub use tally::Tally;
pub use trader::Trade;
pub use walker::Pen;
pub use witness::{Sample, Testimony};
