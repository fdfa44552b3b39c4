//! The messages that players send.

use fastrand::Rng;
use throng_client::{Channel, EntityId, Session};

use crate::observation::{Flow, Note, Stream};
use crate::parcel::{Parcel, payload};
use crate::scenario::pick;
use crate::server::{Blow, Letter, Order};
use crate::stage::Stage;
use crate::stay::StayId;

const RELIABLE: [Channel; 2] = [Channel::Ordered, Channel::Unordered];

/// After an outage all that is unacknowledged arrives at once. The server takes 1,000 requests at
/// once, and the rest of those is left for terrain.
const MAX_UNACKNOWLEDGED_REQUESTS: usize = 300;

/// Numbers one stay's messages, and keeps them within the rate limit.
#[derive(Default)]
pub(crate) struct Postage {
    numbered: u32,
    unacknowledged_requests: usize,
}

impl Postage {
    /// The number of a message for which the server handles `bytes`, if there is room for it.
    pub(super) fn stamp(&mut self, session: &Session, bytes: usize) -> Option<u32> {
        let owed = if session.has_unacknowledged() { self.unacknowledged_requests } else { 0 };
        let owed = Some(owed + 1 + bytes / 1024).filter(|&it| it <= MAX_UNACKNOWLEDGED_REQUESTS)?;
        (self.numbered, self.unacknowledged_requests) = (self.numbered + 1, owed);
        Some(self.numbered)
    }
}

/// Sizes gather where messages start to be compressed, and to be cut in two or three.
fn size_bytes(random: &mut Rng) -> usize {
    match random.u8(..32) {
        0 => random.usize(..40_000),
        1..=4 => random.usize(..5000),
        5..=14 => pick(random, &[512, 1120, 2240]) + 4 - random.usize(..16),
        15..=18 => random.usize(..8),
        _ => random.usize(..200),
    }
}

pub(super) fn ping(stage: &mut Stage, id: StayId) -> Option<()> {
    let channel = pick(&mut stage.random, &[Channel::Unreliable, RELIABLE[0], RELIABLE[1]]);
    let mut bytes = size_bytes(&mut stage.random);
    if channel == Channel::Unreliable {
        // The tag and two lengths take the rest.
        bytes = bytes.min(throng_netio::limits::MAX_UNRELIABLE_BYTES - 5);
    }
    post(stage, id, Flow::Ping, channel, bytes)
}

pub(super) fn send_letters(stage: &mut Stage, id: StayId) -> Option<()> {
    let channel = pick(&mut stage.random, &RELIABLE);
    (0..stage.random.u8(1..=6)).try_for_each(|_| {
        let bytes = size_bytes(&mut stage.random).max(size_of::<u32>());
        post(stage, id, Flow::LetterToServer, channel, bytes)
    })
}

pub(super) fn order_letters(stage: &mut Stage, id: StayId) -> Option<()> {
    let bytes = size_bytes(&mut stage.random).clamp(size_of::<u32>(), 3000);
    let count = stage.random.u32(1..=(6000 / bytes).min(30) as u32);
    let stay = &mut stage.stays[id.0];
    stay.playing()?;
    let session = stay.session.as_mut()?;
    stay.postage.stamp(session, 0)?;
    session.send(Channel::Unordered, &Order::new(count, bytes as u32)).ok()
}

pub(super) fn attack(stage: &mut Stage, id: StayId, target: EntityId) -> Option<()> {
    let stay = &mut stage.stays[id.0];
    let session = stay.session.as_mut()?;
    (0..stage.random.u8(1..=8)).try_for_each(|_| {
        let number = (id.0 as u32) << 16 | stay.postage.stamp(session, 0)?;
        session.send(Channel::Unordered, &Blow::new(number, target)).ok()
    })
}

fn post(stage: &mut Stage, id: StayId, flow: Flow, channel: Channel, bytes: usize) -> Option<()> {
    let stay = &mut stage.stays[id.0];
    stay.playing()?;
    let (entity, session) = (stay.entity?, stay.session.as_mut()?);
    let payload = payload(stay.postage.stamp(session, 2 * bytes)?, bytes, &mut stage.random);
    let sent = match flow {
        Flow::Ping => session.ping(channel, &payload),
        _ => session.send(channel, &Letter::new(channel == Channel::Ordered, &payload)),
    };
    sent.ok()?;
    let stay = (flow == Flow::Ping).then_some(id);
    stage.notes.push(Note::Posted(Stream { entity, stay, flow, channel }, Parcel::of(&payload)));
    Some(())
}
