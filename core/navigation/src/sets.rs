//! Disjoint sets of small numbers.

/// Each set is named by its lowest member.
#[derive(Debug, Default)]
pub(crate) struct Sets {
    parents: Vec<u32>,
}

impl Sets {
    pub fn clear(&mut self) {
        self.parents.clear();
    }

    /// Adds `count` sets of one member each, and returns the first.
    pub fn add(&mut self, count: u32) -> u32 {
        let first = self.parents.len() as u32;
        self.parents.extend(first..first + count);
        first
    }

    pub fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub fn unite(&mut self, one: u32, other: u32) {
        let (one, other) = (self.root(one), self.root(other));
        self.parents[one.max(other) as usize] = one.min(other);
    }
}
