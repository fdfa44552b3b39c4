//! A session with a connection whose other end the tests play.

mod commands;
mod fields;
mod hero;
mod templates;

use std::net::{Ipv4Addr, SocketAddr};

use bytemuck::Pod;
use throng_codec::limits::NUMBERS_START;
use throng_codec::messages::{FieldName, Welcome};
use throng_codec::quantise::units;
use throng_codec::snapshot::{Own, Parts, Snapshot, State, write_field, write_leave, write_update};
use throng_codec::{
    Body, Channel, ConnectionId, EntityId, Envelope, Envelopes, Input, Message, Mode, Physics,
    Wire, Writer,
};
use throng_netio::{
    Claims, CloseReason, ConnectToken, Connection, Gate, GateSettings, Host, SendBatch, Settings,
    TokenKey,
};

use crate::{Event, Options, Session};

pub const ME: EntityId = EntityId(1);

/// Not the server's order, so that only the names can tell.
const FIELDS: [&str; 7] = ["cue", "status", "vitals", "kind", "barrier", "target", "conditions"];
pub const CUE: u8 = 0;
pub const STATUS: u8 = 1;
pub const VITALS: u8 = 2;
pub const KIND: u8 = 3;
pub const BARRIER: u8 = 4;
pub const TARGET: u8 = 5;
pub const CONDITIONS: u8 = 6;

const ADDRESS: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 3565);

/// An update for the slot with the entity's number.
#[derive(Clone)]
pub struct Seen {
    id: u16,
    parts: u8,
    body: Body,
    fields: Vec<u8>,
}

impl Seen {
    pub fn entering(id: u16) -> Self {
        Self { parts: Parts::STATE | Parts::ENTER | Parts::FIELDS, ..Self::changing(id) }
    }

    pub fn changing(id: u16) -> Self {
        Self { id, parts: Parts::STATE | Parts::FIELDS, body: Body::default(), fields: Vec::new() }
    }

    pub fn leaving(id: u16) -> Self {
        Self { parts: 0, ..Self::changing(id) }
    }

    pub fn at(mut self, east_m: f32, south_m: f32) -> Self {
        self.body.position = [units(east_m), units(south_m), 0];
        self
    }

    pub fn with(mut self, field: u8, value: impl Pod) -> Self {
        Writer::append(&mut self.fields, |it| write_field(it, field, bytemuck::bytes_of(&value)));
        self
    }

    fn write(&self, writer: &mut Writer<'_>) {
        if self.parts == 0 {
            write_leave(writer, self.id);
            return;
        }
        write_update(
            writer,
            self.id,
            Parts(self.parts),
            0,
            &State::of(&self.body, 0, 0, 60).pack(),
        );
        if self.parts & Parts::ENTER != 0 {
            EntityId(self.id.into()).write(writer);
        }
        writer.prefixed(&self.fields);
    }
}

pub struct Stage {
    pub now_us: u64,
    pub session: Session,
    server: Connection,
    host: Host,
    heard: Vec<(u32, Vec<u8>)>,
    number: u16,
    visit: u8,
    /// Its fields go into the next snapshot.
    own: Seen,
}

impl Stage {
    pub fn connected() -> Self {
        let options = Options { resume_s: 60, ..Options::default() };
        let mut session = Session::new(token(), ADDRESS, options, 1);
        Self {
            now_us: 0,
            server: admit(0, &mut session),
            session,
            host: Host::new(Settings::default()),
            heard: Vec::new(),
            number: NUMBERS_START,
            visit: 0,
            own: Seen::changing(0),
        }
    }

    pub fn joined() -> Self {
        let mut stage = Self::connected();
        stage.join();
        stage
    }

    pub fn join(&mut self) {
        (0..).zip(FIELDS).for_each(|(field, name)| self.say(&FieldName::new(field, name)));
        self.welcome(throng_movement::physics(60));
        self.snapshot(&[]);
        assert_eq!(self.events().pop(), Some(Event::Joined(ME)));
    }

    pub fn welcome(&mut self, physics: Physics) {
        self.visit += 1;
        self.say(&Welcome::new(ME, 60, 3, physics, "yard", [32; 2], 12, 0, 0, self.visit, [0; 3]));
    }

