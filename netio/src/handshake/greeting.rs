//! The format of handshake datagrams.

use ring::hmac;
use throng_codec::limits::MAX_DATAGRAM_BYTES;
use throng_codec::{Channel, ConnectionId, Flags, Header, Reader, Wire, Writer};

use super::cookie::Cookie;
use crate::keys::Key;
use crate::limits::PROTOCOL_VERSION;
use crate::{Close, DropReason, Path, SendBatch};

const PROOF_BYTES: usize = 32;
const CHECKSUM_BYTES: usize = 4;

/// Makes a Hello larger than any answer to it.
const HELLO_PADDING_BYTES: usize = 64;
const _: () = assert!(HELLO_PADDING_BYTES >= size_of::<Cookie>());

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Hello,
    Challenge(Cookie),
    Connect(Cookie, &'a [u8]),
    Accept,
    Refuse(Close),
    /// Like Challenge, in answer to a Connect whose cookie no longer holds.
    Retry {
        stale: Cookie,
        fresh: Cookie,
    },
}

/// One handshake datagram.
#[derive(Clone, Copy)]
pub(super) struct Greeting<'a> {
    /// Zero, except in Accept.
    pub connection: ConnectionId,
    pub route: u8,
    /// The client's random number, in the header's sequence. Answers echo it.
    pub attempt: u64,
    pub version: u16,
    pub build: u32,
    pub capabilities: u32,
    pub step: Step<'a>,
}

impl<'a> Greeting<'a> {
    pub fn new(route: u8, attempt: u64, build: u32, capabilities: u32, step: Step<'a>) -> Self {
        let connection = ConnectionId::default();
        Self { connection, route, attempt, version: PROTOCOL_VERSION, build, capabilities, step }
    }

    /// Connect and Accept need a `proof` key.
    pub fn send(&self, path: Path, proof: Option<&Key>, out: &mut SendBatch) {
        out.push_with(path, |datagram| {
            let mut writer = Writer::new(datagram);
            self.write(&mut writer);
            let mut len = writer.written();
            if let Some(key) = proof {
                let proof = hmac::sign(&key.hmac(), &datagram[..len]);
                datagram[len..][..PROOF_BYTES].copy_from_slice(proof.as_ref());
                len += PROOF_BYTES;
            }
            let checksum = crc32c::crc32c(&datagram[..len]);
            datagram[len..][..CHECKSUM_BYTES].copy_from_slice(&checksum.to_le_bytes());
            len + CHECKSUM_BYTES
        });
    }

    fn write(&self, writer: &mut Writer<'_>) {
        let Self { connection, route, attempt: sequence, .. } = *self;
        let header = Header {
            connection,
            route,
            channel: Channel::Unreliable,
            flags: Flags::HANDSHAKE,
            sequence,
        };
        writer.bytes(&header.to_bytes());
        writer.u16(self.version);
        writer.u32(self.build);
        writer.u32(self.capabilities);
        let mut step = |kind, body: &[u8]| {
            writer.u8(kind);
            writer.bytes(body);
        };
        match self.step {
            Step::Hello => step(1, &[0; HELLO_PADDING_BYTES]),
            Step::Challenge(cookie) => step(2, &cookie),
            Step::Connect(cookie, token) => {
                step(3, &cookie);
                writer.prefixed(token);
            }
            Step::Accept => step(4, &[]),
            Step::Refuse(close) => {
                step(5, &[]);
                close.write(writer);
            }
            Step::Retry { stale, fresh } => step(6, [stale, fresh].as_flattened()),
        }
    }

    pub fn parse(datagram: &'a [u8]) -> Result<Self, DropReason> {
        let header = Header::parse(datagram)?;
        let (checked, checksum) = datagram.split_last_chunk().ok_or(DropReason::Malformed)?;
        if datagram.len() > MAX_DATAGRAM_BYTES {
            return Err(DropReason::Oversized);
        } else if header.flags != Flags::HANDSHAKE {
            return Err(DropReason::Malformed);
        } else if crc32c::crc32c(checked) != u32::from_le_bytes(*checksum) {
            return Err(DropReason::BadChecksum);
        }

        let mut reader = Reader::new(checked);
        reader.bytes(Header::BYTES)?;
        let (version, build, capabilities) = (reader.u16()?, reader.u32()?, reader.u32()?);
        let step = match reader.u8()? {
            1 => reader.bytes(HELLO_PADDING_BYTES).map(|_| Step::Hello)?,
            2 => Step::Challenge(reader.array()?),
            3 => Step::Connect(reader.array()?, reader.prefixed()?),
            4 => Step::Accept,
            5 => Step::Refuse(Close::read(&mut reader)?),
            6 => Step::Retry { stale: reader.array()?, fresh: reader.array()? },
            _ => return Err(DropReason::Malformed),
        };
        let Header { connection, route, sequence: attempt, .. } = header;
        Ok(Self { connection, route, attempt, version, build, capabilities, step })
    }
}

/// Checks the proof of a Connect or an Accept that has been parsed.
pub(super) fn verify_proof(datagram: &[u8], key: &Key) -> Result<(), DropReason> {
    let checked = &datagram[..datagram.len() - CHECKSUM_BYTES];
    let (proven, proof) = checked.split_last_chunk::<PROOF_BYTES>().ok_or(DropReason::Malformed)?;
    hmac::verify(&key.hmac(), proven, proof).or(Err(DropReason::Forged))
}
