//! Trades between two players.

use crate::messages::Item;
use crate::{List, wire_structs};

codes! {
    /// How far a trade has got.
    TradePhase {
        0 PROPOSED "proposed" "the other has not accepted yet",
        1 OPEN "open" "both can make offers",
        2 DONE "done" "the offers have changed hands",
        3 CANCELLED "cancelled" "it has ended, and nothing has changed hands",
    }
}

wire_structs! {
    /// A request, made with a player: proposes a trade, or accepts the one that they have proposed.
    pub struct ProposeTrade = 22 {}

    /// A request: replaces the player's whole offer. That clears both confirmations.
    pub struct OfferTrade<'a> = 23 {
        /// The gold.
        gold: u64,
        /// The ids of whole stacks.
        items: List<'a, u64>,
    }

    /// A request, made with the partner: agrees to both offers. The second swaps them.
    pub struct ConfirmTrade = 24 {
        /// That of the [`Trade`] that the player has seen.
        revision: u64,
    }

    /// A request: ends the player's trade, or withdraws its proposal.
    pub struct CancelTrade = 25 {}

    /// A letter: somebody would like to trade.
    pub struct TradeProposal<'a> = 148 {
        /// Their character.
        character: u64,
        /// Its name.
        name: &'a str,
    }

    /// What one side of a trade offers.
    #[derive(Default)]
    pub struct TradeSide<'a> {
        /// The gold.
        gold: u64,
        /// The items.
        items: List<'a, Item<'a>>,
        /// It has confirmed this revision.
        has_confirmed: bool,
    }

    /// A letter: how the player's trade stands. One that is not open has no offers.
    pub struct Trade<'a> = 149 {
        /// How far it has got.
        phase: TradePhase,
        /// The other character.
        partner: u64,
        /// Names this state of both offers. No other has had or will have it.
        revision: u64,
        /// The player's offer.
        own: TradeSide<'a>,
        /// The partner's.
        other: TradeSide<'a>,
    }
}
