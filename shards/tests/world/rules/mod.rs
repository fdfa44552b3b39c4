//! The game's rules, in small worlds whose numbers can be worked out by hand.

mod characters;
mod combat;
mod creatures;
mod instances;
mod objects;
mod pets;
mod reloads;
pub mod rig;
mod sleep;
pub mod valley;
