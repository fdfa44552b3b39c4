//! Chat, friends and ignore lists.

use throng_codec::{Message, Wire};

use super::{
    Asked, Befriend, FriendSeen, Friends, Ignore, JoinChannel, LeaveChannel, Letter, ReportLine,
    Room, Say, Unfriend, Unignore,
};
use crate::Session;

impl Session {
    /// Says a line to those nearby. It reaches them, and the speaker, as a [`Said`](super::Said).
    ///
    /// No line is repeated after a resume. One that has been sent and has no outcome when the
    /// connection ends gets [`Refusal::UNCONFIRMED`](crate::Refusal::UNCONFIRMED).
    pub fn say(&mut self, text: &str) -> Asked {
        self.request(None, &Say::new(Room::NEARBY, "", text))
    }

    /// Says it to all who are in the same zone of the same instance.
    pub fn say_to_zone(&mut self, text: &str) -> Asked {
        self.request(None, &Say::new(Room::ZONE, "", text))
    }

    /// Says it to the party or raid.
    pub fn say_to_party(&mut self, text: &str) -> Asked {
        self.request(None, &Say::new(Room::PARTY, "", text))
    }

    /// Says it to the guild.
    pub fn say_to_guild(&mut self, text: &str) -> Asked {
        self.request(None, &Say::new(Room::GUILD, "", text))
    }

    /// Says it to a channel, once joining that has had its outcome.
    pub fn say_to_channel(&mut self, channel: &str, text: &str) -> Asked {
        self.request(None, &Say::new(Room::CHANNEL, channel, text))
    }

    /// Says it to one character who is online.
    pub fn whisper(&mut self, name: &str, text: &str) -> Asked {
        self.request(None, &Say::new(Room::WHISPER, name, text))
    }

    /// Joins a channel until it is left. [`Channels`](super::Channels) lists them.
    pub fn join_channel(&mut self, name: &str) -> Asked {
        self.request(None, &JoinChannel::new(name))
    }

    /// Leaves one.
    pub fn leave_channel(&mut self, name: &str) -> Asked {
        self.request(None, &LeaveChannel::new(name))
    }

    /// Asks a character to be a friend, or accepts one who has asked. The
    /// [latest](Self::latest) [`Friends`] lists them, and follows each [`FriendSeen`].
    pub fn befriend(&mut self, name: &str) -> Asked {
        self.request(None, &Befriend::new(name))
    }

    /// Ends a friendship, or declines or withdraws a request for one.
    pub fn unfriend(&mut self, character: u64) -> Asked {
        self.request(None, &Unfriend::new(character))
    }

    /// Hears nothing more from a character, and ends any friendship with it.
    /// [`Ignored`](super::Ignored) lists them.
    pub fn ignore(&mut self, name: &str) -> Asked {
        self.request(None, &Ignore::new(name))
    }

    /// Hears it again.
    pub fn unignore(&mut self, character: u64) -> Asked {
        self.request(None, &Unignore::new(character))
    }

    /// Shows the operators one of the last lines that the player has received, by its number.
    pub fn report_line(&mut self, line: u64, remark: &str) -> Asked {
        self.request(None, &ReportLine::new(line, remark))
    }
}

impl Letter {
    /// Brings a list of friends up to date.
    pub(crate) fn follow(&mut self, FriendSeen { friend, .. }: FriendSeen<'_>) {
        let Some(Friends { friends, .. }) = self.get() else { return };
        let friends =
            friends.iter().map(|it| if it.character == friend.character { friend } else { it });
        let friends: Vec<_> = friends.collect();
        *self = Self { tag: Friends::TAG, body: Friends::new(friends[..].into()).to_bytes() };
    }
}
