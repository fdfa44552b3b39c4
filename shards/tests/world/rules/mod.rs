//! The game's rules, in small worlds whose numbers can be worked out by hand.

mod characters;
mod combat;
mod rig;
