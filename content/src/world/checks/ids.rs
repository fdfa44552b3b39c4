//! No two ids that can be mistaken for each other have one key.

use rustc_hash::FxHashMap;

use super::Draft;
use crate::world::key_of;
use crate::world::problem::Report;
use crate::world::shape::Shape;

pub(super) fn check(draft: &Draft, report: &mut Report) {
    // An entity, or a quest in a log, has a key without saying which of two tables that is in.
    const SHARED: [[&str; 2]; 2] = [["creatures", "objects"], ["quests", "quest_templates"]];
    SHARED.iter().for_each(|tables| check_space(draft, tables, report));
    for field in
        draft.root.fields.iter().filter(|field| !SHARED.as_flattened().contains(&field.name))
    {
        if matches!(&field.shape, Shape::Map { key, .. } if matches!(**key, Shape::Id)) {
            check_space(draft, &[field.name], report);
        }
    }
}

fn check_space(draft: &Draft, tables: &[&str], report: &mut Report) {
    let mut owners = FxHashMap::default();
    for table in tables {
        for (id, key) in draft.table(table).entries() {
            if key_of(id) == 0 {
                key.blame(report, "has an id whose hash is 0, which stands for none", "rename it");
            } else if let Some(first) = owners.insert(key_of(id), key.path.clone()) {
                let predicate = format!("has an id with the same hash as {first}");
                key.blame(report, predicate, "rename the one that is newer");
            }
        }
    }
}
