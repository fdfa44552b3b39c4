//! The target `fragments`.

use throng_codec::limits::MAX_MESSAGE_BYTES;
use throng_codec::{Channel, Compressor};

use super::Delivery;
use super::frame::{Fragment, SEGMENT_BYTES, Segment, entry};
use super::trial::Trial;
use crate::script::{Script, written};

/// The messages of one input: one of the largest size, and some more.
const BUDGET_BYTES: usize = MAX_MESSAGE_BYTES + 100_000;

/// Cuts messages into segments, spoils some, and sends them in any order and any number of times.
pub fn fragments(input: &[u8]) {
    let script = &mut Script::new(input);
    let (mut trial, mut outbox) = (Trial::new(script), Outbox::default());
    let (mut budget_bytes, mut honest) = (BUDGET_BYTES, true);
    while let Some(step) = script.step() {
        let count = outbox.segments.len();
        match step {
            0 => trial.now_us += script.pause_us(),
            1 => trial.flush(None),
            2 => {
                let len = script.number().min(budget_bytes.min(MAX_MESSAGE_BYTES) as u64) as usize;
                budget_bytes -= len;
                outbox.add(reliable(script), script.filler(len), script.flag());
            }
            3 => {
                outbox.cut(reliable(script), &block(script), true);
                honest = false;
            }
            4 if count > 0 => {
                let index = script.index(count);
                spoil(&mut outbox.segments[index], script);
                honest = false;
            }
            5 if count > 0 => {
                let picks = (0..=script.u8() % 4).map(|_| &outbox.segments[script.index(count)]);
                trial.send(false, &picks.flat_map(Segment::to_frame).collect::<Vec<_>>());
            }
            6 if count > 0 => {
                let (first, len) = (script.index(count), script.index(80));
                let mut run: Vec<_> = outbox.segments.iter().skip(first).take(len).collect();
                fastrand::Rng::with_seed(script.u8().into()).shuffle(&mut run);
                run.into_iter().for_each(|segment| trial.send(false, &segment.to_frame()));
            }
            _ => {}
        }
    }

    let drops = trial.drops;
    for segment in &outbox.segments {
        if trial.is_open() && trial.drops == drops {
            trial.now_us += 1000;
            trial.send(false, &segment.to_frame());
        }
    }
    if honest {
        assert!(!trial.model.closed, "honest segments violate nothing");
        if trial.is_open() && trial.drops == drops {
            assert!(arranged(&trial.delivered) == arranged(&outbox.messages));
        }
    }
    trial.finish();
}

#[derive(Default)]
struct Outbox {
    messages: Vec<Delivery>,
    segments: Vec<Segment>,
    /// By channel.
    next_ids: [u64; 3],
}

impl Outbox {
    fn add(&mut self, channel: Channel, message: Vec<u8>, compress: bool) {
        let mut compressor = Compressor::default();
        let packed = if compress { compressor.compress(&message) } else { None };
        self.cut(channel, packed.unwrap_or(&message), packed.is_some());
        self.messages.push((channel, message));
    }

    fn cut(&mut self, channel: Channel, message: &[u8], compressed: bool) {
        let mut push = |fragment, bytes| {
            let id = &mut self.next_ids[channel as usize];
            self.segments.push(Segment { channel, id: *id, fragment, bytes });
            *id += 1;
        };
        let bundle = entry(message, compressed);
        if bundle.len() <= SEGMENT_BYTES {
            return push(None, bundle);
        }
        let total_bytes = message.len() as u64;
        for (index, part) in (0..).zip(message.chunks(SEGMENT_BYTES)) {
            push(Some(Fragment { index, total_bytes, compressed }), part.into());
        }
    }
}

fn reliable(script: &mut Script<'_>) -> Channel {
    if script.flag() { Channel::Unordered } else { Channel::Ordered }
}

/// A compressed message whose size and LZ4 block the input spells out.
fn block(script: &mut Script<'_>) -> Vec<u8> {
    let (len, block) = (script.number(), script.bytes());
    written(10 + block.len(), |writer| {
        writer.varint(len);
        writer.bytes(block);
    })
}

fn spoil(segment: &mut Segment, script: &mut Script<'_>) {
    let total_bytes = segment.bytes.len() as u64;
    let whole = Fragment { index: 0, total_bytes, compressed: false };
    let (field, number) = (script.index(8), script.number());
    match field {
        0 => segment.id = number,
        1 => segment.channel = script.channel(),
        2 => segment.fragment = segment.fragment.xor(Some(whole)),
        3 => segment.fragment.get_or_insert(whole).index = number,
        4 => segment.fragment.get_or_insert(whole).total_bytes = number,
        5 => segment.fragment.get_or_insert(whole).compressed ^= true,
        6 => segment.bytes.resize(number as usize % (SEGMENT_BYTES + 80), 0),
        _ => {
            let bytes = segment.bytes.iter_mut().skip(number as usize);
            bytes.zip(script.bytes()).for_each(|(byte, new)| *byte = *new);
        }
    }
}

/// The ordered channel's messages as they are, and the others sorted.
fn arranged(messages: &[Delivery]) -> [Vec<&[u8]>; 2] {
    let [ordered, mut unordered] = [Channel::Ordered, Channel::Unordered].map(|channel| {
        let on_channel = messages.iter().filter(|(on, _)| *on == channel);
        on_channel.map(|(_, message)| &message[..]).collect::<Vec<_>>()
    });
    unordered.sort();
    [ordered, unordered]
}
