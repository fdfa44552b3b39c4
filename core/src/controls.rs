//! What operators have changed for the time being, beside the content.

use std::collections::BTreeSet;
use std::sync::Arc;

use throng_codec::Key;

use crate::{Instance, MapId, Rulebook};

/// What operators have changed for the time being. Like a rulebook, it is replaced as a whole.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Controls {
    /// The spells that nobody can cast.
    pub spells_off: BTreeSet<Key>,
    /// Other content that holds in some places.
    pub trial: Option<Trial>,
    /// Gives nanoseconds since any fixed time. Without it nothing is timed.
    pub stopwatch: Option<fn() -> u64>,
}

impl Controls {
    pub(crate) const NONE: &'static Self =
        &Self { spells_off: BTreeSet::new(), trial: None, stopwatch: None };

    /// The content that says what an instance is populated with.
    pub fn book_of<'a>(
        &'a self,
        instance: Instance,
        usual: &'a Arc<Rulebook>,
    ) -> &'a Arc<Rulebook> {
        self.trial_of(instance).unwrap_or(usual)
    }

    /// The content on trial, if that holds in all of an instance.
    pub fn trial_of(&self, instance: Instance) -> Option<&Arc<Rulebook>> {
        self.trial.as_ref().filter(|it| it.covers(instance, Key::NONE)).map(|it| &it.rulebook)
    }
}

/// Content that the rules follow for the entities in some places, before it holds everywhere.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// It must have the game's terrain.
    pub rulebook: Arc<Rulebook>,
    /// Where it holds.
    pub grounds: Vec<Ground>,
}

impl Trial {
    /// Takes the fields in order.
    pub fn new(rulebook: Arc<Rulebook>, grounds: Vec<Ground>) -> Self {
        Self { rulebook, grounds }
    }

    /// Whether it holds in that zone of an instance.
    pub fn covers(&self, instance: Instance, zone: Key) -> bool {
        self.grounds.iter().any(|it| it.covers(instance, zone))
    }
}

/// A part of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ground {
    /// Every instance of a map.
    Map(MapId),
    /// One instance.
    Instance(Instance),
    /// One of the content's zones, in every instance of its map.
    Zone(Key),
}

impl Ground {
    /// Whether that zone of an instance is a part of it.
    pub fn covers(self, instance: Instance, zone: Key) -> bool {
        match self {
            Self::Map(map) => map == instance.map,
            Self::Instance(own) => own == instance,
            Self::Zone(own) => own == zone,
        }
    }
}
