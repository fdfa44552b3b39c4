//! The entities of one world, as a structure of arrays.

mod column;
mod components;
mod handles;

use bytemuck::Pod;
use throng_codec::{Body, EntityId, Input};

use self::column::Column;
pub use self::components::{Audience, Component, Components, Field};
pub use self::handles::Handle;
use self::handles::Handles;
use crate::Motion;

/// Who can see whom. Each bit is a way of hiding. The game defines all but the two named here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sight {
    /// The ways in which the entity hides. An observer must see through all of them.
    pub hidden_by: u32,
    /// The ways of hiding that the entity sees through.
    pub sees_through: u32,
}

impl Sight {
    /// Conditions that hide, and that reveal, set this bit.
    pub const STEALTH: u32 = 1 << 31;
    /// Triggers hide by this one.
    pub const SECRET: u32 = 1 << 30;
}

/// An entity between two shards. Its components travel beside it, as bytes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Traveller {
    /// Its world-wide id.
    pub id: EntityId,
    body: Body,
    input: Input,
    sight: Sight,
}

/// Dense rows of entities. Removing one moves the last into its row, so keep [`Handle`]s, and
/// rows only within one pass. Methods that take a row panic if there is none.
///
/// The rows at the front are asleep: they do not move, and nobody sees them.
#[derive(Debug)]
pub struct Entities {
    handles: Handles,
    asleep: usize,
    ids: Vec<EntityId>,
    pub(crate) motion: Motion,
    inputs: Vec<Input>,
    sights: Vec<Sight>,
    revisions: Vec<u32>,
    columns: Vec<Column>,
}

impl Entities {
    /// An empty table with a column for each of `components`.
    pub(crate) fn new(components: &Components) -> Self {
        let columns = components.seen_by(Audience::Server).map(Column::new).collect();
        Self {
            handles: Handles::default(),
            asleep: 0,
            ids: Vec::new(),
            motion: Motion::default(),
            inputs: Vec::new(),
            sights: Vec::new(),
            revisions: Vec::new(),
            columns,
        }
    }

