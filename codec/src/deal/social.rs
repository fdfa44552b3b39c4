//! Chat, friends and ignore lists.

use crate::{List, wire_structs};

codes! {
    /// Who hears a line.
    Room {
        1 NEARBY "nearby" "those who are near",
        2 ZONE "zone" "the zone",
        3 WHISPER "whisper" "one character",
        4 PARTY "party" "the party or raid",
        5 GUILD "guild" "the guild",
        6 CHANNEL "channel" "a named channel",
    }

    /// What another character is to the player.
    Tie {
        1 FRIEND "friend" "a friend",
        2 ASKED "asked" "has been asked, and has not answered",
        3 ASKING "asking" "waits for an answer",
    }
}

wire_structs! {
    /// A request: says a line. It is not in the journal, so a repeat is said again.
    pub struct Say<'a> = 64 {
        /// To whom.
        room: Room,
        /// The name of the character or of the channel, if the room needs one.
        to: &'a str,
        /// The line.
        text: &'a str,
    }

    /// A request: joins a channel. It exists while it has members.
    pub struct JoinChannel<'a> = 65 {
        /// Its name, in any case.
        name: &'a str,
    }

    /// A request: leaves one.
    pub struct LeaveChannel<'a> = 66 {
        /// Its name, in any case.
        name: &'a str,
    }

    /// A request: asks a character to be a friend, or accepts one who has asked.
    pub struct Befriend<'a> = 67 {
        /// Its name.
        name: &'a str,
    }

    /// A request: ends a friendship, or declines or withdraws a request for one.
    pub struct Unfriend = 68 {
        /// The other.
        character: u64,
    }

    /// A request: hears nothing more from a character.
    pub struct Ignore<'a> = 69 {
        /// Its name.
        name: &'a str,
    }

    /// A request: undoes that.
    pub struct Unignore = 70 {
        /// The other.
        character: u64,
    }

    /// A request: shows the operators a line that the player has lately received.
    pub struct ReportLine<'a> = 71 {
        /// Its number.
        line: u64,
        /// What is wrong with it.
        remark: &'a str,
    }

    /// A letter: somebody has said a line. The speaker gets it too.
    pub struct Said<'a> = 192 {
        /// Its number, by which it can be reported.
        line: u64,
        /// To whom.
        room: Room,
        /// The name of the character or of the channel, or nothing.
        to: &'a str,
        /// The speaker's character.
        speaker: u64,
        /// Its name.
        name: &'a str,
        /// The line.
        text: &'a str,
    }

    /// A letter: an operator speaks to everyone.
    pub struct Announcement<'a> = 193 {
        /// The message.
        text: &'a str,
    }

    /// A letter: the channels that the character is in.
    pub struct Channels<'a> = 194 {
        /// Their names, in lower case.
        names: List<'a, &'a str>,
    }

    /// A friend, or somebody who may become one.
    pub struct Friend<'a> {
        /// The character.
        character: u64,
        /// Its name.
        name: &'a str,
        /// How things stand.
        tie: Tie,
        /// It is a friend, and is playing.
        is_online: bool,
    }

    /// A letter: all of those.
    pub struct Friends<'a> = 195 {
        /// Oldest character first.
        friends: List<'a, Friend<'a>>,
    }

    /// A letter: a friend has come or gone.
    pub struct FriendSeen<'a> = 196 {
        /// The friend, as it is now.
        friend: Friend<'a>,
    }

    /// Somebody whom the player ignores.
    pub struct Outcast<'a> {
        /// The character.
        character: u64,
        /// Its name.
        name: &'a str,
    }

    /// A letter: all of those.
    pub struct Ignored<'a> = 197 {
        /// Oldest character first.
        outcasts: List<'a, Outcast<'a>>,
    }

    /// A letter: an operator has muted the account, or has lifted that.
    pub struct Muted<'a> = 198 {
        /// When it ends, in seconds since 1970, or zero if it has been lifted.
        until_s: u64,
        /// Why.
        reason: &'a str,
    }
}
