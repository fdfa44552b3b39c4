//! The target `snapshots`.

use std::collections::BTreeSet;
use std::hint::black_box;

use throng_client::{Event, Options, Pose, Session};
use throng_codec::limits::{CHUNK_SIDE_CELLS, NUMBERS_START, VIEW_SLOTS};
use throng_codec::messages::{Pong, Queued, TerrainChunk, Welcome};
use throng_codec::snapshot::{Own, Snapshot};
use throng_codec::{Body, Channel, EntityId, Input, Mode, Physics};
use throng_netio::{Connection, Host, SendBatch, Settings};

use crate::admission::{admit, claims, client_path, gate, gate_settings, server_path, token};
use crate::round_trip::{self, encoded, enveloped};
use crate::script::{Script, written};

/// Sends any messages from a server to a session, and looks at the session as a game would.
pub fn snapshots(input: &[u8]) {
    let (script, mut stage) = (&mut Script::new(input), Stage::new());
    let (mut number, mut tick) = (NUMBERS_START, 0_u64);
    while let Some(step) = script.step() {
        let message = match step {
            0 => {
                stage.now_us += script.pause_us() / 16;
                stage.frame(script.input());
                continue;
            }
            1 => script.bytes().to_vec(),
            2 => enveloped(script.number(), script.bytes()),
            3 => welcome(script),
            4 => {
                number = number.wrapping_add(script.number() as u16);
                tick = tick.wrapping_add(script.number());
                snapshot(number, tick, script)
            }
            5 => chunk(script),
            6 => encoded(&Queued::new(script.number() as u32), 5),
            _ => continue,
        };
        round_trip::check(&message);
        stage.send(script.channel(), &message);
    }
    stage.finish();
}

fn welcome(script: &mut Script<'_>) -> Vec<u8> {
    let [entity, tick_hz, interval, width, height] = [(); 5].map(|()| script.number());
    let [gravity, jump, fall, step] = [(); 4].map(|()| script.number() as i32);
    let welcome = Welcome::new(
        EntityId(entity),
        tick_hz as u16,
        interval as u16,
        Physics::new(gravity, jump, fall, step, Physics::DRY, 60),
        "field",
        [width as u32, height as u32],
        script.u8(),
        script.number() as u16,
        script.number(),
        script.u8(),
        [(); 3].map(|()| script.number() as i32),
    );
    encoded(&welcome, 128)
}

/// Up to eight level planes, in which some cells then get other heights.
fn chunk(script: &mut Script<'_>) -> Vec<u8> {
    let [map, column, row] = [(); 3].map(|()| script.number() as u16);
    let mut heights = Vec::new();
    for _ in 0..script.index(9) {
        heights.resize(heights.len() + CHUNK_SIDE_CELLS.pow(2), script.number() as i16);
    }
    for _ in 0..script.index(8).min(heights.len()) {
        let cell = usize::from(script.u16()) % heights.len();
        heights[cell] = script.number() as i16;
    }
    let floors: Vec<_> = heights.into_iter().flat_map(i16::to_le_bytes).collect();
    encoded(&TerrainChunk::new(map, [column, row], &floors), 16 + floors.len())
}

fn snapshot(number: u16, tick: u64, script: &mut Script<'_>) -> Vec<u8> {
    let [position, velocity] = [(); 2].map(|()| [(); 3].map(|()| script.number() as i32));
    let body = Body::new(position, velocity, Mode(script.u8()), script.number() as i32);
    let (visit, applied) = (script.u8(), NUMBERS_START.wrapping_add(script.number() as u16));
    let own = Own::new(number, visit, tick, applied, script.u8(), body, script.bytes());
    let updates = script.bytes();
    written(128 + own.fields.len() + updates.len(), |writer| {
        Snapshot::encode_with(&own, writer, |writer| writer.bytes(updates));
    })
}

struct Stage {
    now_us: u64,
    session: Session,
    server: Connection,
    host: Host,
    /// The entities that a game would show, going by the events alone.
    shown: BTreeSet<EntityId>,
    last_pong: Vec<u8>,
}

