//! The target `datagrams`.

use throng_codec::{ConnectionId, Flags};
use throng_netio::limits::MAX_UNRELIABLE_BYTES;
use throng_netio::{CloseReason, Path};

use super::frame::{RESPONSE, Segment, entry};
use super::trial::Trial;
use crate::admission::{client_path, server_path};
use crate::script::Script;

/// Enough to fill a channel's window.
const MAX_QUEUED_BYTES: u64 = 100_000;

/// Sends raw and sealed datagrams to a connection of either role, while it sends messages too.
pub fn datagrams(input: &[u8]) {
    let script = &mut Script::new(input);
    let mut trial = Trial::new(script);
    // The newest datagram with a header of the input's choice.
    let mut recorded = Vec::new();
    while let Some(step) = script.step() {
        match step {
            0 => trial.now_us += script.pause_us(),
            1 => trial.flush(None),
            2 => {
                let len = script.number() as usize % (MAX_UNRELIABLE_BYTES + 1);
                trial.flush(Some(&script.filler(len)));
            }
            3 => {
                let (channel, len) = (script.channel(), script.number() % MAX_QUEUED_BYTES);
                trial.queue(channel, script.filler(len as usize));
            }
            4 => trial.send(script.flag(), script.bytes()),
            5 => {
                let (back, delay, missing) = (script.number(), script.number(), script.number());
                let payload = [&trial.acknowledgement(back, delay, missing), script.bytes()];
                trial.send(true, &payload.concat());
            }
            6 => {
                let channel = script.channel();
                let id = trial.model.streams[channel as usize].next_id + u64::from(script.u8());
                let bytes = entry(script.bytes(), script.flag());
                trial.send(false, &Segment { channel, id, fragment: None, bytes }.to_frame());
            }
            7 => {
                recorded = forge(&trial, script);
                trial.receive(source(&trial, script), &recorded);
            }
            8 => {
                let (mut copy, at) = (recorded.clone(), script.number() as usize);
                copy.iter_mut().skip(at).zip(script.bytes()).for_each(|(byte, flip)| *byte ^= flip);
                copy.resize(copy.len().saturating_add_signed(script.u8() as i8 as isize), 0);
                trial.receive(source(&trial, script), &copy);
            }
            9 => trial.receive(source(&trial, script), script.bytes()),
            10 => respond(&mut trial, script),
            11 if trial.is_server => {
                let route = script.u8();
                trial.with_both(|it| it.move_house(route));
            }
            12 => trial.with_both(|it| it.connection.close(&mut it.host, CloseReason::LEFT.into())),
            // Seconds in which the peer is heard, so that a stall can come before a timeout.
            13 => (0..script.u8() % 8).for_each(|_| {
                trial.now_us += 5_000_000;
                trial.send(false, &[]);
                trial.flush(None);
            }),
            _ => {}
        }
    }
    trial.finish();
}

fn source(trial: &Trial, script: &mut Script<'_>) -> Path {
    let path = client_path(script.u8());
    if trial.is_server { path } else { server_path() }
}

/// A datagram with a valid tag under any of three keys. Zeros leave its header honest.
fn forge(trial: &Trial, script: &mut Script<'_>) -> Vec<u8> {
    let mut header = trial.header(false);
    header.connection = ConnectionId::new(header.connection.get() ^ u32::from(script.u8() / 255));
    (header.route, header.channel) = (script.u8(), script.channel());
    header.flags = Flags(header.flags.0 ^ script.u8());
    header.sequence = header.sequence.wrapping_add(script.number()).wrapping_sub(script.number());
    let key = trial.model.keys[(1 + script.index(3)) % 3];
    key.seal(header, script.bytes())
}

/// Answers any challenge so far, from any address.
fn respond(trial: &mut Trial, script: &mut Script<'_>) {
    let challenge = trial.peer.challenges.iter().nth_back(script.index(4));
    let secret = challenge.map_or(0, |&(_, secret)| secret);
    let payload = [&[RESPONSE][..], &secret.to_le_bytes()].concat();
    let datagram = trial.model.keys[1].seal(trial.header(false), &payload);
    trial.receive(source(trial, script), &datagram);
}
