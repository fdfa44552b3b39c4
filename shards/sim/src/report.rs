//! What runs that went well say.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;

/// How often things happened, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(BTreeMap<&'static str, u64>);

impl Counts {
    /// The count under `name`, or zero.
    pub fn get(&self, name: &str) -> u64 {
        self.0.get(name).copied().unwrap_or(0)
    }

    /// The names and their counts, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.0.iter().map(|(&name, &count)| (name, count))
    }

    pub(crate) fn add(&mut self, name: &'static str, count: u64) {
        *self.0.entry(name).or_default() += count;
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        other.iter().for_each(|(name, count)| self.add(name, count));
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> = self.iter().map(|(name, count)| format!("{name} {count}")).collect();
        formatter.write_str(&parts.join(", "))
    }
}

/// What happened in one run, or in the sum of several.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The runs that it covers.
    pub runs: u64,
    /// A hash over every datagram and event. That of a sum does not depend on the runs' order.
    pub trace_hash: u64,
    /// The shards; in a sum, the most that one run had.
    pub shards: usize,
    /// The virtual time that passed.
    pub virtual_s: f64,
    /// The entities that changed shard.
    pub handoffs: u64,
    /// The sum of `fault_counts`.
    pub faults: u64,
    /// How often each [`Fault`](crate::Fault) took effect. One of a link counts for each datagram
    /// that it hit.
    pub fault_counts: Counts,
    /// How often each [`Activity`](crate::Activity) took place.
    pub activity_counts: Counts,
    /// What the checkers verified and met, which shows that they had something to judge.
    pub coverage: Counts,
}

impl AddAssign for Report {
    fn add_assign(&mut self, other: Self) {
        self.runs += other.runs;
        self.trace_hash = self.trace_hash.wrapping_add(other.trace_hash);
        self.shards = self.shards.max(other.shards);
        self.virtual_s += other.virtual_s;
        self.handoffs += other.handoffs;
        self.faults += other.faults;
        self.fault_counts += other.fault_counts;
        self.activity_counts += other.activity_counts;
        self.coverage += other.coverage;
    }
}

impl Sum for Report {
    fn sum<I: Iterator<Item = Self>>(reports: I) -> Self {
        let mut total = Self::default();
        reports.for_each(|report| total += report);
        total
    }
}
