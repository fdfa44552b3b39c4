//! Throng's own messages. Tags 1 and 2 are [`Inputs`](crate::Inputs) and
//! [`Snapshot`](crate::snapshot::Snapshot).

pub use crate::holdings::{Balance, Character, Holdings, Item, Outcome, Request};
use crate::{EntityId, List, Physics, Symbol, wire_structs};

wire_structs! {
    /// From the server, in order: what a client needs before it can play. It comes again after
    /// each warp or teleport, and the view is then empty.
    pub struct Welcome<'a> = 3 {
        /// The player's own entity.
        entity: EntityId,
        /// Ticks a second.
        tick_hz: u16,
        /// Ticks between two snapshots.
        snapshot_interval_ticks: u16,
        /// The constants of the movement step.
        physics: Physics,
        /// The map's name.
        map: &'a str,
        /// The map's width and height in cells.
        map_cells: [u32; 2],
        /// A cell is `1 << cell_shift` units wide.
        cell_shift: u8,
        /// The map's number in this run of the server.
        map_number: u16,
        /// Which instance of the map this is. Zero is the one that everybody shares.
        copy: u64,
        /// Counts the welcomes, and wraps. A snapshot of another visit is to be ignored.
        visit: u8,
        /// Where the player stands.
        position: [i32; 3],
    }

    /// From the server, in order and before [`Welcome`]: the name of a replicated field.
    pub struct FieldName<'a> = 4 {
        /// The number under which snapshots carry the field.
        field: u8,
        /// The name that the game registered.
        name: &'a str,
    }

    /// From the client: asks for a chunk of terrain.
    pub struct TerrainRequest = 5 {
        /// The number of the map that the player is on.
        map_number: u16,
        /// The chunk's column and row.
        chunk: [u16; 2],
    }

    /// From the server: a chunk of terrain.
    pub struct TerrainChunk<'a> = 6 {
        /// The map's number.
        map_number: u16,
        /// The chunk's column and row.
        chunk: [u16; 2],
        /// Its planes of heights. There are none while the server is still loading it.
        floors: &'a [u8],
    }

    /// From the client, on any channel: asks for a [`Pong`] on the same channel.
    pub struct Ping<'a> = 7 {
        /// Any bytes.
        payload: &'a [u8],
    }

    /// From the server: answers a [`Ping`].
    pub struct Pong<'a> = 8 {
        /// The ping's bytes.
        payload: &'a [u8],
    }

    /// From the client: asks what an entity in its view is called.
    pub struct NameRequest = 9 {
        /// The entity.
        entity: EntityId,
    }

    /// From the server, in order: answers a [`NameRequest`].
    pub struct Name<'a> = 10 {
        /// The entity.
        entity: EntityId,
        /// What it is called.
        name: Symbol<'a>,
    }

    /// From the server, in order: the player waits for room. It comes again as the queue moves.
    pub struct Queued = 11 {
        /// One is next.
        place: u32,
    }

    /// From the client: asks for the [`Borders`], to show them to a developer.
    pub struct BordersRequest = 19 {}

    /// The part of a map that one shard runs, in units.
    pub struct Region {
        /// The shard, which is also the route of its datagrams.
        shard: u8,
        /// The north-west corner.
        min: [i32; 2],
        /// The south-east corner.
        max: [i32; 2],
    }

    /// From the server: how the player's map is divided now.
    pub struct Borders<'a> = 20 {
        /// There are none if one shard runs all of it.
        regions: List<'a, Region>,
    }

    /// From the server, in order: the player goes on at another node. The client closes this
    /// connection, and resumes there.
    pub struct Transfer<'a> = 21 {
        /// A connect token.
        token: &'a [u8],
    }
}
