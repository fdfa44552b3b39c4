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
        let field = self.components.field(component).clone();
        let is_sparse = field.is_sparse;
        let restore = move |world: &mut World, row, kept: Option<Kept<'_>>| {
            let value = match kept.filter(|kept| kept.version == version) {
                // The panic turns the character away. A fresh value would be saved over this one.
                Some(Kept { name, bytes, .. }) => read(bytes, is_sparse).unwrap_or_else(|| {
                    panic!("the saved {name} has another size; give a new layout a new version")
                }),
                None => make(kept),
            };
            // Zero takes no memory.
            if bytemuck::bytes_of(&value) != bytemuck::bytes_of(world.entities.get(row, component))
            {
                world.entities.set(row, component, value);
            }
        };
        self.keepers.retain(|keeper| keeper.field.number != field.number);
        self.keepers.push(Keeper { field, version, restore: Box::new(restore) });
    }
}

/// A sparse value is saved without the zeros at its end, so its arrays can grow in the same version.
pub(crate) fn trimmed(bytes: &[u8]) -> &[u8] {
    let zeros = 8 * bytes.rchunks_exact(8).take_while(|word| **word == [0; 8]).count();
    &bytes[..bytes.len() - zeros]
}

pub(crate) fn read<T: Pod>(bytes: &[u8], is_sparse: bool) -> Option<T> {
    let mut value = T::zeroed();
    bytemuck::bytes_of_mut(&mut value).get_mut(..bytes.len())?.copy_from_slice(bytes);
    (is_sparse || bytes.len() == size_of::<T>()).then_some(value)
}

impl World {
    /// Passes what is saved of a row to `save`. Only shared instances outlast a restart, so one
    /// that is in any other is saved at its [haven](Self::haven).
    pub fn with_state<T>(&self, row: usize, save: impl FnOnce(State<'_>) -> T) -> T {
        let kept = self.game.keepers.iter().map(|Keeper { field, version, .. }| {
            let bytes = self.entities.field(row, field);
            Kept::new(&field.name, *version, if field.is_sparse { trimmed(bytes) } else { bytes })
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
    /// is this world's own.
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
