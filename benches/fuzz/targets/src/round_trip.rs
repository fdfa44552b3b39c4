//! Whatever the codec reads, it must write again in a form that reads the same.

use std::fmt::Debug;

use throng_codec::messages::{
    Borders, BordersRequest, Character, FieldName, Holdings, Name, NameRequest, Outcome, Ping,
    Pong, Queued, Request, TerrainChunk, TerrainRequest, Transfer, Welcome,
};
use throng_codec::play::{
    Attack, Bindings, CancelCast, CancelCondition, Cast, CastBegun, CastDone, Challenged,
    CommandPet, Conditions, ContentVersion, Denied, Died, Duel, DuelNews, Emote, Enlist,
    EnteredZone, Hit, Learn, MatchNews, Pet, ResetDungeon, Respawn, Respawned, Rewarded, Sheet,
    ShowText, Skills, Spellbook, SpendPoints, Template, TemplateRequest, UseObject,
};
use throng_codec::snapshot::Snapshot;
use throng_codec::{Envelope, Envelopes, Inputs, Message};

use crate::script::written;

/// Checks each message in `bytes`, and says whether all are well formed and Throng's own.
pub fn check(bytes: &[u8]) -> bool {
    let readable = |envelope: Envelope<'_>| {
        macro_rules! any_of {
            ($($message:ty),*) => {
                $(envelope.decode::<$message>().is_ok_and(|message| {
                    // An optional field that is missing at the end is written out, also in a list.
                    survives(&message, &encoded(&message, 2 * envelope.body.len()))
                }))||*
            };
        }
        any_of!(Inputs, Snapshot, Welcome, FieldName, TerrainRequest, TerrainChunk)
            || any_of!(Ping, Pong, NameRequest, Name, Queued, BordersRequest, Borders, Transfer)
            || any_of!(Character, Holdings, Request, Outcome)
            || any_of!(ContentVersion, TemplateRequest, Template)
            || any_of!(Cast, CancelCast, Attack, CancelCondition, SpendPoints, Learn, Respawn)
            || any_of!(Emote, UseObject, Duel, CommandPet, ResetDungeon, Enlist)
            || any_of!(Sheet, Skills, Spellbook, Conditions, Bindings, Pet)
            || any_of!(Denied, CastBegun, CastDone, Hit, Died, Respawned, Rewarded, EnteredZone)
            || any_of!(ShowText, Challenged, DuelNews, MatchNews)
    };
    Envelopes::new(bytes).filter(|envelope| !envelope.is_ok_and(readable)).count() == 0
}

/// `message` with its tag and length. Its fields must fit `body_bytes`.
pub fn encoded<'a>(message: &impl Message<'a>, body_bytes: usize) -> Vec<u8> {
    written(16 + body_bytes, |writer| message.encode(writer))
}

/// Any body under any tag.
pub fn enveloped(tag: u64, body: &[u8]) -> Vec<u8> {
    written(20 + body.len(), |writer| {
        writer.varint(tag);
        writer.prefixed(body);
    })
}

fn survives<'a, M: Message<'a> + PartialEq + Debug>(message: &M, encoded: &'a [u8]) -> bool {
    let again: Vec<_> = Envelopes::new(encoded).map(|envelope| envelope?.decode::<M>()).collect();
    assert!(matches!(&again[..], [Ok(again)] if again == message), "{message:?}: {again:?}");
    true
}
