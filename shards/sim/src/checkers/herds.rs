//! A sector's creatures are never there twice, and all of them are there when a player is near.

use std::collections::{BTreeMap, BTreeSet};

use throng_codec::EntityId;
use throng_codec::quantise::units;
use throng_core::{Instance, Kind, MapId};

use super::{Checker, Verdict, require};
use crate::Report;
use crate::observation::{Note, Observation};
use crate::stage::Stage;

type Home = (Instance, [u16; 2]);

/// How many placements a sector has.
#[derive(Clone, Copy)]
struct Size {
    /// In all editions together. A reload's newcomers need not wait for those that it drops.
    most: usize,
    /// In the last edition.
    at_rest: usize,
}

#[derive(Default)]
pub(super) struct Herds {
    homes: BTreeMap<EntityId, Home>,
    alive: BTreeMap<Home, usize>,
    sizes: BTreeMap<(MapId, [u16; 2]), Size>,
    spawned: u64,
}

impl Checker for Herds {
    fn name(&self) -> &'static str {
        "herds"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(&Note::Spawned(id, Some(home @ (instance, sector)))) => {
                self.homes.insert(id, home);
                self.spawned += 1;
                let size = || size(stage, instance.map, sector);
                let size = self.sizes.entry((instance.map, sector)).or_insert_with(size).most;
                let alive = *self.alive.entry(home).and_modify(|it| *it += 1).or_insert(1);
                require!(alive <= size, "{home:?} has {alive} creatures, of {size}");
            }
            Observation::Note(Note::Despawned(id)) => {
                if let Some(alive) = self.homes.remove(id).and_then(|it| self.alive.get_mut(&it)) {
                    *alive -= 1;
                }
            }
            // Those of its creatures that had left it are still being sent away.
            Observation::Note(&Note::Closed(instance)) => {
                self.homes.retain(|_, home| home.0 != instance);
                self.alive.retain(|home, _| home.0 != instance);
            }
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        let sightings = stage.server.workers.iter().flat_map(|worker| worker.sightings());
        let mut seen: Vec<Home> = Vec::new();
        for player in sightings.filter(|sighting| sighting.kind == Kind::PLAYER) {
            let ([x, y, _], outline) =
                (player.body.position, stage.server.game.level(player.instance.map).outline());
            let sectors = outline.sectors_near([x, y], units(stage.scenario.settings.view_m));
            seen.extend(sectors.map(|sector| (player.instance, sector)));
        }
        seen.sort_unstable();
        seen.dedup();
        for home @ (Instance { map, .. }, sector) in seen {
            let size = self
                .sizes
                .get(&(map, sector))
                .copied()
                .unwrap_or_else(|| size(stage, map, sector))
                .at_rest;
            let alive = self.alive.get(&home).copied().unwrap_or(0);
            require!(alive == size, "{home:?} is in view and has {alive} creatures, of {size}");
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage.add("creatures_loaded", self.spawned);
    }
}

fn size(stage: &Stage, map: MapId, sector: [u16; 2]) -> Size {
    let (mut keys, mut at_rest) = (BTreeSet::new(), 0);
    for rulebook in &stage.server.rulebooks {
        let sector = stage.server.game.level(map).load(sector, rulebook);
        keys.extend(sector.placements.iter().map(|placement| placement.key));
        at_rest = sector.placements.len();
    }
    Size { most: keys.len(), at_rest }
}
