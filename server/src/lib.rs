//! An authoritative MMORPG server: one seamless world across all cores.
