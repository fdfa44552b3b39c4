//! Creation, growth, skills, the spellbook, death and logging out.
