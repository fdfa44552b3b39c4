//! Takes each parcel to the owner of its target, exactly once.
//!
//! A parcel is never copied and never dropped on the way. It goes first to where its target's
//! ghost says. A shard that lacks the target passes it to the target's home, and the home to the
//! shard that it last heard of, until the parcel catches up or the home knows that it never will.

use throng_codec::{EntityId, Envelope};
use throng_core::hosting::Host;
use throng_core::{Action, Ids, Marshal};

use super::Shard;
use crate::Counter;
use crate::directory::Whereabouts;
use crate::lanes::{Content, Errand, Parcel};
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

    pub(super) fn open_parcels(&mut self) {
        while self.action_room > 0
            && let Some(action) = self.monitor.actions.pop()
        {
            self.dispatch(action, None);
        }
        while self.action_room > 0
            && let Some((asker, target)) = self.name_requests.pop()
        {
            self.send_errand(target, Errand::AskName(asker));
        }
        let mut parcels = std::mem::take(&mut self.parcels);
        parcels.drain(..).for_each(|parcel| self.open_parcel(parcel));
        self.parcels = parcels;
    }

    pub(super) fn run_marshal(&mut self) {
        self.marshal.step(&self.rulebook, self.game.tuning().time_ms(self.tick));
        while self.action_room > 0
            && let Some(action) = self.marshal.take_action()
        {
            match Marshal::summons(&action) {
                Some(summons) => self.courier.send(&summons),
                None => self.dispatch(action, None),
            }
        }
    }

    pub(super) fn tell_marshal(&mut self, message: Option<Envelope<'_>>) {
        let now_ms = self.game.tuning().time_ms(self.tick);
        message.into_iter().for_each(|it| self.marshal.apply(&self.rulebook, now_ms, it));
    }

    pub(super) fn dispatch(&mut self, action: Action, ghosts_owner: Option<u8>) {
        self.action_room -= 1;
        // A target that has only just been spawned here is listed by the next tick.
        let (target, origin) = (action.target(), self.index);
        let is_unlisted = Ids::home(target) == origin && self.directory.find(target).is_none();
        let parcel = Parcel { target, origin, content: Content::Action(action) };
        if is_unlisted {
            self.peers[origin].parcels.push(parcel);
        } else {
            self.pass_on(parcel, ghosts_owner);
        }
    }

    /// It sets out when this tick opens its parcels.
    pub(super) fn send_errand(&mut self, target: EntityId, errand: Errand) {
        self.action_room -= 1;
        self.parcels.push(Parcel { target, origin: self.index, content: Content::Errand(errand) });
    }

    fn open_parcel(&mut self, parcel: Parcel) {
        if let Content::Errand(Errand::Return(player)) = parcel.content {
            self.take_back(*player);
            return self.settle(parcel.origin);
        }
        if let Content::Action(action) = &parcel.content
            && (parcel.target, self.index) == (Marshal::ID, Ids::home(Marshal::ID))
        {
            self.tell_marshal(action.envelope());
            return self.settle(parcel.origin);
        }
        if let Content::Action(action) = &parcel.content
            && parcel.target == Host::address(self.index)
        {
            self.take_bulletin(action.envelope());
            return self.settle(parcel.origin);
        }
        let Some(seat) = self.directory.seat(parcel.target) else {
            return self.pass_on(parcel, None);
        };
        // An earlier action may have despawned it.
        if self.zones[seat.zone].world.entities.row(seat.handle).is_none() {
            return self.miss(parcel);
        }
        match parcel.content {
            Content::Action(_) if seat.zone == LOBBY => return self.miss(parcel),
            Content::Action(action) => {
                self.run_in(seat.zone, |world, context| world.apply(context, seat.handle, &action));
                self.counts[Counter::ActionsApplied] += 1;
            }
            Content::Errand(errand) => {
                if let Some((target, errand)) = self.run_errand(parcel.target, seat, errand) {
                    let content = Content::Errand(errand);
                    return self.pass_on(Parcel { target, content, ..parcel }, None);
                }
            }
        }
        self.settle(parcel.origin);
    }

    fn pass_on(&mut self, parcel: Parcel, ghosts_owner: Option<u8>) {
        let home = Some(Ids::home(parcel.target))
            .filter(|&home| home != self.index && home < self.peers.count());
        let next = match self.directory.find(parcel.target) {
            Some(Whereabouts::Here(_)) => Some(self.index),
            Some(Whereabouts::Away(shard)) => ghosts_owner.or(Some(shard)),
            None => ghosts_owner.or(home),
        };
        match next {
            Some(shard) => self.peers[shard].parcels.push(parcel),
            None => self.miss(parcel),
        }
    }

    fn miss(&mut self, parcel: Parcel) {
        match parcel.content {
            Content::Action(_) => self.counts[Counter::ActionsMissed] += 1,
            Content::Errand(Errand::Takeover { player, .. }) => {
                let content = Content::Errand(Errand::Return(player));
                return self.peers[parcel.origin].parcels.push(Parcel { content, ..parcel });
            }
            Content::Errand(_) => {}
        }
        self.settle(parcel.origin);
    }

    fn settle(&mut self, origin: u8) {
        self.peers[origin].settled += 1;
    }
}
