//! Who holds what, and the journal of how it came there.

use throng_codec::deal::{Place, Quality};

tables! {
    /// Anybody who has given or taken anything.
    struct Holder in "holders" key 1 {
        holder: String,
        /// The items that it holds. Sources and sinks are not counted.
        items: u64,
        /// Its newest transaction, from which the journal leads to its earlier ones.
        last: u64,
    }

    /// Only a source's is negative, so those of one currency add up to zero.
    struct Balance in "balances" key 2 {
        holder: String,
        currency: String,
        amount: i64,
        /// What it was after the transactions that have left the journal.
        opening: i64,
    }

    struct Item in "items" key 1, index HOLDER holder {
        id: u64,
        holder: String,
        template: String,
        version: u64,
        data: Vec<u8>,
        /// How many it is a stack of.
        count: u32,
        /// What that was after the transactions that have left the journal.
        opening: i64,
        place: Place,
        quality: Quality,
        /// Its newest transaction.
        last: u64,
    }

    struct Transaction in "transactions" key 1, unique ID id {
        /// They count up from one, without a gap.
        number: u64,
        /// Whoever asked for it chose this, so that asking again is harmless.
        id: String,
        reason: String,
        /// It outlasts the journal's retention, because its id may come again at any time.
        is_lasting: bool,
        committed_at: u64,
        /// How many it has. A request that changes other things than holdings has none.
        moves: u64,
    }

    /// The journal only grows at its end and has no index: each move names the transactions that
    /// its giver, its taker and its items had before, or zero.
    ///
    /// `amount` leaves the stack `item` and joins the stack `to_item`. They are the same if an item
    /// changes hands. What a source makes leaves none, and a part that a sink takes joins none.
    struct Move in "moves" key 2 {
        number: u64,
        position: u64,
        giver: String,
        taker: String,
        currency: Option<String>,
        amount: i64,
        item: Option<u64>,
        to_item: Option<u64>,
        giver_before: u64,
        taker_before: u64,
        item_before: u64,
        to_item_before: u64,
    }
}
