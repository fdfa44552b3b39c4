//! Mail: how it arrives, goes back and ends. What players ask for is in [`sending`] and [`reading`].

mod reading;
mod sending;

use throng_codec::deal::Mailbox;
use throng_content::limits::MAX_ATTACHMENTS;

pub(crate) use self::reading::{discard, list, open, send_back, take};
pub(crate) use self::sending::send;
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather};
use crate::ledger::Holder;
use crate::limits::{MAILS_PER_ERASURE, SETTLEMENTS_PER_ROUND};
use crate::paging::Stretch;
use crate::rows::{self, Mail};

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
    mut gold: u64,
    items: &[u64],
) -> Decided<()> {
    let mut parcels = items.chunks(MAX_ATTACHMENTS);
    while gold > 0 || parcels.len() > 0 {
        let (gold, items) = (std::mem::take(&mut gold), parcels.next().unwrap_or_default().into());
        let (reason, currency) = (reason.into(), deal.content.belongings.currency.clone());
        deliver(deal, Mail { receiver, reason, currency, gold, items, ..Default::default() })?;
    }
    Ok(())
}

/// Asks for all that delivering to a character reads.
pub(crate) fn prepare(deal: &mut Deal<'_>, receiver: u64) -> Decided<()> {
    let (character, mailbox) = (deal.get::<rows::Character>(receiver), mailbox(deal, receiver));
    deal.prepare(&[&escrow()]).and(character).and(mailbox).map(drop)
}

/// Gives a mail whose goods are in the escrow its id and its date, and tells the receiver. What is
/// for a character that has been erased goes the way of its holdings.
pub(crate) fn deliver(deal: &mut Deal<'_>, mail: Mail) -> Decided<()> {
    prepare(deal, mail.receiver)?;
    if deal.get::<rows::Character>(mail.receiver)?.is_none() {
        return destroy_goods(deal, &mail);
    }
    let (id, sent_at) = (deal.next_id(), deal.now_s);
    let shelf = [mail.receiver, !id].map(u64::to_be_bytes).concat();
    count(deal, mail.receiver, 1, 1)?;
    deal.put(Mail { id, shelf, sent_at, is_read: false, ..mail });
    Ok(())
}

/// Tells a character who has any mail.
pub(crate) fn greet(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    if let rows::Mailbox { mails: mails @ 1.., unread, .. } = mailbox(deal, character)? {
        deal.tell(character, &Mailbox::new(mails, unread));
    }
    Ok(())
}

/// Says whether there may be more to do.
pub(crate) fn expire(desk: &mut Desk) -> Decided<bool> {
    desk.settle(Mail::EXPIRES_AT, SETTLEMENTS_PER_ROUND, "mail_expired", turn_away)
}

/// Players get back what they have sent to a character that is being erased. Says whether that was
/// the last of its mail.
pub(crate) fn clear_out(desk: &mut Desk, character: u64) -> Decided<bool> {
    let shelf = Stretch::read(desk, Mail::SHELF, &character.to_be_bytes(), &[], MAILS_PER_ERASURE)?;
    let mails = shelf.rows.into_iter();
    gather(mails.map(|(_, mail)| Deal::run(desk, "erasure", |deal| turn_away(deal, mail))))?;
    let mailbox = desk.get::<rows::Mailbox>(character)?.filter(|_| shelf.horizon.is_none());
    mailbox.into_iter().for_each(|mailbox| desk.remove(mailbox));
    Ok(shelf.horizon.is_none())
}

/// Takes a mail from its receiver. What is attached goes back, if it has a sender.
fn turn_away(deal: &mut Deal<'_>, mail: Mail) -> Decided<()> {
    let ready = mail.sender.map_or(Ok(()), |sender| prepare(deal, sender));
    prepare(deal, mail.receiver).and(ready)?;
    remove(deal, mail.clone())?;
    let Some(receiver) = mail.sender.filter(|_| has_goods(&mail)) else {
        return destroy_goods(deal, &mail);
    };
    let sender_name = deal.get::<rows::Character>(mail.receiver)?.unwrap_or_default().name;
    let (Mail { subject, currency, gold, items, .. }, reason) = (mail, "returned".into());
    let returned = Mail {
        receiver,
        sender_name,
        reason,
        subject,
        currency,
        gold,
        items,
        ..Default::default()
    };
    deliver(deal, returned)
}

fn destroy_goods(deal: &mut Deal<'_>, mail: &Mail) -> Decided<()> {
    let sink = Holder::sink("deletion");
    deal.pass(&escrow(), &sink, &mail.items)?;
    deal.pay_in(&escrow(), &sink, &mail.currency, mail.gold)
}

fn remove(deal: &mut Deal<'_>, mail: Mail) -> Decided<()> {
    count(deal, mail.receiver, -1, -i32::from(!mail.is_read))?;
    deal.remove(mail);
    Ok(())
}

fn has_goods(mail: &Mail) -> bool {
    mail.gold > 0 || !mail.items.is_empty()
}

fn mailbox(desk: &mut Desk, character: u64) -> Decided<rows::Mailbox> {
    Ok(desk.get(character)?.unwrap_or(rows::Mailbox { character, ..Default::default() }))
}

/// Adds to a character's counts, and tells it.
fn count(deal: &mut Deal<'_>, character: u64, mails: i32, unread: i32) -> Decided<()> {
    let mut mailbox = mailbox(deal, character)?;
    mailbox.mails = mailbox.mails.saturating_add_signed(mails);
    mailbox.unread = mailbox.unread.saturating_add_signed(unread);
    deal.tell(character, &Mailbox::new(mailbox.mails, mailbox.unread));
    deal.put(mailbox);
    Ok(())
}