    /// Makes room for `rows` more.
    pub(crate) fn reserve(&mut self, rows: usize) {
        self.handles.reserve(rows);
        self.ids.reserve(rows);
        self.motion.reserve(rows);
        self.inputs.reserve(rows);
        self.sights.reserve(rows);
        self.revisions.reserve(rows);
        self.columns.iter_mut().for_each(|column| column.reserve(rows));
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// The rows that it has room for without growing.
    pub fn capacity(&self) -> usize {
        self.ids.capacity()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// The rows that are not asleep.
    #[inline]
    pub fn awake(&self) -> std::ops::Range<usize> {
        self.asleep..self.len()
    }

    /// The row of an entity that is still here.
    #[inline]
    pub fn row(&self, handle: Handle) -> Option<usize> {
        self.handles.row(handle)
    }

    /// Each row's handle.
    #[inline]
    pub fn handles(&self) -> &[Handle] {
        &self.handles.by_row
    }

    /// Each row's world-wide id.
    #[inline]
    pub fn ids(&self) -> &[EntityId] {
        &self.ids
    }

    /// The bodies.
    #[inline]
    pub fn motion(&self) -> &Motion {
        &self.motion
    }

    /// Each row's latest input.
    #[inline]
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// Each row's sight.
    #[inline]
    pub fn sights(&self) -> &[Sight] {
        &self.sights
    }

    /// Each row's sight.
    pub fn sights_mut(&mut self) -> &mut [Sight] {
        &mut self.sights
    }

    /// For each row, a number that changes whenever a replicated component may have.
    #[inline]
    pub fn revisions(&self) -> &[u32] {
        &self.revisions
    }

    /// Replaces a row's body.
    #[inline]
    pub fn set_body(&mut self, row: usize, body: &Body) {
        self.motion.set_body(row, body);
    }

    /// Sets the input that a row follows from now on. With `None` it is not moved at all.
    #[inline]
    pub fn steer(&mut self, row: usize, input: Option<Input>) {
        self.motion.set_intent(row, input.as_ref());
        if let Some(input) = input {
            self.inputs[row] = input;
        }
    }

    /// Each row's value of `component`.
    #[inline]
    pub fn column<T: Pod>(&self, component: Component<T>) -> &[T] {
        self.columns[usize::from(component.number)].rows(self.len())
    }

    /// Each row's value of `component`. If it is replicated, every row is checked for changes
    /// afterwards, so prefer [`set`](Self::set) for a few.
    pub fn column_mut<T: Pod>(&mut self, component: Component<T>) -> &mut [T] {
        if component.replicated {
            self.revisions.iter_mut().for_each(|revision| *revision = revision.wrapping_add(1));
        }
        self.columns[usize::from(component.number)].rows_mut(self.ids.len())
    }

    /// One row's value of `component`.
    #[inline]
    pub fn get<T: Pod>(&self, row: usize, component: Component<T>) -> &T {
        assert!(row < self.len());
        bytemuck::from_bytes(self.columns[usize::from(component.number)].row(row))
    }

    /// Sets one row's value of `component`.
    #[inline]
    pub fn set<T: Pod>(&mut self, row: usize, component: Component<T>, value: T) {
        *self.edit(row, component) = value;
    }

    #[inline]
    pub(crate) fn edit<T: Pod>(&mut self, row: usize, component: Component<T>) -> &mut T {
        self.revisions[row] = self.revisions[row].wrapping_add(component.replicated.into());
        bytemuck::from_bytes_mut(self.columns[usize::from(component.number)].row_mut(row))
    }

    /// Makes one row's value zero, which frees a sparse one.
    pub(crate) fn clear<T>(&mut self, row: usize, component: Component<T>) {
        self.columns[usize::from(component.number)].clear(row);
    }

    /// The bytes of one row's value of a component.
    #[inline]
    pub fn field(&self, row: usize, field: &Field) -> &[u8] {
        self.columns[usize::from(field.number)].row(row)
    }

    /// Adds an entity that stands still, with all components zero.
    pub(crate) fn insert(&mut self, id: EntityId, body: &Body) -> Handle {
        let row = self.len();
        self.columns.iter_mut().for_each(|column| column.open(row));
        self.motion.push(body);
        self.motion.set_intent(row, Some(&Input::default()));
        self.inputs.push(Input::default());
        self.sights.push(Sight::default());
        self.revisions.push(0);
        self.ids.push(id);
        self.handles.push()
    }

    /// Removes a row, and appends its components to `components`.
    pub fn depart(&mut self, row: usize, components: &mut Vec<u8>) -> Traveller {
        self.columns.iter().for_each(|column| column.pack(row, components));
        let (id, body) = (self.ids[row], self.motion.body(row));
        let traveller = Traveller { id, body, input: self.inputs[row], sight: self.sights[row] };
        self.remove(row);
        traveller
    }

    /// Adds an entity that [departed](Self::depart) from a table with the same components, and
    /// takes its bytes off the front of `components`.
    pub fn arrive(&mut self, traveller: &Traveller, components: &mut &[u8]) -> Handle {
        let (row, handle) = (self.len(), self.insert(traveller.id, &traveller.body));
        self.steer(row, Some(traveller.input));
        self.sights[row] = traveller.sight;
        self.columns.iter_mut().for_each(|column| column.unpack(row, components));
        handle
    }

    /// Puts a row to sleep that is awake. It changes places with the first that is.
    pub(crate) fn sleep(&mut self, row: usize) {
        self.steer(row, None);
        self.swap(row, self.asleep);
        self.asleep += 1;
    }

    /// Returns the entity's new row. Rows that were awake stay where they are.
    pub(crate) fn wake(&mut self, row: usize) -> usize {
        if row >= self.asleep {
            return row;
        }
        self.asleep -= 1;
        self.swap(row, self.asleep);
        self.steer(self.asleep, Some(self.inputs[self.asleep]));
        self.asleep
    }

    fn swap(&mut self, row: usize, other: usize) {
        self.columns.iter_mut().for_each(|column| column.swap(row, other));
        self.motion.swap(row, other);
        self.inputs.swap(row, other);
        self.sights.swap(row, other);
        self.revisions.swap(row, other);
        self.ids.swap(row, other);
        self.handles.swap([row, other]);
    }

    pub(crate) fn remove(&mut self, row: usize) {
        let (row, last) = (self.wake(row), self.len() - 1);
        self.columns.iter_mut().for_each(|column| column.swap_remove(row, last));
        self.motion.swap_remove(row);
        self.inputs.swap_remove(row);
        self.sights.swap_remove(row);
        self.revisions.swap_remove(row);
        self.ids.swap_remove(row);
        self.handles.swap_remove(row);
    }
}
