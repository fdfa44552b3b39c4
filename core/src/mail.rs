//! A game's own messages, on their way between its rules and its players.

use throng_codec::{Channel, Envelope, Envelopes, Message, Writer};

use crate::Handle;
use crate::limits::{MAX_MAIL_BYTES, MAX_MAIL_MESSAGES};

/// Encoded messages, each with the player that it is from or for. Its memory never grows.
#[derive(Debug, Default)]
pub struct Mail {
    /// Each with the offset at which it ends.
    letters: Vec<(Handle, Channel, usize)>,
    bytes: Box<[u8]>,
}

impl Mail {
    pub(crate) fn new() -> Self {
        Self {
            letters: Vec::with_capacity(MAX_MAIL_MESSAGES),
            bytes: vec![0; MAX_MAIL_BYTES].into(),
        }
    }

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
        encode: impl FnOnce(&mut Writer<'_>),
    ) -> bool {
        let start = self.letters.last().map_or(0, |&(.., end)| end);
        let mut writer = Writer::new(&mut self.bytes[start..]);
        let fits = self.letters.len() < MAX_MAIL_MESSAGES && writer.attempt(encode);
        if fits {
            self.letters.push((player, channel, start + writer.written()));
        }
        fits
    }
}
