//! Spells, damage, conditions, threat and who may fight whom.
