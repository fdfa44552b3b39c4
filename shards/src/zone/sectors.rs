//! Loads the sectors that a zone is about to use, and unloads those that it has left.
//!
//! A sector is *needed* for its terrain, near any entity or ghost. It is also *wanted*, with its
//! creatures, near a player.

use std::sync::Arc;

use throng_core::{Rulebook, Sector, World};
use throng_movement::Terrain;

use crate::limits::SECTOR_LINGER_S;
use crate::loader::Supply;

#[derive(Clone, Copy, Default)]
struct State {
    needed_until_tick: u64,
    wanted_until_tick: u64,
    is_listed: bool,
    is_ordered: bool,
    /// Its keeper has been told that it is wanted.
    is_announced: bool,
}

pub(crate) struct Sectors {
    /// For every sector of the map.
    states: Vec<State>,
    /// Those that are in use, or being given up.
    listed: Vec<[u16; 2]>,
    linger_ticks: u64,
    /// There is something to order or announce.
    has_news: bool,
    /// Some terrain that is needed has not arrived.
    pub is_waiting: bool,
    pub next_survey_tick: u64,
}

impl Sectors {
    pub fn new(terrain: &Terrain, tick_hz: u16) -> Self {
        Self {
            states: vec![State::default(); terrain.sector_count()],
            listed: Vec::new(),
            linger_ticks: SECTOR_LINGER_S * u64::from(tick_hz),
            has_news: false,
            is_waiting: false,
            next_survey_tick: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.listed.len()
    }

    /// Keeps the sectors within `reach` units of `position` for a while longer.
    #[inline]
    pub fn keep_around(&mut self, world: &World, position: [i32; 2], reach: i32, wanted: bool) {
        for sector in world.land.terrain().sectors_near(position, reach) {
            self.keep(world, sector, wanted);
        }
    }

    #[inline]
    pub fn keep(&mut self, world: &World, sector: [u16; 2], wanted: bool) {
        let Some(index) = world.land.terrain().sector_index(sector) else { return };
        let state = &mut self.states[index];
        state.needed_until_tick = world.tick + self.linger_ticks;
        if wanted {
            state.wanted_until_tick = state.needed_until_tick;
            self.has_news |= !state.is_announced;
        }
        if !std::mem::replace(&mut state.is_listed, true) {
            self.listed.push(sector);
            (self.has_news, self.is_waiting) = (true, true);
        }
    }

    pub fn receive(&mut self, world: &mut World, at: [u16; 2], sector: Arc<Sector>) {
        let index = world.land.terrain().sector_index(at).expect("it was ordered from this map");
        // An instance may have closed and opened again since the order.
        if std::mem::take(&mut self.states[index].is_ordered) {
            world.land.set_sector(at, Some(sector));
            self.has_news = true;
        }
    }

    /// Orders, announces and unloads. It looks only after a survey or if there is news. `announce`
    /// says whether it could.
    pub fn review(
        &mut self,
        world: &mut World,
        is_surveyed: bool,
        (supply, rulebook): (&mut Supply, &Arc<Rulebook>),
        mut announce: impl FnMut([u16; 2], bool) -> bool,
    ) {
        if !(std::mem::take(&mut self.has_news) || is_surveyed) {
            return;
        }
        self.is_waiting = false;
        self.listed.retain(|&at| {
            let index = world.land.terrain().sector_index(at).expect("it is on the map");
            let state = &mut self.states[index];
            let wanted = world.tick < state.wanted_until_tick;
            if wanted != state.is_announced && announce(at, wanted) {
                state.is_announced = wanted;
            }
            if world.tick >= state.needed_until_tick && !state.is_announced && !state.is_ordered {
                world.land.set_sector(at, None);
                state.is_listed = false;
            } else if world
                .land
                .sector(at)
                .is_none_or(|sector| sector.version != rulebook.version())
            {
                state.is_ordered =
                    state.is_ordered || supply.order_sector(world.instance, at, rulebook);
                self.has_news |= !state.is_ordered;
                self.is_waiting |= world.land.sector(at).is_none();
            }
            state.is_listed
        });
    }
}
