//! The scene as the rules see it.

use throng_codec::EntityId;
use throng_codec::quantise::metres;
use throng_core::{Kind, Presence, Surroundings};

use super::Scene;

/// A ghost may have moved this far since the grid was built.
const DRIFT_M: f32 = 1.0;

impl Scene {
    /// Where the other shards' players are, in units.
    pub fn ghost_players(&self) -> impl Iterator<Item = [i32; 2]> {
        let players =
            self.ghosts().map(|index| self.presence(index)).filter(|it| it.kind == Kind::PLAYER);
        players.map(|Presence { position: [x, y, _], .. }| [x, y])
    }

    #[inline]
    fn presence(&self, index: usize) -> Presence {
        let shown = &self.replicas[index].shown;
        Presence::new(shown.id, shown.feet(), shown.hidden_by, self.fields.row(index))
    }
}

impl Surroundings for Scene {
    fn find(&self, id: EntityId) -> Option<Presence> {
        self.index_of(id).map(|index| self.presence(index as usize))
    }

    fn visit_near(&self, [x, y, _]: [i32; 3], radius_m: f32, visit: &mut dyn FnMut(Presence)) {
        let centre = [x, y].map(metres);
        for index in self.grid.around(centre, radius_m + DRIFT_M).map(|index| index as usize) {
            let [east, south] =
                [0, 1].map(|axis| self.replicas[index].shown.position[axis] - centre[axis]);
            if east * east + south * south <= radius_m * radius_m && self.is_occupied(index) {
                visit(self.presence(index));
            }
        }
    }

    fn rewind(&self, presence: &Presence, by_ms: u32) -> [i32; 3] {
        let age_ticks = by_ms as f32 * f32::from(self.tick_hz) / 1000.0;
        self.index_of(presence.id).map_or(presence.position, |index| {
            self.history.position(
                index as usize,
                &self.replicas[index as usize],
                self.tick as u32,
                age_ticks,
            )
        })
    }
}
