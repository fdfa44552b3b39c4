//! An authoritative MMORPG server: one seamless world across all cores.
//!
//! This crate is the command line, the configuration, and the wiring of the other crates.

mod admin;
mod admin_client;
mod bench;
mod bots;
mod cli;
mod config;
mod cores;
mod cpu;
mod data_folder;
mod db;
mod journal;
mod login;
mod map_info;
mod map_paths;
mod node;
mod realm;
mod report;
mod serve;
mod setup;
mod sim;
mod watchdog;
mod world_files;

pub use cli::main;
