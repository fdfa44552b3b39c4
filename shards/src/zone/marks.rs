//! Which of a keeper's creatures are dead, and which of its objects open or spent. That outlasts the entities.

use rustc_hash::FxHashMap;
use throng_core::Placement;
use throng_core::realm::Mark;

#[derive(Clone, Copy, Default, PartialEq)]
enum Recall {
    #[default]
    Unasked,
    Asked,
    Answered,
}

/// There is at most one for each placement.
#[derive(Default)]
pub(crate) struct Marks {
    until_ms: FxHashMap<u64, u64>,
    recall: Recall,
}

impl Marks {
    pub fn set(&mut self, mark: Mark) {
        self.until_ms.insert(mark.placement, mark.until_ms);
    }

    pub fn iter(&self) -> impl Iterator<Item = Mark> {
        self.until_ms.iter().map(|(&placement, &until_ms)| Mark::new(placement, until_ms))
    }

    /// Says whether the realm is to be asked now.
    pub fn begin_recall(&mut self) -> bool {
        let is_due = self.recall == Recall::Unasked;
        self.recall = if is_due { Recall::Asked } else { self.recall };
        is_due
    }

    pub fn doubt(&mut self) {
        self.recall = Recall::Unasked;
    }

    pub fn end_recall(&mut self, marks: &[Mark]) {
        for mark in marks {
            let until_ms = self.until_ms.entry(mark.placement).or_default();
            *until_ms = mark.until_ms.max(*until_ms);
        }
        self.recall = Recall::Answered;
    }

    /// The end of a placement's mark, or zero, once that is known.
    pub fn until_ms(&self, placement: &Placement) -> Option<u64> {
        let is_known = !placement.is_persistent || self.recall == Recall::Answered;
        is_known.then(|| self.until_ms.get(&placement.key).copied().unwrap_or(0))
    }

    /// Forgets those that have ended, and returns when the next one does.
    pub fn expire(&mut self, now_ms: u64) -> u64 {
        self.until_ms.retain(|_, until_ms| *until_ms > now_ms);
        self.until_ms.values().copied().min().unwrap_or(Mark::NEVER)
    }
}
