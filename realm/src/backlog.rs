//! The tasks that wait for a round, in order of arrival.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use throng_codec::limits::MAX_OPEN_REQUESTS;
use throng_core::realm::{Mark, Save};

use crate::cluster::Origin;
use crate::limits::{
    DEED_DELAY_US, SAVE_DELAY_US, WAITING_DEEDS, WAITING_REQUESTS, WAITING_SEARCHES,
};
use crate::marks::Instance;
use crate::task::Task;

enum Waiting {
    Task(Task),
    /// The newest save of that character. It keeps the oldest one's place, which is ahead of any
    /// login that must see it.
    Save(u64),
    /// Likewise the newest mark of that placement.
    Mark((Instance, u64)),
}

#[derive(Default)]
pub(crate) struct Backlog {
    queue: VecDeque<Waiting>,
    /// Each with its stay and number. These maps are only looked up.
    saves: FxHashMap<u64, ((u64, u64), Task)>,
    marks: FxHashMap<(Instance, u64), Task>,
    asked: FxHashMap<(u64, bool), usize>,
    requests: usize,
    asks: usize,
    deeds: usize,
}

impl Backlog {
    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// How long after the last round the next is due, so that what waits can share a commit.
    pub fn patience_us(&self, for_asks_us: u64) -> u64 {
        match self.queue.len() - self.saves.len() - self.marks.len() {
            0 => SAVE_DELAY_US,
            others if others == self.deeds => DEED_DELAY_US,
            others if others == self.deeds + self.asks => for_asks_us,
            _ => 0,
        }
    }

    pub fn has_room_for(&self, task: &Task) -> bool {
        let has_room = task.asker().is_none_or(|asker @ (_, is_search)| {
            let most = if is_search { WAITING_SEARCHES } else { MAX_OPEN_REQUESTS };
            self.asked.get(&asker).is_none_or(|&asked| asked < most)
        });
        match task.bare() {
            Task::Request(..) | Task::Ask(..) => {
                self.requests + self.asks < WAITING_REQUESTS && has_room
            }
            // A world node bounds what it has said and the realm has not committed.
            Task::Deed(_) | Task::Call(_) => {
                self.deeds < WAITING_DEEDS || matches!(task, Task::From(..))
            }
            _ => true,
        }
    }

    pub fn push(&mut self, task: Task) {
        self.count_for(&task).into_iter().for_each(|count| *count += 1);
        if let Some(asker) = task.asker() {
            *self.asked.entry(asker).or_default() += 1;
        }
        self.queue.push_back(Waiting::Task(task));
    }

    /// Ahead of all that waits, so that no flood costs a lease.
    pub fn push_urgent(&mut self, task: Task) {
        self.queue.push_front(Waiting::Task(task));
    }

    /// `task` is the one that stores `save`.
    pub fn push_save(&mut self, save: &Save<'_>, task: Task) {
        let age = (save.stay, save.number);
        match self.saves.entry(save.character) {
            Entry::Occupied(mut newest) if newest.get().0 < age => _ = newest.insert((age, task)),
            Entry::Occupied(_) => {}
            Entry::Vacant(place) => {
                place.insert((age, task));
                self.queue.push_back(Waiting::Save(save.character));
            }
        }
    }

    pub fn push_mark(&mut self, instance: Instance, mark: Mark, origin: Option<Origin>) {
        let key = (instance.clone(), mark.placement);
        if self.marks.insert(key.clone(), Task::Remember(instance, mark).of(origin)).is_none() {
            self.queue.push_back(Waiting::Mark(key));
        }
    }

    pub fn pop(&mut self) -> Option<Task> {
        let task = match self.queue.pop_front()? {
            Waiting::Task(task) => task,
            Waiting::Save(character) => self.saves.remove(&character)?.1,
            Waiting::Mark(key) => self.marks.remove(&key)?,
        };
        self.count_for(&task).into_iter().for_each(|count| *count -= 1);
        if let Some(Entry::Occupied(mut asked)) = task.asker().map(|it| self.asked.entry(it)) {
            *asked.get_mut() -= 1;
            if *asked.get() == 0 {
                asked.remove();
            }
        }
        Some(task)
    }

    fn count_for(&mut self, task: &Task) -> Option<&mut usize> {
        match task.bare() {
            Task::Request(..) => Some(&mut self.requests),
            Task::Ask(..) => Some(&mut self.asks),
            Task::Deed(_) | Task::Call(_) => Some(&mut self.deeds),
            _ => None,
        }
    }
}
