//! What a server that stops in good order leaves for its next run, beside the realm's saves.
//!
//! It has no keys and no holdings. Losing it loses only where creatures stood, which of them were
//! dead, and that characters were inside an instance.

use std::collections::BTreeMap;

use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;
use throng_core::realm::{Mark, State};
use throng_core::{Destination, Game, Instance, Kind, Survivor, World};

/// A run takes from its checkpoint for this long.
const LIFETIME_MS: u64 = 600_000;

/// The world as its shards have left it. Maps are named, since the next run may number them otherwise.
#[derive(Debug, Default, Archive, Serialize, Deserialize)]
pub struct Checkpoint {
    parts: Vec<Part>,
    sojourns: Vec<Sojourn>,
}

/// One shard's part of an instance.
#[derive(Debug, Archive, Serialize, Deserialize)]
struct Part {
    map: String,
    copy: u64,
    /// Whose it was, and how many shards there were.
    shard: [u8; 2],
    /// Placements, and when their marks end.
    marks: Vec<(u64, u64)>,
    /// The placement, the kind, the position and the health of each creature.
    survivors: Vec<(u64, u32, [i32; 3], u32)>,
}

/// A character that was in an instance, which its save does not say.
#[derive(Clone, Debug, Archive, Serialize, Deserialize)]
struct Sojourn {
    character: u64,
    map: String,
    copy: u64,
    position: [i32; 3],
    /// The map and the position in its last save. A save that has others is newer.
    haven: (String, Option<[i32; 3]>),
}

impl Checkpoint {
    /// Adds another shard's.
    pub fn merge(&mut self, mut other: Self) {
        self.parts.append(&mut other.parts);
        self.sojourns.append(&mut other.sojourns);
    }

    /// How many living creatures it has.
    pub fn creatures(&self) -> usize {
        self.parts.iter().map(|it| it.survivors.len()).sum()
    }

    /// How many characters it has inside instances.
    pub fn characters(&self) -> usize {
        self.sojourns.len()
    }

    pub(crate) fn add_world(
        &mut self,
        world: &World,
        marks: impl Iterator<Item = Mark>,
        shard: [u8; 2],
    ) {
        let survivors =
            world.survivors().map(|it| (it.placement, it.kind.0, it.position, it.health));
        self.parts.push(Part {
            map: world.level().name().into(),
            copy: world.instance.copy,
            shard,
            marks: marks.map(|it| (it.placement, it.until_ms)).collect(),
            survivors: survivors.collect(),
        });
    }

    /// For a character that is saved for the last time. A match does not outlast the run.
    pub(crate) fn add_character(&mut self, world: &World, row: usize) {
        let is_inside = world.instance.copy != 0 && world.status(row).team == 0;
        self.sojourns.extend(world.character(row).filter(|_| is_inside).map(|character| Sojourn {
            character,
            map: world.level().name().into(),
            copy: world.instance.copy,
            position: world.entities.motion().body(row).position,
            haven: world.with_state(row, |state| (state.map.into(), state.position)),
        }));
    }
}

/// What is left of one instance.
#[derive(Default)]
pub(crate) struct Remains {
    pub marks: Vec<Mark>,
    pub survivors: FxHashMap<u64, Survivor>,
}

/// What one shard has not yet used of a checkpoint. Each thing is used once.
#[derive(Default)]
pub(crate) struct Heritage {
    instances: BTreeMap<Instance, Remains>,
    sojourns: FxHashMap<u64, Sojourn>,
    pub until_ms: u64,
}

impl Heritage {
    pub fn new(checkpoint: &Checkpoint, game: &Game, [shard, shards]: [u8; 2]) -> Self {
        let mut instances = BTreeMap::<_, Remains>::new();
        for part in &checkpoint.parts {
            let Some(map) = game.map_named(&part.map) else { continue };
            let instance = Instance::new(map, part.copy);
            let remains = instances.entry(instance).or_default();
            // Only a mark's keeper hears of its end. Another shard would pass it on to the next run.
            let is_foreign = part.shard[1] == shards && part.shard[0] != shard;
            if !(is_foreign && game.is_seamless(instance)) {
                remains
                    .marks
                    .extend(part.marks.iter().map(|&(key, until_ms)| Mark::new(key, until_ms)));
            }
            remains.survivors.extend(
                part.survivors.iter().map(|&(key, kind, at, health)| {
                    (key, Survivor::new(key, Kind(kind), at, health))
                }),
            );
        }
        let sojourns = checkpoint.sojourns.iter().map(|it| (it.character, it.clone())).collect();
        Self { instances, sojourns, until_ms: game.tuning().time_ms(0) + LIFETIME_MS }
    }

    #[inline]
    pub fn take_remains(&mut self, instance: Instance, now_ms: u64) -> Option<Remains> {
        (now_ms < self.until_ms).then(|| self.instances.remove(&instance))?
    }

    /// Where a character goes on, unless it has been saved since.
    pub fn take_sojourn(
        &mut self,
        game: &Game,
        (character, saved): (u64, &State<'_>),
        now_ms: u64,
    ) -> Option<Destination> {
        let Sojourn { map, copy, position: [x, y, z], haven, .. } =
            self.sojourns.remove(&character)?;
        let instance = Instance::new(game.map_named(&map)?, copy);
        let holds = now_ms < self.until_ms && (saved.map, saved.position) == (&haven.0, haven.1);
        holds.then_some(Destination::new(instance, Some([x, y]), Some(z)))
    }
}
