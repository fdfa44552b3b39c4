//! Items, the economy, chat, groups and quests: SDK sessions, two shards and the realm.

mod auctions;
mod broadcasts;
mod chat;
mod crafting;
mod equipment;
mod failures;
mod friends;
mod generated_quests;
mod guilds;
mod items;
mod loot;
mod mail;
mod modules;
mod parties;
mod quests;
mod rig;
mod town;
mod trade;
mod vendors;
