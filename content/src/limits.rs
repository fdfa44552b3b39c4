//! What a map or a world may ask of the machine. Each limit is checked before the memory is taken.

/// The longest side of a map.
pub const MAX_SIDE_CELLS: u32 = 16_384;

/// The most cells in a map.
pub const MAX_CELLS: u64 = (MAX_SIDE_CELLS as u64).pow(2);

/// The side of a sector, the square in which terrain is stored and loaded.
pub const SECTOR_CELLS: u32 = 256;

/// The most floors in one cell.
pub const MAX_FLOORS: usize = 4;

/// How far above or below zero a height in a Tiled map may be.
pub const MAX_HEIGHT_M: i16 = 1_000;

/// The shortest side of a generated map.
pub const MIN_GENERATED_SIDE_CELLS: u32 = 16;

/// The most bytes in a map's file together with its tilesets and templates.
pub const MAX_FILE_BYTES: u64 = 320 << 20;

/// The most bytes in a map's paint file.
pub const MAX_PAINT_BYTES: u64 = 16 << 20;

/// The most tiles in all layers of a Tiled map. It bounds the time spent decompressing.
pub const MAX_LAYER_TILES: u64 = 4 * MAX_CELLS;

/// The most runs in all the layers with a height, which is 128 MiB while the map loads. A run is
/// a stretch of one row of a sector in which a layer's tiles lay the same floor or wall.
pub const MAX_HEIGHT_RUNS: usize = 16 << 20;

/// How many sectors the layers with a height may draw in, counted once for each layer, however
/// short the map's files are. Stacking floors is slow, and zstd can ask for much of it in few bytes.
pub const FREE_HEIGHT_SECTORS: u64 = 256;

/// The bytes in a map's files that allow one sector beyond [`FREE_HEIGHT_SECTORS`]. No encoding
/// but zstd fits the tiles of a whole sector in so few.
pub const FILE_BYTES_PER_HEIGHT_SECTOR: u64 = 256;

/// The most elements and attributes (in JSON, values) in a Tiled map together with its tilesets
/// and templates. The tiles of a layer do not count.
pub const MAX_ELEMENTS: usize = 4_000_000;

/// The most objects, of any class, in a map.
pub const MAX_OBJECTS: usize = 100_000;

/// How many groups of layers may lie inside each other.
pub const MAX_GROUP_DEPTH: usize = 32;

/// The most creatures in all the spawns of a map.
pub const MAX_SPAWN_COUNT: u32 = 1_000_000;

/// The longest name or other value that is taken from a Tiled object.
pub const MAX_NAME_BYTES: usize = 256;

// A cell's index and the length of a layer in bytes both fit 32 bits.
const _: () = assert!(4 * MAX_CELLS <= u32::MAX as u64);
// The largest map fits a file at one character a cell, with a header and CRLF line ends.
const _: () = assert!(MAX_CELLS + 3 * MAX_SIDE_CELLS as u64 <= MAX_FILE_BYTES);

/// A world's attributes.
pub const MAX_ATTRIBUTES: usize = 12;

/// Its kinds of damage.
pub const MAX_DAMAGE_KINDS: usize = 16;

/// Its skills.
pub const MAX_SKILLS: usize = 64;

/// The spells that one class and one race can learn together.
pub const MAX_KNOWN_SPELLS: usize = 128;

/// The features of a character's appearance.
pub const APPEARANCE_SLOTS: usize = 8;

/// A spell's `effects`, and as many `caster_effects`.
pub const MAX_EFFECTS: usize = 8;

/// The most that one area spell works on.
pub const MAX_TARGETS: usize = 64;

/// The players of one team in a battleground.
pub const MAX_TEAM_SIZE: usize = 40;

/// The members of a party or a raid.
pub const MAX_RAID_SIZE: usize = 64;

/// The members of a guild.
pub const MAX_GUILD_SIZE: usize = 500;

/// Its ranks.
pub const MAX_GUILD_RANKS: usize = 16;

/// The name of one.
pub const MAX_RANK_NAME_BYTES: usize = 48;

/// A spell's range and radius together, and any other distance within which one entity notices another.
pub const MAX_REACH_M: f32 = 100.0;

/// The newest version of the format of a world's files.
pub const FORMAT: u32 = 1;

/// The files and folders in a world's folder, with its assets.
pub const MAX_WORLD_ENTRIES: usize = 500_000;

