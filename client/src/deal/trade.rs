//! Trades between two players. [`Trade`](super::Trade) says how one stands.

use throng_codec::EntityId;

use super::{Asked, CancelTrade, ConfirmTrade, OfferTrade, ProposeTrade};
use crate::Session;

impl Session {
    /// Proposes a trade to a player who is near, or accepts their [`TradeProposal`](super::TradeProposal).
    pub fn propose_trade(&mut self, partner: EntityId) -> Asked {
        self.request(Some(partner), &ProposeTrade::new())
    }

    /// Replaces the player's whole offer with gold and whole stacks. Both must then confirm anew.
    pub fn offer_trade(&mut self, gold: u64, items: &[u64]) -> Asked {
        self.request(None, &OfferTrade::new(gold, items.into()))
    }

    /// Agrees to a [`Trade`](super::Trade). Pass the revision that the player has looked at, and not
    /// one that has come since.
    pub fn confirm_trade(&mut self, partner: EntityId, revision: u64) -> Asked {
        self.request(Some(partner), &ConfirmTrade::new(revision))
    }

    /// Ends the trade, or withdraws the proposal.
    pub fn cancel_trade(&mut self) -> Asked {
        self.request(None, &CancelTrade::new())
    }
}
