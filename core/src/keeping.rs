//! What a character takes from one stay in the world to the next.

use arrayvec::ArrayVec;
use bytemuck::Pod;

use crate::limits::MAX_COMPONENTS;
use crate::realm::{Kept, State};
use crate::{Component, Destination, Field, Game, Instance, World};

type Restore = Box<dyn Fn(&mut World, usize, Option<Kept<'_>>) + Send + Sync>;

/// A component that is saved.
pub(crate) struct Keeper {
    field: Field,
    version: u16,
    restore: Restore,
}

impl Game {
    /// Saves a component of every character, under its name and `version`. Give it a higher
    /// version whenever its layout changes.
    ///
    /// `make` gives the value for a character who has none of this version, from the one of the
    /// highest earlier version if there is any. Values of other versions stay in the database.
    pub fn keep<T: Pod + Send + Sync>(
        &mut self,
        component: Component<T>,
        version: u16,
        make: impl Fn(Option<Kept<'_>>) -> T + Send + Sync + 'static,
    ) {
        let restore = move |world: &mut World, row, kept: Option<Kept<'_>>| {
            let current = kept.filter(|kept| kept.version == version);
            let value = current.and_then(|kept| bytemuck::try_pod_read_unaligned(kept.bytes).ok());
            world.entities.set(row, component, value.unwrap_or_else(|| make(kept)));
        };
        let field = self.components.field(component).clone();
        self.keepers.retain(|keeper| keeper.field.number != field.number);
        self.keepers.push(Keeper { field, version, restore: Box::new(restore) });
    }
}

impl World {
    /// Passes what is saved of a row to `save`. Only shared instances outlast a restart, so one
    /// that is in any other is saved at its [haven](Self::haven).
    pub fn with_state<T>(&self, row: usize, save: impl FnOnce(State<'_>) -> T) -> T {
        let kept = self.game.keepers.iter().map(|Keeper { field, version, .. }| {
            Kept::new(&field.name, *version, self.entities.field(row, field))
        });
        let kept: ArrayVec<_, MAX_COMPONENTS> = kept.collect();
        let (map, position) = if self.instance.copy == 0 {
            (self.instance.map, Some(self.entities.motion().body(row).position))
        } else {
            let Destination { instance, position, height } = self.haven(row);
            (instance.map, position.zip(height).map(|([x, y], z)| [x, y, z]))
        };
        save(State::new(self.game.level(map).name(), position, kept[..].into()))
    }

    /// Gives a row the components of a saved state, and says whether the game's code could. `game`
    /// is as for [`step`](Self::step).
    #[must_use]
    pub fn restore(&mut self, game: &Game, row: usize, state: &State<'_>) -> bool {
        game.keepers.iter().all(|Keeper { field, version, restore }| {
            let known =
                state.kept.iter().filter(|it| it.name == field.name && it.version <= *version);
            let newest = known.max_by_key(|kept| kept.version);
            self.contain(|world| restore(world, row, newest))
        })
    }
}

impl State<'_> {
    /// Where it was saved, unless the game has no such map.
    pub fn destination(&self, game: &Game) -> Option<Destination> {
        let instance = Instance::shared(game.map_named(self.map)?);
        let (position, height) = self.position.map(|[x, y, z]| ([x, y], z)).unzip();
        Some(Destination::new(instance, position, height))
    }
}
