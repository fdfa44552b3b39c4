//! The tasks that only a cluster has, and what they tell the hub.

use throng_codec::{Envelope, Refusal};
use throng_core::realm::Order;
use throng_core::realm::nodes::{Hosting, Rejoin, Summons, Travel};

use super::protocol::{Beat, Down};
use super::{berths, directory, placement};
use crate::desk::{Decided, Desk};
use crate::marks::Instance;
use crate::matches;
use crate::task::{bar, read};

pub(crate) enum Matter {
    Pulse,
    Renew {
        link: LinkId,
        beat: Box<Beat>,
    },
    Settle {
        link: LinkId,
        number: u64,
    },
    /// The node of that epoch.
    Expel(u64),
    /// The fields of a [`Travel`].
    Travel(Vec<u8>),
    /// Those of a [`Summons`].
    Summons(Vec<u8>),
    Hosting(Instance),
    Rejoin(Rejoin),
}

/// A node's run, and its attempt.
pub(crate) type LinkId = (u64, u64);

/// It counts once its round has been committed.
pub(crate) enum Notice {
    /// The epochs of the leases that hold, each with its length.
    Leases(Vec<(u64, u64)>),
    Reply(LinkId, Down),
    Expelled(u64),
}

impl Matter {
    pub fn read(envelope: Envelope<'_>) -> Option<Self> {
        if envelope.decode::<Travel>().is_ok() {
            Some(Self::Travel(envelope.body.into()))
        } else if envelope.decode::<Summons>().is_ok() {
            Some(Self::Summons(envelope.body.into()))
        } else if let Ok(Hosting { map, copy, .. }) = envelope.decode() {
            Some(Self::Hosting((map.into(), copy)))
        } else {
            envelope.decode().ok().map(Self::Rejoin)
        }
    }

    pub fn decide(&self, desk: &mut Desk) -> Decided<()> {
        match self {
            Self::Pulse => directory::pulse(desk),
            Self::Renew { link, beat } => directory::renew(desk, *link, beat),
            Self::Settle { link, number } => {
                desk.notices.push(Notice::Reply(*link, Down::Settled(*number)));
                Ok(())
            }
            Self::Expel(epoch) => directory::expel(desk, *epoch),
            Self::Travel(body) => berths::travel(desk, &read(body)),
            Self::Summons(body) => matches::summon(desk, &read(body)),
            Self::Hosting(instance) => placement::extend(desk, instance),
            Self::Rejoin(rejoin) => berths::rejoin(desk, rejoin),
        }
    }

    pub fn refuse(&self, reason: Refusal) -> Option<Order> {
        let Self::Rejoin(Rejoin { character, lease, .. }) = *self else { return None };
        Some(bar(character, lease, reason))
    }
}
