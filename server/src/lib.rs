//! An authoritative MMORPG server: one seamless world across all cores.
//!
//! This crate is the command line, the configuration, and the wiring of the other crates. A studio
//! builds its own binary from [`Server`] and its [modules](module).

mod admin;
mod admin_client;
mod admin_command;
mod allocator;
mod bake;
mod bench;
mod bots;
mod checkpoint;
mod child;
mod cli;
mod cluster;
mod config;
mod cores;
mod cpu;
mod data_folder;
mod db;
mod demo;
mod deploy;
mod diagnosis;
mod editor;
mod faults;
mod gateway;
mod host;
mod http;
mod live;
mod login;
mod logs;
mod map_info;
mod map_paths;
mod modules;
#[cfg(test)]
mod mutations;
mod node;
mod open_files;
mod output;
mod packs;
mod realm;
mod report;
mod serve;
mod setup;
mod sim;
mod site;
mod status;
mod supervision;
mod telemetry;
mod top;
mod watchdog;
mod world_files;

pub use throng_core::module;

pub use self::allocator::Allocator;
pub use self::modules::Server;
