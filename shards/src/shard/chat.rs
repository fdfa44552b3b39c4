//! Hands out the realm's chat, a little in each tick.

use throng_codec::Channel;
use throng_core::Ids;

use super::Shard;
use crate::Counter;
use crate::directory::Whereabouts;
use crate::lanes::Post;
use crate::limits::{ACTIONS_UNDER_WAY, CHAT_BACKLOG, CHAT_PER_TICK};

impl Shard {
    /// A line costs the shard that owns its receiver, so it stops when any owner has had its share.
    pub(super) fn take_chat(&mut self) {
        self.count(Counter::ChatDropped, self.courier.take_dropped_chat());
        let mut shares = [CHAT_PER_TICK / self.settings.shards; Ids::MAX_SHARDS];
        // Half of the room for parcels is kept for fights and letters.
        while self.action_room > ACTIONS_UNDER_WAY / 2
            && let Some((character, message)) = self.courier.take_chat()
        {
            let entity = self.send_letter(character, None, Post::Chat(message));
            let owner = match entity.and_then(|entity| self.directory.find(entity)) {
                Some(Whereabouts::Away(shard)) => shard,
                _ => self.index,
            };
            let share = &mut shares[usize::from(owner)];
            *share -= 1;
            if *share == 0 {
                break;
            }
        }
    }

    pub(super) fn tell_chat(&mut self, row: usize, message: &[u8]) {
        let connection = &mut self.players.sessions[row].connection;
        if connection.closed().is_some() {
            return;
        }
        let mut sender = connection.sender(&mut self.host);
        if sender.backlog() < CHAT_BACKLOG && sender.bytes(Channel::Ordered, message).is_ok() {
            self.players.due_us[row] = 0;
            self.counts[Counter::ChatDelivered] += 1;
        } else {
            self.counts[Counter::ChatDropped] += 1;
        }
    }
}