    /// Ends the connection, and makes another.
    pub fn interrupt(&mut self) {
        self.server.close(&mut self.host, CloseReason::SHUTTING_DOWN.into());
        self.flush();
        self.session.update(self.now_us, Input::default(), &mut SendBatch::default());
        self.session.resume(token(), ADDRESS, 2);
        (self.server, self.number) = (admit(self.now_us, &mut self.session), NUMBERS_START);
    }

    pub fn say<'m>(&mut self, message: &impl Message<'m>) {
        self.say_bytes(&message.encoded());
    }

    /// The player stands at (10, 10) m, and the time is that of tick 1,000 plus what has passed.
    pub fn snapshot(&mut self, updates: &[Seen]) {
        self.number = self.number.wrapping_add(1);
        let body = Body::new([units(10.0), units(10.0), 0], [0; 3], Mode::GROUNDED, 341);
        let (tick, fields) =
            (1000 + self.now_us * 60 / 1_000_000, std::mem::take(&mut self.own.fields));
        let own = Own::new(self.number, self.visit, tick, NUMBERS_START, 0, body, &fields);
        let mut bytes = Vec::new();
        Writer::append(&mut bytes, |writer| {
            Snapshot::encode_with(&own, writer, |writer| {
                updates.iter().for_each(|it| it.write(writer))
            })
        });
        self.say_bytes(&bytes);
    }

    /// Runs a frame after that long.
    pub fn pass(&mut self, us: u64) {
        self.frame(us, Input::default());
    }

    pub fn events(&mut self) -> Vec<Event> {
        std::iter::from_fn(|| self.session.next_event()).collect()
    }

    /// All of one kind that the session has sent.
    pub fn heard<'m, M: Message<'m>>(&'m self) -> Vec<M> {
        let all = self.heard.iter().map(|(tag, body)| Envelope { tag: *tag, body });
        all.filter_map(|envelope| envelope.decode().ok()).collect()
    }

    fn frame(&mut self, us: u64, input: Input) {
        self.now_us += us;
        let mut out = SendBatch::default();
        self.session.update(self.now_us, input, &mut out);
        for datagram in out.datagrams_mut() {
            let (host, bytes) = (&mut self.host, datagram.bytes_mut());
            let verdict =
                self.server.receive(self.now_us, host, ADDRESS.into(), bytes, |_, it, _| {
                    self.heard
                        .extend(Envelopes::new(it).flatten().map(|it| (it.tag, it.body.into())));
                });
            assert_eq!(verdict, Ok(()));
        }
        self.flush();
    }

    fn say_bytes(&mut self, bytes: &[u8]) {
        assert_eq!(self.server.sender(&mut self.host).bytes(Channel::Ordered, bytes), Ok(()));
        self.flush();
        // A window's worth must be acknowledged before more leaves.
        self.pass(0);
    }

    fn flush(&mut self) {
        let mut out = SendBatch::default();
        self.server.flush(self.now_us, &mut self.host, &mut out);
        for datagram in out.datagrams_mut() {
            _ = self.session.receive(self.now_us, datagram.bytes_mut());
        }
    }
}

fn gate_settings() -> GateSettings {
    GateSettings::new(TokenKey::new([1; 32]), [7; 16])
}

fn token() -> ConnectToken {
    gate_settings().key.mint("127.0.0.1:3565", &Claims::new(1, [7; 16], 0, 60, None, None), [3; 56])
}

fn admit(now_us: u64, session: &mut Session) -> Connection {
    let mut gate = Gate::new(gate_settings(), 0, [2; 32]);
    gate.set_unix_time(1);
    let mut exchange = || {
        let (mut request, mut answer) = (SendBatch::default(), SendBatch::default());
        session.update(now_us, Input::default(), &mut request);
        let applicant =
            gate.receive(now_us, ADDRESS.into(), request.datagrams()[0].bytes(), &mut answer);
        let applicant = applicant.expect("the request is sound");
        let server = applicant.map(|it| gate.accept(now_us, it, ConnectionId::new(5), &mut answer));
        assert_eq!(session.receive(now_us, answer.datagrams_mut()[0].bytes_mut()), Ok(()));
        server
    };
    exchange();
    exchange().expect("it is admitted")
}
