//! Mail.

use crate::deal::Deal;
use crate::desk::Decided;
use crate::ledger::Holder;
use crate::rows;

/// It holds all that is attached.
pub(crate) fn escrow() -> Holder {
    Holder::Escrow("mail".into())
}

/// Mails a character gold and items that are in the [`escrow`] already, if there are any. No limit
/// refuses it, and it waits until it is taken.
pub(crate) fn post_for_game(
    deal: &mut Deal<'_>,
    receiver: u64,
    reason: &str,
    gold: u64,
    items: &[u64],
) -> Decided<()> {
    if gold > 0 || !items.is_empty() {
        let (id, sent_at) = (deal.next_id(), deal.now_s);
        deal.put(rows::Mail {
            id,
            receiver,
            reason: reason.into(),
            gold,
            items: items.into(),
            sent_at,
        });
    }
    Ok(())
}
