//! Keeps terrain and creatures loaded around whoever needs them.

use throng_codec::quantise::units;
use throng_core::{Context, Kind};
use throng_movement::limits::SECTOR_CELLS;

use super::Shard;
use crate::lanes::Notice;
use crate::limits::LOADING_MARGIN_M;
use crate::loader::Delivery;
use crate::zone::{Outlook, Seat, Zone, ZoneId};

/// Nothing walks as far as the margin between two surveys.
const SURVEYS_PER_S: u64 = 2;

impl Shard {
    pub(super) fn take_deliveries(&mut self) {
        self.supply.silent_ticks += u64::from(self.awaits_loader());
        while let Some(delivery) = self.supply.take() {
            match delivery {
                Delivery::Place(journey, place) => self.journeys.set_place(journey, place),
                Delivery::Sector(instance, at, sector) => {
                    if let Some(id) = self.zones.find(instance) {
                        let Zone { sectors, world, .. } = &mut self.zones[id];
                        sectors.receive(world, at, sector);
                    }
                }
            }
        }
    }

    pub(super) fn stream_sectors(&mut self) {
        for index in 0..self.zones.awake().len() {
            let id = self.zones.awake()[index];
            let is_due = self.tick >= self.zones[id].sectors.next_survey_tick;
            if is_due {
                self.survey(id);
            }
            self.wake_for_new_borders(id);
            self.claim_remains(id);
            self.recall_marks(id);
            let Zone { world, scene, sectors, herds, watch, is_ending, .. } = &mut self.zones[id];
            if !*is_ending {
                world.changes.action_room = self.action_room;
                let Self { game, rulebook, navigator, modules, directory, .. } = self;
                let lookout = Outlook { watch, directory };
                let mut context = Context::new(game, rulebook, scene, navigator, modules, &lookout);
                context.controls = &self.controls;
                herds.tend(world, &mut context, sectors, directory, self.settings.view_m);
                self.dispatch_actions(id);
            }
            self.review(id, is_due);
        }
    }

    /// For an entity that has just arrived, which cannot wait for the next survey.
    pub(super) fn keep_terrain_around(&mut self, seat: Seat, is_player: bool) {
        let reach = self.loading_reach(is_player);
        let Zone { world, sectors, .. } = &mut self.zones[seat.zone];
        let row = world.entities.row(seat.handle).expect("it has just arrived");
        let position = world.entities.motion().positions().map(|column| column[row]);
        sectors.keep_around(world, position, reach, is_player);
    }

    /// For a player who has come out of nowhere, so that what is around it wakes.
    pub(super) fn survey_soon(&mut self, id: ZoneId) {
        let (interval, next_tick) =
            (self.tick_hz() / SURVEYS_PER_S, &mut self.zones[id].sectors.next_survey_tick);
        // So that a rush of logins does not have one in every tick.
        *next_tick = (*next_tick)
            .min((self.tick + interval / 4).next_multiple_of(interval / 4) - interval / 4);
    }

    /// Ghosts count too, so that the terrain is there when a border brings them here.
    fn survey(&mut self, id: ZoneId) {
        let reaches = [false, true].map(|is_player| self.loading_reach(is_player));
        let next_tick = self.tick + self.tick_hz() / SURVEYS_PER_S;
        self.keep_watch(id);
        let Zone { world, sectors, scene, .. } = &mut self.zones[id];
        sectors.next_survey_tick = next_tick;
        let [xs, ys] = world.entities.motion().positions();
        for row in world.entities.awake() {
            let is_player = world.entities.column(self.game.kind)[row] == Kind::PLAYER;
            sectors.keep_around(
                world,
                [xs[row], ys[row]],
                reaches[usize::from(is_player)],
                is_player,
            );
        }
        scene.ghost_positions().for_each(|at| sectors.keep_around(world, at, reaches[0], false));
    }

    fn review(&mut self, id: ZoneId, is_surveyed: bool) {
        let Zone { world, sectors, frontier, .. } = &mut self.zones[id];
        let (instance, outline) = (world.instance, self.game.level(world.instance.map).outline());
        let rulebook = self.controls.book_of(instance, &self.rulebook);
        sectors.review(world, is_surveyed, (&mut self.supply, rulebook), |sector, wanted| {
            let middle =
                sector.map(|at| (usize::from(at) * SECTOR_CELLS + SECTOR_CELLS / 2) as i32);
            let keeper =
                frontier.as_ref().map_or(self.index, |it| it.keeper(outline.centre_of(middle)));
            let can_tell = self.peers.keeps_up(keeper);
            if can_tell {
                self.peers.tell(keeper, Notice::Wanted { instance, sector, wanted });
            }
            can_tell
        });
    }

    fn loading_reach(&self, is_player: bool) -> i32 {
        units(if is_player { self.settings.view_m + LOADING_MARGIN_M } else { LOADING_MARGIN_M })
    }
}