impl Stage {
    fn new() -> Self {
        let (token, mut gate) = (token(&claims(0, 0)), gate(gate_settings()));
        let mut session = Session::new(token, server_path().remote, Options::default(), 1);
        let mut exchange = || {
            let (mut request, mut answer) = (SendBatch::default(), SendBatch::default());
            session.update(0, Input::default(), &mut request);
            let server = admit(0, &mut gate, request.datagrams()[0].bytes(), &mut answer);
            assert_eq!(session.receive(0, answer.datagrams_mut()[0].bytes_mut()), Ok(()));
            server
        };
        exchange();
        let server = exchange().expect("an honest client is admitted");
        let (host, shown) = (Host::new(Settings::default()), BTreeSet::new());
        Self { now_us: 0, session, server, host, shown, last_pong: Vec::new() }
    }

    fn send(&mut self, channel: Channel, message: &[u8]) {
        // A message that its channel refuses never reaches the session.
        _ = self.server.sender(&mut self.host).bytes(channel, message);
        self.flush();
    }

    fn flush(&mut self) {
        let mut out = SendBatch::default();
        self.server.flush(self.now_us, &mut self.host, &mut out);
        for datagram in out.datagrams_mut() {
            assert_eq!(self.session.receive(self.now_us, datagram.bytes_mut()), Ok(()));
        }
    }

    fn frame(&mut self, input: Input) {
        let mut out = SendBatch::default();
        self.session.update(self.now_us, input, &mut out);
        for datagram in out.datagrams_mut() {
            let (host, bytes) = (&mut self.host, datagram.bytes_mut());
            let verdict =
                self.server.receive(self.now_us, host, client_path(0), bytes, |_, it, _| {
                    assert!(round_trip::check(it), "the session sent {it:?}");
                });
            assert_eq!(verdict, Ok(()));
        }
        self.flush();
        self.take_events();
        self.look();
    }

    fn take_events(&mut self) {
        while let Some(event) = self.session.next_event() {
            match event {
                Event::Enter(id) => assert!(self.shown.insert(id), "{id:?} entered twice"),
                Event::Update(id) => assert!(self.shown.contains(&id), "{id:?} never entered"),
                Event::Leave(id) => assert!(self.shown.remove(&id), "{id:?} never entered"),
                Event::Arrived => assert!(self.shown.is_empty(), "the view outlived its visit"),
                Event::Pong(Channel::Ordered, payload) => self.last_pong = payload,
                Event::Closed(close) => panic!("it closed: {close}"),
                _ => {}
            }
        }
    }

    fn look(&self) {
        let session = &self.session;
        let in_view: BTreeSet<_> = session.entities().map(|entity| entity.id()).collect();
        assert!(in_view == self.shown && in_view.len() <= VIEW_SLOTS, "events miss a change");
        assert_eq!(session.stats().in_view, session.entities().count());
        for id in in_view {
            let entity = session.entity(id).expect("it is in view");
            assert_finite(entity.pose());
            black_box((entity.latest(), entity.field(0), entity.field(u8::MAX)));
        }
        session.me().into_iter().for_each(assert_finite);
        assert!(session.server_tick().is_none_or(f64::is_finite));
        let kind = session.field_number("kind").and_then(|number| session.my_field(number));
        black_box((kind, session.my_body(), session.map(), session.has_unacknowledged()));
    }

    fn finish(mut self) {
        self.send(Channel::Ordered, &encoded(&Pong::new(b"still"), 6));
        while self.server.has_queued() {
            self.now_us += 20_000;
            self.frame(Input::default());
        }
        assert_eq!(self.last_pong, b"still");
    }
}

fn assert_finite(pose: Pose) {
    let parts = [pose.position, pose.velocity, [pose.yaw, pose.pitch, 0.0]];
    assert!(parts.as_flattened().iter().all(|part| part.is_finite()), "{pose:?}");
}
