//! Instances, and the warps and teleports that lead from one to another.

use bytemuck::{Pod, Zeroable};
use throng_codec::{Body, DecodeError, Mode, Reader, Wire, Writer, wire_structs};

use crate::rules::Play;
use crate::{Handle, Kind, Traveller, World};

/// A map's place among those that the game was set up with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MapId(pub u16);

impl MapId {
    /// The map on which players start.
    pub const START: Self = Self(0);
}

impl Wire<'_> for MapId {
    fn write(&self, writer: &mut Writer<'_>) {
        writer.u16(self.0);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.u16().map(Self)
    }
}

wire_structs! {
    /// One running copy of a map. It opens when somebody travels to it.
    #[derive(Default, PartialOrd, Ord, Hash)]
    pub struct Instance {
        /// The map.
        map: MapId,
        /// Zero is the copy that everybody shares. The other numbers are the game's to choose; a
        /// private warp uses the player's id, with [`PRIVATE`](Self::PRIVATE) set.
        copy: u64,
    }

    /// Where a journey ends.
    #[derive(Default)]
    pub struct Destination {
        /// The instance.
        instance: Instance,
        /// In units. The traveller is put there or nearby, and without one anywhere.
        position: Option<[i32; 2]>,
        /// In units. The traveller is put on the highest floor up to this, or else on the lowest.
        height: Option<i32>,
    }
}

impl Instance {
    /// Marks the copies that private warps lead to.
    pub const PRIVATE: u64 = 1 << 63;

    /// The copy of `map` that everybody shares.
    pub const fn shared(map: MapId) -> Self {
        Self::new(map, 0)
    }
}

/// What an entity remembers of where it has been.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Trail {
    /// Where it was after the last tick, so that a warp takes only those who step into it.
    cell: [i32; 2],
    /// Where it last left a map's shared instance.
    haven: [i32; 3],
    /// One more than the number of that map, or zero.
    haven_map: u32,
}

impl World {
    /// Sends an entity to any place in the game. It leaves within a few ticks, once the place is
    /// ready, and plays on until then. A later call replaces an earlier one.
    ///
    /// Nothing happens if the map does not exist, or if the server has all the instances that it
    /// may have.
    pub fn travel(&mut self, entity: Handle, to: Destination) {
        if self.game.levels().len() > to.instance.map.0.into() {
            self.changes.journeys.push((entity, to));
        }
    }

    /// Where a row is safe if this instance ends: where it last left a shared one.
    pub fn haven(&self, row: usize) -> Destination {
        let Trail { haven: [x, y, z], haven_map, .. } = self.entities.column(self.game.trail)[row];
        haven_map.checked_sub(1).map_or_else(Destination::default, |map| {
            Destination::new(Instance::shared(MapId(map as u16)), Some([x, y]), Some(z))
        })
    }

    /// Sets the [haven](Self::haven) of a row that enters the game elsewhere.
    pub fn set_haven(&mut self, row: usize, map: MapId, position: [i32; 3]) {
        let trail = &mut self.entities.column_mut(self.game.trail)[row];
        (trail.haven, trail.haven_map) = (position, u32::from(map.0) + 1);
    }

    /// Like [`Entities::depart`](crate::Entities::depart), for a row that is to stand at `position`
    /// in another world.
    pub fn set_out(
        &mut self,
        row: usize,
        (to, position): (Instance, [i32; 3]),
        components: &mut Vec<u8>,
    ) -> Traveller {
        let (component, body) = (self.game.trail, self.entities.motion().body(row));
        let mut trail = self.entities.column(component)[row];
        if self.instance.copy == 0 && to != self.instance {
            (trail.haven, trail.haven_map) = (body.position, u32::from(self.instance.map.0) + 1);
        }
        trail.cell = [0, 1].map(|axis| position[axis] >> self.land.terrain().cell_shift());
        self.entities.set(row, component, trail);
        let mut standing = Body::new(position, [0; 3], Mode::GROUNDED, body.speed);
        standing.gait = body.gait;
        self.entities.set_body(row, &standing);
        self.entities.depart(row, components)
    }
}

/// Shows the rules each player who has stepped into another cell.
pub(crate) fn follow_steps(play: &mut Play<'_>) {
    if !play.world.level().has_warps() && !play.sheet().has_areas() {
        return;
    }
    let (trail, kind, shift) = (play.game.trail, play.game.kind, play.terrain().cell_shift());
    for row in play.world.entities.awake() {
        let entities = &mut play.world.entities;
        if entities.column(kind)[row] == Kind::PLAYER {
            let cell = entities.motion().positions().map(|column| column[row] >> shift);
            let from = std::mem::replace(&mut entities.column_mut(trail)[row].cell, cell);
            if from != cell {
                play.visit(row, |actor| actor.step_into(from, cell));
            }
        }
    }
}
