//! What a player does with the mail that it has.

use throng_codec::Refusal;
use throng_codec::deal::{
    DiscardMail, ListMail, MailHeading, MailPage, OpenMail, OpenedMail, ReturnMail, TakeMail,
};
use throng_content::schema::Service;

use super::{count, deliver, escrow, has_goods, prepare, remove, turn_away};
use crate::deal::Deal;
use crate::desk::{Decided, gather, require};
use crate::ledger;
use crate::limits::PAGE_ROWS;
use crate::paging::Stretch;
use crate::player::Player;
use crate::rows::{self, Mail};

pub(crate) fn list(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    ListMail { after, .. }: ListMail<'_>,
) -> Decided<()> {
    let shelf = Stretch::read(deal, Mail::SHELF, &player.id.to_be_bytes(), after, PAGE_ROWS + 1)?;
    let (mails, next) = shelf.page(PAGE_ROWS);
    let headings: Vec<_> = mails.iter().map(|mail| heading(mail, deal.now_s)).collect();
    deal.tell(player.id, &MailPage::new(headings[..].into(), &next));
    Ok(())
}

pub(crate) fn open(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    OpenMail { mail, .. }: OpenMail,
) -> Decided<()> {
    let mut mail = own(deal, player, mail)?;
    let lots = gather(mail.items.iter().map(|&id| ledger::held(deal, &escrow(), id)))?;
    if !std::mem::replace(&mut mail.is_read, true) {
        count(deal, player.id, 0, -1)?;
        deal.put(mail.clone());
    }
    let items: Vec<_> = lots.iter().map(rows::Item::shown).collect();
    let opened = OpenedMail::new(heading(&mail, deal.now_s), &mail.body, items[..].into());
    deal.tell(player.id, &opened);
    Ok(())
}

pub(crate) fn take(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    TakeMail { mail, gold, items, .. }: TakeMail<'_>,
) -> Decided<()> {
    player.check_service(deal.content, Service::Mail)?;
    let bags = deal.items_of(&player.holder);
    let mut mail = own(deal, player, mail).and_then(|mail| bags.map(|_| mail))?;
    let wanted: Vec<_> = items.map_or_else(|| mail.items.clone(), |items| items.iter().collect());
    require(wanted.iter().all(|id| mail.items.contains(id)), Refusal::NOT_HELD)?;
    let (taken, left): (Vec<u64>, _) = mail.items.iter().partition(|id| wanted.contains(id));
    let gold = if gold { mail.gold } else { 0 };
    require(gold > 0 || !taken.is_empty(), Refusal::NOTHING_MOVES)?;

    let lots = gather(taken.into_iter().map(|id| ledger::held(deal, &escrow(), id)));
    mail.sender.map_or(Ok(()), |sender| crate::staff::check_thawed(deal, sender))?;
    pay_charge(deal, player, &mut mail)?;
    deal.pay_in(&escrow(), &player.holder, &mail.currency, gold)?;
    lots?.iter().try_for_each(|lot| deal.hand(&escrow(), &player.holder, lot))?;
    (mail.gold, mail.items) = (mail.gold - gold, left);
    if !has_goods(&mail) {
        if mail.body.is_empty() {
            return remove(deal, mail);
        }
        mail.expires_at.get_or_insert(deal.now_s + u64::from(deal.content.economy.mail_s));
    }
    if !mail.is_read {
        count(deal, player.id, 0, -1)?;
    }
    deal.put(Mail { is_read: true, ..mail });
    Ok(())
}

pub(crate) fn send_back(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    ReturnMail { mail, .. }: ReturnMail,
) -> Decided<()> {
    let mail = own(deal, player, mail)?;
    require(mail.sender.is_some() && has_goods(&mail), Refusal::NOT_RETURNABLE)?;
    // The goods stay in escrow, so the ledger would not notice.
    crate::staff::check_thawed(deal, player.id)?;
    turn_away(deal, mail)
}

pub(crate) fn discard(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    DiscardMail { mail, .. }: DiscardMail,
) -> Decided<()> {
    let mail = own(deal, player, mail)?;
    require(!has_goods(&mail), Refusal::MAIL_NOT_EMPTY)?;
    remove(deal, mail)
}

/// What has been paid for is the receiver's, and never goes back.
fn pay_charge(deal: &mut Deal<'_>, player: &Player<'_>, mail: &mut Mail) -> Decided<()> {
    let Some(receiver) = mail.sender.filter(|_| mail.charge > 0) else { return Ok(()) };
    deal.pay_in(&player.holder, &escrow(), &mail.currency, mail.charge)?;
    let payment = Mail {
        receiver,
        sender_name: player.name.clone(),
        reason: "payment".into(),
        subject: mail.subject.clone(),
        currency: mail.currency.clone(),
        gold: mail.charge,
        ..Default::default()
    };
    (mail.charge, mail.sender, mail.expires_at) = (0, None, None);
    deliver(deal, payment)
}

/// Another's mail is refused like one that does not exist.
fn own(deal: &mut Deal<'_>, player: &Player<'_>, id: u64) -> Decided<Mail> {
    let mail = deal.get::<Mail>(id);
    prepare(deal, player.id)?;
    Ok(mail?.filter(|mail| mail.receiver == player.id).ok_or(Refusal::NO_SUCH_MAIL)?)
}

fn heading(mail: &Mail, now_s: u64) -> MailHeading<'_> {
    MailHeading::new(
        mail.id,
        &mail.sender_name,
        &mail.reason,
        mail.about,
        &mail.subject,
        mail.gold,
        mail.charge,
        mail.items.len() as u32,
        mail.is_read,
        mail.sent_at,
        mail.expires_at.map(|at| at.saturating_sub(now_s)),
    )
}
