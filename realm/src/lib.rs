//! What outlives a tick in Throng: accounts, characters and the ledger.
//!
//! A [`Realm`] decides and does no I/O; a [store] reads and writes rows for it. Start reading at
//! `realm.rs`, and for the game at `features.rs`.

mod accounts;
mod auctions;
mod backlog;
mod characters;
mod chores;
pub mod cluster;
mod crafting;
mod deal;
mod desk;
mod features;
mod grants;
mod groups;
mod import;
mod items;
pub mod ledger;
pub mod limits;
mod loot;
mod mail;
mod marks;
mod matches;
mod modules;
mod names;
mod paging;
mod player;
mod quests;
mod realm;
mod request;
mod restrictions;
mod rows;
mod rules;
mod social;
mod staff;
mod stats;
mod stays;
pub mod store;
mod task;
mod text;
mod trade;
mod vendors;

pub use accounts::{Account, Ban, Login, Proof, Role, Who};
pub use characters::Character;
use groups::{guilds, invitations, parties};
pub use import::Immigrant;
pub use modules::Reply;
pub use names::name_key;
pub use realm::{Halt, Realm};
pub use request::{Announced, Answer, Refused, Request};
pub use restrictions::{Restrictions, Way};
pub use rules::Rules;
pub use social::mutes::Mute;
pub use social::reports::Report;
pub use staff::StaffCommand;
pub use stats::Stats;
pub use throng_codec::Refusal;
