//! The transport under a hostile network and a hostile peer, in virtual time.

mod bad_input;
mod delivery;
mod handshake;
mod link;
mod security;
mod vectors;
