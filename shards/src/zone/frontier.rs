//! A region's borders, and how it agrees on them with the other shards.
//!
//! Each shard *claims* the area in which it needs ghosts, together with the layout that it works
//! by, and adopts any newer layout that it hears of. An entity goes to another shard only once that
//! one's claim under the same layout has stood for a few ticks. The ghosts around the entity are
//! there by then, so a moving border shows no more than a fixed one.

use throng_codec::quantise::{UNITS_PER_METRE, units};
use throng_core::MapId;

use crate::lanes::{Claim, Peers};
use crate::layout::{Layout, Region};
use crate::limits::{GHOST_MARGIN_M, HANDOFF_MARGIN_UNITS};

/// A claim takes a tick to arrive, and the first ghosts another.
pub(crate) const GHOST_TICKS: u64 = 3;

/// The terrain under them takes a few more.
const CLAIM_TICKS: u64 = GHOST_TICKS + 4;

/// A claim that reaches beyond its region does so in steps of this, so that it seldom changes.
const CLAIM_STEP_UNITS: i32 = 32 * UNITS_PER_METRE;

#[derive(Clone, Copy)]
struct Claimed {
    version: u64,
    sight: Region,
    /// From when it can be sent entities under that version.
    ready_tick: u64,
}

pub(crate) struct Frontier {
    shard: u8,
    layout: Layout,
    first_layout: Layout,
    /// How far a player needs ghosts.
    reach: i32,
    /// Each shard's, ours included.
    claims: Vec<Claimed>,
    /// Bit `n` is set until shard `n` has been sent our claim.
    untold: u64,
    /// The cuts have moved, and some entities have yet to follow.
    is_sweeping: bool,
    /// It has been sweeping since the last report.
    has_swept: bool,
    /// Bit `n` is set if shard `n` was sent ghosts in the last tick.
    pub mirrored: u64,
}

impl Frontier {
    pub fn new(shard: u8, layout: Layout, shards: usize, view_m: f32) -> Self {
        let reach = units(view_m + GHOST_MARGIN_M);
        let claim =
            |shard| Claimed { version: 0, sight: layout.region(shard).grown(reach), ready_tick: 0 };
        Self {
            shard,
            claims: (0..shards as u8).map(claim).collect(),
            first_layout: layout.clone(),
            layout,
            reach,
            untold: 0,
            is_sweeping: false,
            has_swept: false,
            mirrored: 0,
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The shard that makes the creatures around a point, wherever the cuts are by now.
    pub fn keeper(&self, point: [i32; 2]) -> u8 {
        self.first_layout.owner(point)
    }

    /// Where this shard needs ghosts.
    pub fn sight(&self) -> Region {
        self.claims[usize::from(self.shard)].sight
    }

    /// The other shards that need ghosts somewhere in `area`, and where they do.
    pub fn onlookers(&self, area: Region) -> impl Iterator<Item = (u8, Region)> {
        let sights = (0..).zip(self.claims.iter().map(|claim| claim.sight));
        sights.filter(move |(shard, sight)| *shard != self.shard && sight.overlaps(&area))
    }

    /// Entities stay while their anchors are in here. The margin keeps one that walks along a
    /// border from changing shards all the time, but would also keep a crowd from being divided.
    pub fn home(&self) -> Region {
        self.layout.region(self.shard).grown(if self.is_sweeping {
            0
        } else {
            HANDOFF_MARGIN_UNITS
        })
    }

    pub fn is_sweeping(&self) -> bool {
        self.is_sweeping
    }

    pub fn is_ready(&self, shard: u8, tick: u64) -> bool {
        let Claimed { version, ready_tick, .. } = self.claims[usize::from(shard)];
        version == self.layout.version() && tick >= ready_tick
    }

    pub fn adopt(&mut self, layout: &Layout) {
        if layout.version() > self.layout.version() {
            (self.layout, self.is_sweeping, self.has_swept) = (layout.clone(), true, true);
        }
    }

    pub fn hear(&mut self, shard: u8, claim: &Claim, tick: u64) {
        self.adopt(&claim.layout);
        let known = &mut self.claims[usize::from(shard)];
        if std::mem::replace(&mut known.version, claim.layout.version()) != known.version {
            known.ready_tick = tick + CLAIM_TICKS;
        }
        known.sight = claim.sight;
    }

    /// What the players of the region itself can see.
    pub fn least_sight(&self) -> Region {
        self.layout.region(self.shard).grown(self.reach + self.layout.blur_units())
    }

    /// Makes `sight` hold what a player sees who should have left and could not.
    pub fn include(&self, sight: &mut Region, position: [i32; 2]) {
        sight.stretch(position, self.reach - 2 * HANDOFF_MARGIN_UNITS, CLAIM_STEP_UNITS);
    }

    /// Ends a tick's hand-offs, and tells whoever does not know yet what this shard needs. Says whether
    /// the claim is the first under a new layout.
    pub fn claim(
        &mut self,
        map: MapId,
        sight: Region,
        any_left_behind: bool,
        peers: &mut Peers,
    ) -> bool {
        self.is_sweeping &= any_left_behind;
        let (own, version) = (&mut self.claims[usize::from(self.shard)], self.layout.version());
        let is_first = own.version != version;
        if (own.version, own.sight) != (version, sight) {
            (own.version, own.sight) = (version, sight);
            self.untold = u64::MAX >> (u64::BITS - u32::from(peers.count())) & !(1 << self.shard);
        }
        let untold = self.untold;
        for shard in (0..peers.count()).filter(|shard| untold >> shard & 1 != 0) {
            if let Some(batch) = peers[shard].sure.outlet.batch() {
                batch.claims.push(Claim { map, layout: self.layout.clone(), sight });
                self.untold &= !(1 << shard);
            }
        }
        is_first
    }

    /// The layout's version, unless entities have been following the cuts since the last call.
    pub fn take_settled(&mut self) -> Option<u64> {
        let has_swept = std::mem::replace(&mut self.has_swept, self.is_sweeping);
        (!has_swept).then_some(self.layout.version())
    }
}
