//! A client that does the least that keeps a shard honest, and so leaves the caches to the shard.

use std::f32::consts::TAU;
use std::net::{Ipv4Addr, SocketAddr};

use fastrand::Rng;
use throng_benches::Caller;
use throng_codec::limits::NUMBERS_START;
use throng_codec::snapshot::Snapshot;
use throng_codec::{Envelopes, Input, Inputs, SnapshotAck, Writer};
use throng_netio::{Host, SendBatch};

pub struct Player {
    caller: Caller,
    ack: SnapshotAck,
    input: Input,
    input_number: u16,
    turn_at_us: u64,
}

impl Player {
    pub fn new(number: u16) -> Self {
        let caller = Caller::new(number, SocketAddr::from((Ipv4Addr::LOCALHOST, 0)));
        let (ack, input) = Default::default();
        Self { caller, ack, input, input_number: NUMBERS_START, turn_at_us: 0 }
    }

    /// Walks on, turning every one to three seconds.
    pub fn send(&mut self, now_us: u64, host: &mut Host, random: &mut Rng, out: &mut SendBatch) {
        if now_us >= self.turn_at_us {
            self.input = Input::walking(random.f32() * TAU);
            self.turn_at_us = now_us + random.u64(1_000_000..=3_000_000);
        }
        self.input_number = self.input_number.wrapping_add(self.caller.is_connected().into());
        let mut buffer = [0; 32];
        let mut writer = Writer::new(&mut buffer);
        Inputs::encode_from(self.ack, self.input_number, [self.input].into_iter(), &mut writer);
        self.caller.send(now_us, host, out, writer.finish().expect("one input is short"));
    }

    /// Notes a snapshot as applied, so that later ones leave out what it said.
    pub fn receive(&mut self, now_us: u64, host: &mut Host, datagram: &mut [u8]) {
        self.caller.receive(now_us, host, datagram, |message| {
            for snapshot in Envelopes::new(message).flatten().flat_map(|it| it.decode::<Snapshot>())
            {
                self.ack.advance(snapshot.own.number);
            }
        });
    }
}
