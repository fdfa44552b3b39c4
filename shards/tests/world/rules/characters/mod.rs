//! Creation, growth, skills, the spellbook, death and logging out.

mod creation;
mod growth;
mod life;
mod saving;
mod skills;
mod starter;
