//! A player writes to another.

use throng_codec::Refusal;
use throng_codec::deal::SendMail;
use throng_content::schema::Service;

use super::{deliver, escrow, mailbox, prepare};
use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::ledger::Holder;
use crate::limits::{MAIL_SUBJECT_BYTES, MAIL_TEXT_BYTES};
use crate::player::Player;
use crate::social::{self, mutes};
use crate::text::check_prose;
use crate::{characters, rows};

pub(crate) fn send(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    SendMail { to, subject, text, gold, charge, lots, .. }: SendMail<'_>,
) -> Decided<()> {
    let (economy, holder, sink) = (&deal.content.economy, &player.holder, Holder::sink("postage"));
    player.check_service(deal.content, Service::Mail)?;
    check_prose(subject, MAIL_SUBJECT_BYTES, false)?;
    check_prose(text, MAIL_TEXT_BYTES, true)?;
    let stacks = lots.iter().count() as u64;
    require(stacks <= economy.attachments.into(), Refusal::TOO_MANY_STACKS)?;
    require(charge == 0 || stacks > 0 && gold == 0, Refusal::BAD_CHARGE)?;
    require(charge <= deal.rules.max_balance, Refusal::OVER_CAP)?;

    let (receiver, own) = (characters::called(deal, to), mailbox(deal, player.id));
    let bags = deal.items_of(holder);
    let is_wordless = subject.is_empty() && text.is_empty();
    let may_write = if is_wordless { Ok(()) } else { mutes::check_unmuted(deal, player.account) };
    deal.prepare(&[&escrow(), &sink]).and(bags).and(may_write)?;
    let receiver = receiver?.id;
    require(receiver != player.id, Refusal::NOTHING_MOVES)?;
    prepare(deal, receiver).and(social::check_heard(deal, player.id, receiver))?;
    require(mailbox(deal, receiver)?.mails < economy.mailbox.into(), Refusal::MAILBOX_FULL)?;
    let (own, sent_minute) = (own?, deal.now_s / 60);
    let sent = if own.sent_minute == sent_minute { own.sent + 1 } else { 1 };
    require(sent <= economy.mails_per_minute.into(), Refusal::TOO_SOON)?;
    deal.put(rows::Mailbox { sent_minute, sent, ..own });

    let postage = u64::from(economy.postage) + stacks * u64::from(economy.item_postage);
    deal.pay(holder, &sink, player.discounted(postage))?;
    deal.pay(holder, &escrow(), gold)?;
    let mut items = Vec::new();
    for lot in lots.iter() {
        let lot = deal.unbound_lot(holder, lot)?;
        items.push(deal.set_aside(holder, &escrow(), &lot)?);
    }
    let waits_s = if charge > 0 { economy.charged_mail_s } else { economy.mail_s };
    let mail = rows::Mail {
        receiver,
        sender: Some(player.id),
        sender_name: player.name.clone(),
        subject: subject.into(),
        body: text.into(),
        currency: deal.content.belongings.currency.clone(),
        gold,
        charge,
        items,
        expires_at: Some(deal.now_s + u64::from(waits_s)),
        ..Default::default()
    };
    deliver(deal, mail)
}