/// How many folders may lie inside each other there.
pub const MAX_FOLDER_DEPTH: usize = 16;

/// A world's TOML files.
pub const MAX_TOML_FILES: usize = 50_000;

/// The bytes in all of them together.
pub const MAX_TOML_BYTES: u64 = 32 << 20;

/// The bytes of a glTF file whose clips are looked up.
pub const MAX_GLTF_BYTES: u64 = 256 << 20;

/// The problems that are listed. One more says that the list was cut short.
pub const MAX_PROBLEMS: usize = 1_000;

/// The entries of a table that has no lower limit.
pub const MAX_ENTRIES: usize = 100_000;

/// The items of a list that has no lower limit.
pub const MAX_ITEMS: usize = 64;

/// A world's maps.
pub const MAX_MAPS: usize = 4_096;

/// The zones of one map.
pub const MAX_ZONES: usize = 1_024;

/// An id.
pub const MAX_ID_BYTES: usize = 64;

/// A language's tag, such as `pt-BR`.
pub const MAX_LANGUAGE_BYTES: usize = 16;

/// A name or a path.
pub const MAX_LABEL_BYTES: usize = 200;

/// A description or a text.
pub const MAX_TEXT_BYTES: usize = 4_000;

/// A line of chat. Its letter then mostly stays below the size that is compressed for each receiver.
pub const MAX_LINE_BYTES: usize = 400;

/// The chat channels of one character.
pub const MAX_CHANNELS: usize = 32;

/// Its friends, and as many whom it ignores.
pub const MAX_CONTACTS: usize = 200;

/// The JSON that tells a client the rest of a template.
pub const MAX_DETAILS_BYTES: usize = 24_000;

/// Any duration, which is a year.
pub const MAX_DURATION_S: u32 = 365 * 86_400;

/// The choices of one feature of appearance, which is saved as a byte.
pub const MAX_OPTIONS: usize = 256;

/// The modifiers of a class, race, skill or condition.
pub const MAX_MODIFIERS: usize = 32;

/// The spells that a creature chooses from.
pub const MAX_TACTICS: usize = 8;

/// The points of a patrol.
pub const MAX_PATROL_POINTS: usize = 64;

/// The most that the stat `speed` of a creature can be.
pub const MAX_SPEED_FACTOR: f32 = 10.0;

/// The sectors that the checks hold unpacked, at 128 KiB a plane. A walk through more of one map
/// is taken to reach all of it.
pub const MAX_CHECKED_SECTORS: usize = 256;

/// A world's classes, and as many races. Each pair of them is checked.
pub const MAX_CLASSES: usize = 256;

/// The longest side of a door or a trigger.
pub const MAX_DOOR_CELLS: u32 = 64;

/// The quests that a character can be on at once.
pub const MAX_QUEST_LOG: usize = 32;

/// The objectives of one.
pub const MAX_OBJECTIVES: usize = 6;

/// The items of its reward, and as many to choose from.
pub const MAX_REWARD_ITEMS: usize = 8;

/// The choices after a line of dialogue.
pub const MAX_CHOICES: usize = 16;

/// The stacks that one roll of a loot table can yield.
pub const MAX_DROPS: usize = 64;

/// The loot tables in a chain of references.
pub const MAX_LOOT_DEPTH: usize = 8;

/// The recipes of a world. One letter lists them all.
pub const MAX_RECIPES: usize = 8192;

/// The kinds of material in a recipe.
pub const MAX_MATERIALS: usize = 8;

/// A world's equipment slots.
pub const MAX_SLOTS: usize = 20;

/// Those that other players see.
pub const SHOWN_SLOTS: usize = 6;

/// Its tiers of items.
pub const MAX_TIERS: usize = 32;

/// The cells of a bank, or of a character without a bag.
pub const MAX_STORAGE_CELLS: usize = 500;

/// Those that one bag adds.
pub const MAX_BAG_CELLS: usize = 50;

/// The stacks that are attached to one mail.
pub const MAX_ATTACHMENTS: usize = 16;

/// The files that one [addition](crate::Addition) reads, such as scripts, together.
pub const MAX_ADDED_FILE_BYTES: u64 = 8 << 20;

/// A body's height, in 1/32 m. `throng-core` holds this and the next to the movement step's.
pub const BODY_STEPS: i16 = 56;

/// How far below the surface a swimmer's feet are, in 1/32 m.
pub const DRAUGHT_STEPS: i16 = 38;
