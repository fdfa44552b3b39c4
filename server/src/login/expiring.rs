//! A bounded table of things that are good once, and for a while.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

/// Random, or a MAC.
pub(super) type Id = [u8; 32];

pub(super) struct Expiring<T> {
    entries: HashMap<Id, (Instant, T)>,
    by_expiry: BTreeSet<(Instant, Id)>,
    lifetime: Duration,
    capacity: usize,
}

impl<T> Expiring<T> {
    pub fn new(lifetime: Duration, capacity: usize) -> Self {
        Self { entries: HashMap::new(), by_expiry: BTreeSet::new(), lifetime, capacity }
    }

    pub fn has_room(&mut self, now: Instant) -> bool {
        while self.by_expiry.first().is_some_and(|&(expiry, _)| expiry <= now) {
            self.drop_oldest();
        }
        self.entries.len() < self.capacity
    }

    pub fn contains(&self, id: &Id) -> bool {
        self.entries.contains_key(id)
    }

    /// Without [room](Self::has_room), the oldest entry goes.
    pub fn insert(&mut self, now: Instant, id: Id, value: T) {
        if !self.has_room(now) {
            self.drop_oldest();
        }
        self.entries.insert(id, (now + self.lifetime, value));
        self.by_expiry.insert((now + self.lifetime, id));
    }

    pub fn take(&mut self, now: Instant, id: &Id) -> Option<T> {
        let (expiry, value) = self.entries.remove(id)?;
        self.by_expiry.remove(&(expiry, *id));
        (now < expiry).then_some(value)
    }

    fn drop_oldest(&mut self) {
        if let Some((_, id)) = self.by_expiry.pop_first() {
            self.entries.remove(&id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_taken_once_in_time_unless_newer_ones_have_pushed_it_out() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let mut table = Expiring::new(Duration::from_secs(60), 3);
        (0..4).for_each(|index| table.insert(at(index.into()), [index; 32], index));
        assert!(!table.has_room(at(4)));
        assert_eq!(table.take(at(4), &[0; 32]), None);
        assert_eq!(table.take(at(60), &[1; 32]), Some(1));
        assert_eq!(table.take(at(60), &[1; 32]), None);
        assert_eq!(table.take(at(62), &[2; 32]), None);
        assert!(table.has_room(at(63)) && table.entries.is_empty() && table.by_expiry.is_empty());
    }
}
