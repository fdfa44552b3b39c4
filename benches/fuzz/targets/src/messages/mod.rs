//! The target `messages`.

mod game;
mod stage;

use throng_codec::limits::NUMBERS_START;
use throng_codec::messages::{NameRequest, Ping, TerrainRequest};
use throng_codec::{Channel, EntityId, Input, Inputs, SnapshotAck};
use throng_core::{Destination, Instance, MapId};

use self::game::Travel;
use self::stage::{PLAYER, Stage};
use crate::round_trip::{self, encoded, enveloped};
use crate::script::{Script, written};

const MAX_TICKS: u64 = 600;

/// Sends any messages from a player who crosses borders and travels between the maps of two
/// shards, which must go on serving another player.
pub fn messages(input: &[u8]) {
    let (script, mut stage) = (&mut Script::new(input), Stage::new());
    let mut number = NUMBERS_START;
    while let Some(step) = script.step() {
        let message = match step {
            0 => {
                (0..ticks(script, &stage)).for_each(|_| stage.tick());
                continue;
            }
            1 => script.bytes().to_vec(),
            2 => enveloped(script.number(), script.bytes()),
            3 => enveloped(script.number(), script.bytes()).repeat(script.u8().into()),
            4 => {
                let ack = SnapshotAck::new(NUMBERS_START.wrapping_add(script.u16()), script.u8());
                let first = number.wrapping_add(script.u16());
                inputs(ack, first, script.input(), script.index(17))
            }
            5 => {
                let len = script.u16().into();
                encoded(&Ping::new(&script.filler(len)), len)
            }
            6 => {
                let input = script.input();
                for _ in 0..ticks(script, &stage) {
                    number = number.wrapping_add(1);
                    let message = inputs(stage.snapshot_ack, number, input, 1);
                    stage.send(PLAYER, Channel::Unreliable, &message);
                    stage.tick();
                }
                continue;
            }
            7 => encoded(&Travel::new(destination(script)), 64),
            8 => {
                let [map, column, row] = [(); 3].map(|()| script.number() as u16);
                encoded(&TerrainRequest::new(map, [column, row]), 6)
            }
            9 => encoded(&NameRequest::new(EntityId(script.number())), 10),
            10 => {
                stage.loader_stalled = script.flag();
                stage.shards_reversed = script.flag();
                stage.player_lags = script.flag();
                continue;
            }
            _ => continue,
        };
        round_trip::check(&message);
        stage.send(PLAYER, script.channel(), &message);
    }
    stage.finish();
}

fn ticks(script: &mut Script<'_>, stage: &Stage) -> u64 {
    u64::from(script.u8() % 32).min(MAX_TICKS.saturating_sub(stage.ticks))
}

fn inputs(ack: SnapshotAck, first: u16, input: Input, count: usize) -> Vec<u8> {
    let inputs = std::iter::repeat_n(input, count);
    written(256, |writer| Inputs::encode_from(ack, first, inputs, writer))
}

fn destination(script: &mut Script<'_>) -> Destination {
    let instance = Instance::new(MapId(script.index(4) as u16), script.number());
    let position = script.flag().then(|| [(); 2].map(|()| script.coordinate()));
    Destination::new(instance, position, script.flag().then(|| script.coordinate()))
}
