//! The tasks that wait for a round, in order of arrival.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use throng_codec::limits::MAX_OPEN_REQUESTS;
use throng_core::realm::{Mark, Save};

use crate::limits::{WAITING_REQUESTS, WAITING_SEARCHES};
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
    saves: FxHashMap<u64, ((u64, u64), Vec<u8>)>,
    marks: FxHashMap<(Instance, u64), Mark>,
    asked: FxHashMap<(u64, bool), usize>,
    limited: usize,
}

impl Backlog {
    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// Whether somebody waits for an answer.
    pub fn is_urgent(&self) -> bool {
        self.queue.len() > self.saves.len() + self.marks.len()
    }

    pub fn has_room_for(&self, task: &Task) -> bool {
        let has_room = task.asker().is_none_or(|asker @ (_, is_search)| {
            let most = if is_search { WAITING_SEARCHES } else { MAX_OPEN_REQUESTS };
            self.asked.get(&asker).is_none_or(|&asked| asked < most)
        });
        !task.is_limited() || self.limited < WAITING_REQUESTS && has_room
    }

    pub fn push(&mut self, task: Task) {
        self.limited += usize::from(task.is_limited());
        if let Some(asker) = task.asker() {
            *self.asked.entry(asker).or_default() += 1;
        }
        self.queue.push_back(Waiting::Task(task));
    }

    /// `body` is what `save` was read from.
    pub fn push_save(&mut self, save: &Save<'_>, body: &[u8]) {
        let age = (save.stay, save.number);
        let newest = self.saves.entry(save.character).or_insert_with(|| {
            self.queue.push_back(Waiting::Save(save.character));
            (age, body.into())
        });
        if newest.0 < age {
            *newest = (age, body.into());
        }
    }

    pub fn push_mark(&mut self, instance: Instance, mark: Mark) {
        let key = (instance, mark.placement);
        if self.marks.insert(key.clone(), mark).is_none() {
            self.queue.push_back(Waiting::Mark(key));
        }
    }

    pub fn pop(&mut self) -> Option<Task> {
        let task = match self.queue.pop_front()? {
            Waiting::Task(task) => task,
            Waiting::Save(character) => Task::Save(self.saves.remove(&character)?.1),
            Waiting::Mark(key) => {
                let mark = self.marks.remove(&key)?;
                Task::Remember(key.0, mark)
            }
        };
        self.limited -= usize::from(task.is_limited());
        if let Some(Entry::Occupied(mut asked)) = task.asker().map(|it| self.asked.entry(it)) {
            *asked.get_mut() -= 1;
            if *asked.get() == 0 {
                asked.remove();
            }
        }
        Some(task)
    }
}
