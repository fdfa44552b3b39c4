//! The bounds of a pack. One beyond them is neither written nor read.

/// The least, the usual and the most bytes in a chunk. Cuts follow the contents, so a change in the
/// middle of a file moves only those beside it.
pub const CHUNK_BYTES: [usize; 3] = [32 << 10, 128 << 10, 512 << 10];

/// The list of files and chunks, compressed or not. It holds about 500 GB of large files.
pub const MANIFEST_BYTES: usize = 256 << 20;

/// The content, apart from the assets.
pub const CONTENT_BYTES: u64 = 2000 << 20;

/// A file's path.
pub const PATH_BYTES: usize = 1024;
