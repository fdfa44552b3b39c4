//! No key and nonce pair seals two datagrams.
//!
//! A wiretap derives every key as `docs/reference/protocol.md` says, and proves by the tag which one sealed
//! each datagram. It sees datagrams in the order of their sealing, and the sequence is part of the
//! nonce, so it is enough that the sequences under each key rise.

use std::collections::BTreeMap;

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};
use ring::{hkdf, hmac};

use super::wire::{HEADER_BYTES, Wire};
use super::{Checker, Verdict, require};
use crate::Report;
use crate::observation::{Note, Observation, Sender};
use crate::stage::Stage;

type Key = [u8; 32];

fn derive(input: &Key, salt: &[u8], info: &str) -> Key {
    let (mut key, info) = ([0; 32], [info.as_bytes()]);
    let extracted = hkdf::Salt::new(hkdf::HKDF_SHA256, salt).extract(input);
    let filled = extracted.expand(&info, hkdf::HKDF_SHA256).and_then(|it| it.fill(&mut key));
    filled.expect("the key has the size of the hash");
    key
}

/// A key that is in use.
struct Tap {
    key: Key,
    cipher: LessSafeKey,
    phase: bool,
}

impl Tap {
    fn new(key: Key, phase: bool) -> Self {
        let cipher = UnboundKey::new(&CHACHA20_POLY1305, &key).expect("the key has 32 bytes");
        Self { key, cipher: LessSafeKey::new(cipher), phase }
    }

    fn has_sealed(&self, datagram: &[u8], scratch: &mut Vec<u8>) -> bool {
        let (header, sealed) = datagram.split_at(HEADER_BYTES);
        let nonce = std::array::from_fn(|index| header[if index < 4 { index } else { index + 2 }]);
        sealed.clone_into(scratch);
        let nonce = Nonce::assume_unique_for_key(nonce);
        self.cipher.open_in_place(nonce, Aad::from(header), scratch).is_ok()
    }
}

struct Attempt {
    secret: Key,
    /// One for each cookie that the client has used.
    salts: Vec<Vec<u8>>,
    /// The salt and the id of each connection that has come of it.
    accepted: Vec<(Vec<u8>, u32)>,
}

#[derive(Default)]
pub(super) struct Nonces {
    attempts: BTreeMap<u64, Attempt>,
    /// The client's and the server's key of each connection that has had an id, oldest first.
    taps: BTreeMap<u32, Vec<[Tap; 2]>>,
    /// The highest sequence under every key of the run, whichever connection used it.
    sequences: rustc_hash::FxHashMap<Key, u64>,
    scratch: Vec<u8>,
    datagrams: u64,
    rotations: u64,
}

impl Checker for Nonces {
    fn name(&self) -> &'static str {
        "nonces"
    }

    fn outlasts_a_crash(&self) -> bool {
        true
    }

    fn observe(&mut self, _: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(&Note::Dialed { secret, attempt, .. }) => {
                let (salts, accepted) = Default::default();
                self.attempts.insert(attempt, Attempt { secret, salts, accepted });
                Ok(())
            }
            Observation::Sent { sender, datagram } => self.tap(sender, datagram),
            _ => Ok(()),
        }
    }

    fn report(&self, report: &mut Report) {
        let reuses = self.taps.values().map(|taps| taps.len() as u64 - 1).sum();
        report.coverage.add("datagrams_opened", self.datagrams);
        report.coverage.add("key_rotations", self.rotations);
        report.coverage.add("connection_ids_reused", reuses);
    }
}

impl Nonces {
    fn tap(&mut self, sender: Sender, datagram: &[u8]) -> Verdict {
        match Wire::read(datagram).ok_or("a datagram is too short")? {
            Wire::Connect { attempt, cookie } => {
                let salt = [cookie, &attempt.to_le_bytes()].concat();
                let Attempt { salts, .. } = self.attempt(attempt)?;
                if !salts.contains(&salt) {
                    salts.push(salt);
                }
            }
            Wire::Accept { attempt, connection, proven, proof } => {
                let Attempt { secret, salts, accepted } = self.attempt(attempt)?;
                let proves = |salt: &&Vec<u8>| {
                    let key = derive(secret, salt, "throng proof");
                    hmac::verify(&hmac::Key::new(hmac::HMAC_SHA256, &key), proven, proof).is_ok()
                };
                let salt = salts.iter().find(proves).ok_or("an Accept has no valid proof")?;
                if !accepted.contains(&(salt.clone(), connection)) {
                    accepted.push((salt.clone(), connection));
                    let taps = ["throng client to server", "throng server to client"]
                        .map(|info| Tap::new(derive(secret, salt, info), false));
                    self.taps.entry(connection).or_default().push(taps);
                }
            }
            Wire::OtherHandshake => {}
            Wire::Sealed { connection, phase, sequence, .. } => {
                let from_server = matches!(sender, Sender::Shard(_));
                let side = if from_server { "server" } else { "client" };
                let what =
                    format_args!("the {side}'s datagram {sequence} of connection {connection}");
                let key = self
                    .sealing_key(connection, from_server, phase, datagram)
                    .ok_or_else(|| format!("no key of the protocol sealed {what}"))?;
                let highest = self.sequences.insert(key, sequence).unwrap_or(0);
                require!(sequence > highest, "the key of {what} has sealed {highest} before");
                self.datagrams += 1;
            }
        }
        Ok(())
    }

    fn attempt(&mut self, attempt: u64) -> Result<&mut Attempt, &'static str> {
        self.attempts.get_mut(&attempt).ok_or("a handshake has an attempt that nobody made")
    }

    /// Follows a rotation. A client may still use an id that the server has given to another.
    fn sealing_key(
        &mut self,
        connection: u32,
        from_server: bool,
        phase: bool,
        datagram: &[u8],
    ) -> Option<Key> {
        self.taps.get_mut(&connection)?.iter_mut().rev().find_map(|taps| {
            let tap = &mut taps[usize::from(from_server)];
            if phase == tap.phase {
                return tap.has_sealed(datagram, &mut self.scratch).then_some(tap.key);
            }
            let next = Tap::new(derive(&tap.key, &[], "throng next key"), phase);
            next.has_sealed(datagram, &mut self.scratch).then(|| {
                self.rotations += 1;
                *tap = next;
                tap.key
            })
        })
    }
}
