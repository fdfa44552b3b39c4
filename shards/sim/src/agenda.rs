//! What is going to happen, in order of virtual time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::net::SocketAddr;

use crate::link::Packet;
use crate::stay::StayId;

pub(crate) enum Happening {
    /// With the address that it comes from.
    ReachServer(SocketAddr, Packet),
    /// With the address that it goes to.
    ReachClient(SocketAddr, Packet),
    Turn {
        shard: usize,
    },
    /// The loader works, and then every so often if it is `periodic`.
    Load {
        periodic: bool,
    },
    Realm,
    Frame(StayId),
    Rejoin {
        player: usize,
    },
    /// A player logs in again, if the players still deal.
    Relog {
        player: usize,
    },
    Activity,
    Fault,
}

#[derive(Default)]
pub(crate) struct Agenda {
    /// The time, a serial number that keeps equal times in order, and the place in `happenings`.
    queue: BinaryHeap<Reverse<(u64, u64, usize)>>,
    happenings: Vec<Option<Happening>>,
    vacant: Vec<usize>,
    added: u64,
}

impl Agenda {
    pub fn add(&mut self, due_us: u64, happening: Happening) {
        let place = self.vacant.pop().unwrap_or_else(|| {
            self.happenings.push(None);
            self.happenings.len() - 1
        });
        self.happenings[place] = Some(happening);
        self.added += 1;
        self.queue.push(Reverse((due_us, self.added, place)));
    }

    /// The next happening and its time, unless that is after `until_us`.
    pub fn take(&mut self, until_us: u64) -> Option<(u64, Happening)> {
        self.queue.peek().filter(|Reverse((due_us, ..))| *due_us <= until_us)?;
        let Reverse((due_us, _, place)) = self.queue.pop()?;
        self.vacant.push(place);
        Some((due_us, self.happenings[place].take()?))
    }
}
