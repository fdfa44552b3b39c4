//! Spells, damage, conditions, threat and who may fight whom.

mod aiming;
mod attack;
pub mod bout;
mod casting;
mod conditions;
mod damage;
mod duels;
mod hand_offs;
mod movement;
mod relations;
mod robustness;
mod stealth;
mod threat;
