//! What a map may ask of the machine. Each limit is checked before the memory is taken.

/// The longest side of a map.
pub const MAX_SIDE_CELLS: u32 = 16_384;

/// The most cells in a map, which is 128 MiB of floors.
pub const MAX_CELLS: u64 = 64 << 20;

/// The shortest side of a generated map.
pub const MIN_GENERATED_SIDE_CELLS: u32 = 16;

/// The most bytes in a map's file together with its tilesets and templates.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// The most tiles in all layers of a Tiled map. It bounds the time spent decompressing.
pub const MAX_LAYER_TILES: u64 = 16 * MAX_CELLS;

/// The most elements and attributes (in JSON, values) in a Tiled map together with its tilesets
/// and templates. The tiles of a layer do not count.
pub const MAX_ELEMENTS: usize = 4_000_000;

/// The most objects, of any class, in a Tiled map.
pub const MAX_OBJECTS: usize = 100_000;

/// How many groups of layers may lie inside each other.
pub const MAX_GROUP_DEPTH: usize = 32;

/// The most creatures in all the spawns of a map.
pub const MAX_SPAWN_COUNT: u32 = 1_000_000;

/// The longest name or other value that is taken from a Tiled object.
pub const MAX_NAME_BYTES: usize = 256;

// A cell's index and the length of a layer in bytes both fit 32 bits.
const _: () = assert!(4 * MAX_CELLS <= u32::MAX as u64);
// The largest map fits a file at one character a cell.
const _: () = assert!(2 * MAX_CELLS <= MAX_FILE_BYTES);
