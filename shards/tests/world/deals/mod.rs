//! Items, the economy, groups and quests: SDK sessions, two shards and the realm.

mod equipment;
mod items;
mod rig;

// The economy.

// Loot and crafting.

// Chat and friends.

// Groups.

// Quests.
