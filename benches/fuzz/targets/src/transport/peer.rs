//! The far end, which hears everything that the connection sends and checks it.

use throng_codec::limits::MAX_DATAGRAM_BYTES;
use throng_codec::{Channel, Flags, Header};
use throng_netio::{Datagram, Path};

use super::Delivery;
use super::model::Model;
use crate::keys::Key;

pub struct Peer {
    pub model: Model,
    /// The address challenges that it was sent, oldest first.
    pub challenges: Vec<(Path, u64)>,
    /// The messages that the connection has queued, and that have not come yet.
    pub awaited: Vec<Delivery>,
    /// The addresses that have sent a sound datagram since they were last challenged.
    pub strangers: Vec<Path>,
}

impl Peer {
    pub fn new(key: Key) -> Self {
        let (challenges, awaited, strangers) = Default::default();
        Self { model: Model::new(key), challenges, awaited, strangers }
    }

    /// `proven` is the address that the connection may send anything to.
    pub fn hear(&mut self, datagram: &Datagram, proven: Path, own_sequence: u64) {
        let (path, bytes) = (datagram.path(), datagram.bytes());
        assert!(bytes.len() <= MAX_DATAGRAM_BYTES);
        let checked = self.model.check(bytes, own_sequence);
        let (header, frames) = checked.expect("it sends only what a receiver accepts");
        assert_eq!(header.sequence, self.model.highest_sequence() + 1);
        let effects = self.model.accept(header, frames);
        assert!(!effects.violation);
        self.challenges.extend(effects.challenges.iter().map(|&secret| (path, secret)));
        if path != proven {
            self.check_challenge(path, header, bytes.len());
        }
        for message in effects.delivered {
            let place = self.awaited.iter().position(|awaited| *awaited == message);
            let place = place.expect("a message arrives whole and once");
            let overtook = self.awaited[..place].iter().any(|(on, _)| *on == Channel::Ordered);
            assert!(message.0 != Channel::Ordered || !overtook);
            self.awaited.remove(place);
        }
    }

    /// An unproven address gets one bare challenge at most for each datagram that it sent.
    fn check_challenge(&mut self, path: Path, header: Header, len: usize) {
        assert!(self.strangers.contains(&path) && !header.flags.contains(Flags::ACKS));
        assert_eq!(self.challenges.last().map(|&(to, _)| to), Some(path));
        assert_eq!(len, Header::BYTES + 1 + 8 + 16);
        self.strangers.retain(|&stranger| stranger != path);
    }
}
