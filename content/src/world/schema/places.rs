//! Maps, and what lies where on them. Positions are in cells, from the north-west corner.

use super::bounds::*;
use super::{Card, Creature, Dungeon, Object, Ref};

choices! {
    /// Who may fight in a zone.
    Pvp {
        /// Players fight creatures, and each other in duels.
        Duels,
        /// Nobody fights at all.
        Safe,
        /// Players of hostile factions fight each other too.
        Factions,
        /// All players fight each other.
        All,
    }
}

records! {
    /// A map. Warps name it by its id.
    MapSettings {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// A Moving AI, Tiled or baked file in the world's folder.
        file: Option<String>,
        /// In place of a file, a generated map with a side of this many cells.
        generate: Option<u32> => between(MIN_GENERATED_SIDE_CELLS as f64, MAX_SIDE_CELLS as f64),
        /// The seed of that.
        seed: u64 = 1 => between(0.0, 1e15),
        /// A file of cells that are painted over its terrain, as the editor writes it.
        paint: Option<String>,
        /// All that lies below this height is under water.
        water_m: Option<f32> => HEIGHT,
        /// Who may fight outside its zones.
        pvp: Pvp,
        /// Where those respawn who die outside its zones. Without one that is where they started.
        graveyard: Option<Ref<Place>>,
        /// It is a dungeon: those who enter get a copy of their own.
        dungeon: Option<Dungeon>,
    }

    /// A named point.
    Place {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Required. Its map.
        map: Ref<MapSettings>,
        /// Required. Its column and row.
        at: [u32; 2] => CELL,
        /// It is on the highest floor up to this height, or else on the lowest.
        height_m: Option<f32> => HEIGHT,
    }

    /// A named area. Where several overlap, the smallest counts.
    Zone {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Required. Its map.
        map: Ref<MapSettings>,
        /// Required. The column and row of its north-west cell.
        at: [u32; 2] => CELL,
        /// Required. Its width and height.
        size: [u32; 2] = [1; 2] => SIDE,
        /// Who may fight in it. Without this, the map says.
        pvp: Option<Pvp>,
        /// Where those respawn who die in it. Without one, the map says.
        graveyard: Option<Ref<Place>>,
    }

    /// Puts creatures or objects into an area. Name exactly one of the two.
    Spawn {
        /// Required. Its map.
        map: Ref<MapSettings>,
        /// The creature.
        creature: Option<Ref<Creature>>,
        /// The object. One door, trigger or portal fills the whole area.
        object: Option<Ref<Object>>,
        /// Required. The column and row of its north-west cell.
        at: [u32; 2] => CELL,
        /// Its width and height.
        size: [u32; 2] = [1; 2] => SIDE,
        /// They are on the highest floor up to this height, or else on the lowest.
        height_m: Option<f32> => HEIGHT,
        /// How many there are.
        count: u32 = 1 => between(1.0, MAX_SPAWN_COUNT as f64),
        /// The way that they face, in degrees from east towards south.
        facing: f32 => between(-360.0, 360.0),
        /// A creature is back this long after its death, and not before its corpse has gone.
        respawn_s: f32 = 30.0 => SECONDS,
        /// It never comes back. In a dungeon, that is until the copy is reset.
        once: bool,
        /// The cells that a creature walks to in turn, over and over.
        patrol: Vec<[u32; 2]> => CELL.count(0, MAX_PATROL_POINTS),
        /// Who is dead, and what is open or spent, outlasts a restart and the closing of an instance.
        persistent: bool,
    }
}

impl Spawn {
    /// The key of its creature or its object.
    pub fn kind(&self) -> u32 {
        self.creature.map(u32::from).or(self.object.map(u32::from)).unwrap_or(0)
    }
}
