//! Points at a key, whether or not the files have it.

use crate::world::node::Node;
use crate::world::problem::{Report, Spot};
use crate::world::suggest;

#[derive(Clone)]
pub(super) struct Key<'a> {
    pub path: String,
    node: Option<&'a Node>,
    /// Where it stands, or else where the nearest table around it does.
    spot: Option<Spot>,
}

impl<'a> Key<'a> {
    pub fn top(name: &str, node: Option<&'a Node>) -> Self {
        Self { path: name.to_owned(), node, spot: node.map(|node| node.spot) }
    }

    pub fn get(&self, name: &str) -> Self {
        let path = format!("{}.{}", self.path, suggest::key(name));
        self.inner(path, self.node.and_then(|node| node.get(name)))
    }

    pub fn item(&self, index: usize) -> Self {
        let path = format!("{}[{index}]", self.path);
        self.inner(path, self.node.and_then(|node| node.items().get(index)))
    }

    fn inner(&self, path: String, node: Option<&'a Node>) -> Self {
        Self { path, node, spot: node.map(|node| node.spot).or(self.spot) }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Self)> {
        self.node.into_iter().flat_map(Node::entries).map(|(name, _)| (name, self.get(name)))
    }

    /// Whether the files give this key of it, rightly or wrongly.
    pub fn has(&self, name: &str) -> bool {
        self.node.is_some_and(|node| node.get(name).is_some())
    }

    pub fn is_given(&self) -> bool {
        self.node.is_some()
    }

    pub fn is_sound(&self) -> bool {
        self.node.is_none_or(|node| !node.damaged)
    }

    /// Whether the rules hold what the files meant by these keys of it.
    pub fn trusts(&self, names: &[&str]) -> bool {
        names.iter().filter_map(|name| self.node?.get(name)).all(|node| !node.damaged)
    }

    /// `predicate` follows the path in the problem's cause.
    pub fn blame(&self, report: &mut Report, predicate: impl AsRef<str>, cure: impl Into<String>) {
        let cause = format!("{} {}", self.path, predicate.as_ref());
        match self.spot {
            Some(spot) => report.at(spot, cause, cure),
            None => report.in_file(".", cause, cure),
        }
    }

    pub fn demand_one_of(&self, report: &mut Report, names: &[&str]) {
        let given = names.iter().filter(|name| self.has(name)).count();
        if given != 1 {
            let cure = if given == 0 { "add one" } else { "keep one" };
            let names = suggest::listed(names.iter().copied());
            self.blame(report, format!("needs exactly one of {names}"), cure);
        }
    }

    /// Refuses those of these keys that the files give. `when` says in what case they do nothing.
    pub fn forbid(&self, report: &mut Report, names: &[&str], when: &str, cure: &str) {
        for name in names.iter().filter(|name| self.has(name) && self.trusts(&[name])) {
            self.get(name).blame(report, format!("has no effect {when}"), cure);
        }
    }
}
