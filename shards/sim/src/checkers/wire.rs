//! Reads datagrams as `docs/reference/protocol.md` describes them, without the code that wrote them.

pub(super) const HEADER_BYTES: usize = 14;

const KEY_PHASE: u8 = 0x04;
const HANDSHAKE: u8 = 0x40;

/// After the header, the version, the build and the capabilities.
const KIND_OFFSET: usize = HEADER_BYTES + 10;
const CONNECT: u8 = 3;
const ACCEPT: u8 = 4;
const COOKIE_BYTES: usize = 56;

pub(super) enum Wire<'a> {
    Connect {
        attempt: u64,
        cookie: &'a [u8],
    },
    /// The proof covers `proven`.
    Accept {
        attempt: u64,
        connection: u32,
        proven: &'a [u8],
        proof: &'a [u8],
    },
    OtherHandshake,
    Sealed {
        connection: u32,
        route: u8,
        phase: bool,
        sequence: u64,
    },
}

impl<'a> Wire<'a> {
    /// Returns `None` if the datagram is too short for what it claims to be.
    pub fn read(datagram: &'a [u8]) -> Option<Self> {
        let &[low, middle, high, route, _, flags, ref sequence @ ..] =
            datagram.first_chunk::<HEADER_BYTES>()?;
        let connection = u32::from_le_bytes([low, middle, high, 0]);
        let sequence = u64::from_le_bytes(*sequence);
        if flags & HANDSHAKE == 0 {
            let phase = flags & KEY_PHASE != 0;
            return Some(Self::Sealed { connection, route, phase, sequence });
        }
        let (proven, body) = datagram.split_at_checked(KIND_OFFSET + 1)?;
        Some(match proven[KIND_OFFSET] {
            CONNECT => Self::Connect { attempt: sequence, cookie: body.get(..COOKIE_BYTES)? },
            ACCEPT => {
                Self::Accept { attempt: sequence, connection, proven, proof: body.get(..32)? }
            }
            _ => Self::OtherHandshake,
        })
    }
}
