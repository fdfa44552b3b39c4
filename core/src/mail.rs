//! A game's own messages, on their way between its rules and its players.

use throng_codec::{Channel, Envelope, Envelopes, Message, Writer};

use crate::Handle;
use crate::limits::{MAX_MAIL_BYTES, MAX_MAIL_MESSAGES};

const FIRST_BYTES: usize = 4096;

/// Encoded messages, each with the player that it is from or for. It keeps its memory.
#[derive(Debug, Default)]
pub struct Mail {
    /// Each with the offset at which it ends.
    letters: Vec<(Handle, Channel, usize)>,
    bytes: Vec<u8>,
}

impl Mail {
    /// Adds a message, and says whether there was room for it in this tick.
    #[must_use]
    pub fn push<'m>(
        &mut self,
        player: Handle,
        channel: Channel,
        message: &impl Message<'m>,
    ) -> bool {
        self.push_with(player, channel, |writer| message.encode(writer))
    }

    /// Like [`push`](Self::push), for a message that has not been decoded.
    #[must_use]
    pub fn push_envelope(
        &mut self,
        player: Handle,
        channel: Channel,
        envelope: Envelope<'_>,
    ) -> bool {
        self.push_with(player, channel, |writer| {
            writer.varint(envelope.tag.into());
            writer.prefixed(envelope.body);
        })
    }

    /// The encoded messages, oldest first.
    pub fn letters(&self) -> impl Iterator<Item = (Handle, Channel, &[u8])> {
        let mut start = 0;
        self.letters.iter().map(move |&(player, channel, end)| {
            (player, channel, &self.bytes[std::mem::replace(&mut start, end)..end])
        })
    }

    /// Forgets the messages.
    pub fn clear(&mut self) {
        self.letters.clear();
    }

    pub(crate) fn envelopes(&self) -> impl Iterator<Item = (Handle, Envelope<'_>)> {
        self.letters().flat_map(|(player, _, bytes)| {
            Envelopes::new(bytes).flatten().map(move |envelope| (player, envelope))
        })
    }

    fn push_with(
        &mut self,
        player: Handle,
        channel: Channel,
        encode: impl Fn(&mut Writer<'_>),
    ) -> bool {
        let start = self.letters.last().map_or(0, |&(.., end)| end);
        while self.letters.len() < MAX_MAIL_MESSAGES {
            let mut writer = Writer::new(&mut self.bytes[start..]);
            if writer.attempt(&encode) {
                self.letters.push((player, channel, start + writer.written()));
                return true;
            } else if self.bytes.len() == MAX_MAIL_BYTES {
                break;
            }
            self.bytes.resize((4 * self.bytes.len()).clamp(FIRST_BYTES, MAX_MAIL_BYTES), 0);
        }
        false
    }
}
