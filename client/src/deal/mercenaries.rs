//! Mercenaries. [`Session::latest`] gives the [`Retinue`](super::Retinue) to draw a panel from.

use throng_codec::{EntityId, Key};
use throng_netio::SendError;

use super::{
    AskForHire, Asked, DismissMercenary, Hire, MercenaryOrder, OrderMercenary, SetStance, Stance,
};
use crate::Session;

impl Session {
    /// Asks a broker who is [`ForHire`](super::ForHire).
    pub fn ask_for_hire(&mut self, broker: EntityId) -> Asked {
        self.request(Some(broker), &AskForHire::new())
    }

    /// Pays a mercenary's fee.
    pub fn hire(&mut self, broker: EntityId, mercenary: impl Into<Key>) -> Asked {
        self.request(Some(broker), &Hire::new(mercenary.into()))
    }

    /// Ends a contract.
    pub fn dismiss_mercenary(&mut self, contract: u64) -> Asked {
        self.request(None, &DismissMercenary::new(contract))
    }

    /// Gives an order to the mercenary of that contract, or to all. An attack needs a target.
    pub fn order_mercenary(
        &mut self,
        contract: Option<u64>,
        order: MercenaryOrder,
        target: Option<EntityId>,
    ) -> Result<(), SendError> {
        self.command(&OrderMercenary::new(contract.unwrap_or(0), order, target))
    }

    /// Sets the stance of one, or of all.
    pub fn set_stance(&mut self, contract: Option<u64>, stance: Stance) -> Result<(), SendError> {
        self.command(&SetStance::new(contract.unwrap_or(0), stance))
    }
}
