//! Takes each action to the owner of its target, exactly once.
//!
//! An action is never copied and never dropped on the way. It goes first to where its target's
//! ghost says. A shard that lacks the target passes it to the target's home, and the home to the
//! shard that it last heard of, until the action catches up or the home knows that it never will.

use throng_core::{Action, Ids};

use super::Shard;
use crate::Counter;
use crate::directory::Whereabouts;
use crate::lanes::Parcel;
use crate::zone::{LOBBY, ZoneId};

impl Shard {
    pub(super) fn dispatch_actions(&mut self, zone: ZoneId) {
        let mut actions = std::mem::take(&mut self.zones[zone].world.changes.actions);
        for action in actions.drain(..) {
            let ghosts_owner = self.zones[zone].scene.owner_of_ghost(action.target());
            self.dispatch(action, ghosts_owner);
        }
        self.zones[zone].world.changes.actions = actions;
    }

    pub(super) fn apply_actions(&mut self) {
        while self.action_room > 0
            && let Some(action) = self.monitor.actions.pop()
        {
            self.dispatch(action, None);
        }
        let mut parcels = std::mem::take(&mut self.parcels);
        for parcel in parcels.drain(..) {
            let seat = self.directory.seat(parcel.action.target());
            let Some(seat) = seat else {
                self.pass_on(parcel, None);
                continue;
            };
            // An earlier action may have despawned it.
            if seat.zone == LOBBY || self.zones[seat.zone].world.entities.row(seat.handle).is_none()
            {
                self.settle(&parcel, Counter::ActionsMissed);
                continue;
            }
            self.run_in(seat.zone, |game, zone| {
                zone.world.apply(game, seat.handle, &parcel.action)
            });
            self.settle(&parcel, Counter::ActionsApplied);
        }
        self.parcels = parcels;
    }

    pub(super) fn dispatch(&mut self, action: Action, ghosts_owner: Option<u8>) {
        self.action_room -= 1;
        // A target that has only just been spawned here is listed by the next tick.
        let is_ours = Ids::home(action.target()) == self.index;
        let is_unlisted = is_ours && self.directory.find(action.target()).is_none();
        let parcel = Parcel { action, origin: self.index };
        if is_unlisted {
            self.peers[self.index].parcels.push(parcel);
        } else {
            self.pass_on(parcel, ghosts_owner);
        }
    }

    fn pass_on(&mut self, parcel: Parcel, ghosts_owner: Option<u8>) {
        let target = parcel.action.target();
        let home =
            Some(Ids::home(target)).filter(|&home| home != self.index && home < self.peers.count());
        let next = match self.directory.find(target) {
            Some(Whereabouts::Here(_)) => Some(self.index),
            Some(Whereabouts::Away(shard)) => ghosts_owner.or(Some(shard)),
            None => ghosts_owner.or(home),
        };
        match next {
            Some(shard) => self.peers[shard].parcels.push(parcel),
            None => self.settle(&parcel, Counter::ActionsMissed),
        }
    }

    fn settle(&mut self, parcel: &Parcel, outcome: Counter) {
        self.peers[parcel.origin].settled += 1;
        self.counts[outcome] += 1;
    }
}
