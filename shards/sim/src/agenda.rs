//! What is going to happen, in order of virtual time.

use std::collections::BTreeMap;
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
    /// By the time, and by a serial number that keeps equal times in order.
    happenings: BTreeMap<(u64, u64), Happening>,
    added: u64,
}

impl Agenda {
    pub fn add(&mut self, due_us: u64, happening: Happening) {
        self.added += 1;
        self.happenings.insert((due_us, self.added), happening);
    }

    /// The next happening and its time, unless that is after `until_us`.
    pub fn take(&mut self, until_us: u64) -> Option<(u64, Happening)> {
        let next = self.happenings.first_entry().filter(|it| it.key().0 <= until_us)?;
        Some((next.key().0, next.remove()))
    }
}
