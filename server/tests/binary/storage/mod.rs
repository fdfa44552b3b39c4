//! The database, on both engines.

mod backups;
mod contract;
mod driving;
mod lost_replies;
mod migrations;
mod outages;
pub mod postgres;
mod routes;
mod serving;
pub mod site;
mod verifying;
