//! What lies on a map: warps, spawns and their areas.

/// A rectangle of cells, which may be blocked. On a map, it has at least one and lies wholly inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Area {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Area {
    /// An area by its top left cell and its size.
    pub fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }
}

/// An area that sends whoever enters it elsewhere. The destination is as the file gives it: the
/// map may not exist, and the cell may not be on it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Warp {
    /// The object's name, which may be empty.
    pub name: String,
    /// Where the warp is entered.
    pub area: Area,
    /// The name of the map that it leads to, or empty if it names none.
    pub destination_map: String,
    /// The column that it leads to, if it names one.
    pub destination_x: Option<u32>,
    /// The row that it leads to, if it names one.
    pub destination_y: Option<u32>,
    /// It leads to the highest floor at or below this height in 1/32 m, or else to the lowest.
    pub destination_height: Option<i16>,
    /// It is only on the floor within about 1 m of this height in 1/32 m, or else on every floor.
    pub height: Option<i16>,
    /// Whether each player who enters gets an instance of the destination map of their own.
    pub private: bool,
}

impl Warp {
    /// A nameless, public warp on every floor of its area.
    pub fn new(area: Area, destination_map: &str, destination_cell: Option<[u32; 2]>) -> Self {
        Self {
            name: String::new(),
            area,
            destination_map: destination_map.to_owned(),
            destination_x: destination_cell.map(|[x, _]| x),
            destination_y: destination_cell.map(|[_, y]| y),
            destination_height: None,
            height: None,
            private: false,
        }
    }
}

/// An area where creatures of one kind live.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Spawn {
    /// The kind of creature: the object's name, else its `monster_id`, else `creature`.
    pub creature: String,
    /// Where they appear.
    pub area: Area,
    /// How many live at once.
    pub count: u32,
    /// They appear on the highest floor at or below this height in 1/32 m, or else on the lowest.
    pub height: Option<i16>,
}

impl Spawn {
    /// A spawn on the lowest floor of its area.
    pub fn new(creature: &str, area: Area, count: u32) -> Self {
        Self { creature: creature.to_owned(), area, count, height: None }
    }
}
