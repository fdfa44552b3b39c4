//! What a map's creature takes from one run of the server into the next.

use throng_codec::play::Status;

use crate::level::place_near;
use crate::{Context, Kind, Placement, World};

/// A living creature of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Survivor {
    /// The [key](Placement::key) of its placement.
    pub placement: u64,
    /// What it is.
    pub kind: Kind,
    /// In units.
    pub position: [i32; 3],
    /// Zero if the content does not know it.
    pub health: u32,
}

impl Survivor {
    /// Takes the fields in order.
    pub fn new(placement: u64, kind: Kind, position: [i32; 3], health: u32) -> Self {
        Self { placement, kind, position, health }
    }
}

impl World {
    /// Those of this world, awake or not.
    pub fn survivors(&self) -> impl Iterator<Item = Survivor> {
        let (entities, parts) = (&self.entities, &self.game.parts);
        (0..entities.len()).filter_map(move |row| {
            let (placement, status) =
                (entities.get(row, parts.brain).placement, entities.get(row, parts.status));
            (placement != 0 && !status.is(Status::DEAD | Status::OBJECT)).then(|| Survivor {
                placement,
                kind: *entities.get(row, self.game.kind),
                position: entities.motion().body(row).position,
                health: entities.get(row, parts.vitals).health,
            })
        })
    }

    /// Like [`place`](Self::place), for a creature that an earlier run has left. It stands where it
    /// stood if that is within its area and still has a floor, and is as wounded as it was.
    pub fn bring_back(
        &mut self,
        context: &mut Context<'_>,
        placement: &Placement,
        Survivor { position: [x, y, z], health, .. }: Survivor,
    ) -> throng_codec::EntityId {
        let (mut placement, [[west, north], [east, south]]) = (*placement, placement.area);
        if (west..=east).contains(&x) && (north..=south).contains(&y) {
            let found = place_near(self.land.terrain(), [x, y], Some(z));
            placement.position = found.unwrap_or(placement.position);
        }
        let id = self.place(context, &placement, Some(0));
        if let Some(row) = self.entities.ids().iter().rposition(|&it| it == id)
            && health > 0
        {
            self.visit(context, self.entities.handles()[row], |actor| {
                actor.change_vitals(|vitals| vitals.health = vitals.health.min(health));
            });
        }
        id
    }
}
