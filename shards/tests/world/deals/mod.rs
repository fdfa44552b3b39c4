//! Items, the economy, groups and quests: SDK sessions, two shards and the realm.

mod equipment;
mod items;
mod rig;

// The economy.

// Loot and crafting.

// Chat and friends.
mod broadcasts;
mod chat;
mod friends;

// Groups.

// Quests.
