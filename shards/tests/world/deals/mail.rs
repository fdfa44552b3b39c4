//! Mail, cash on delivery and expiry.

use throng_client::Refusal;
use throng_client::deal::{Lot, Mail, MailPage, Mailbox, OpenedMail};
use throng_realm::ledger::Audit;
use throng_realm::{Character, Request};

use super::town::{ADA, BO, CY, town};
use crate::stage::Hero;

#[test]
fn mail_waits_for_its_receiver_alone_and_keeps_what_does_not_fit() {
    let (mut stage, stall) = town("");
    let ore = stage.grant(ADA, "ore", 10);
    let mail =
        Mail::to("bo").subject("<b>Ore</b>").text("One\ntwo").gold(30).attach(Lot::new(ore, 4));
    stage.deal(ADA, |it| it.send_mail(stall, &mail)).unwrap();
    assert_eq!((stage.golds(), stage.counts("ore")), ([65, 100, 100], [6, 0, 0]));

    let stall = stage.crash_town("", 1);
    assert_eq!(stage.actors[BO].session.latest::<Mailbox>().unwrap().unread, 1);
    let id = stage.mail(BO).0[0];
    assert_eq!(stage.deal(CY, |it| it.take_mail(stall, id)), Err(Refusal::NO_SUCH_MAIL));
    stage.deal(BO, |it| it.open_mail(id)).unwrap();
    let OpenedMail { heading, text, .. } = stage.actors[BO].session.latest().unwrap();
    assert_eq!([heading.from, heading.subject, text], ["Ada", "<b>Ore</b>", "One\ntwo"]);

    let [rock, ..] = [(); 3].map(|()| stage.grant(BO, "rock", 1));
    assert_eq!(stage.deal(BO, |it| it.take_mail(stall, id)), Err(Refusal::BAGS_FULL));
    assert_eq!(stage.deal(BO, |it| it.discard_mail(id)), Err(Refusal::MAIL_NOT_EMPTY));
    stage.deal(BO, |it| it.take_from_mail(stall, id, true, &[])).unwrap();
    stage.deal(BO, |it| it.destroy(rock)).unwrap();
    stage.deal(BO, |it| it.take_mail(stall, id)).unwrap();
    assert_eq!(stage.deal(BO, |it| it.take_mail(stall, id)), Err(Refusal::NOTHING_MOVES));
    stage.deal(BO, |it| it.discard_mail(id)).unwrap();
    assert_eq!((stage.golds(), stage.counts("ore")), ([65, 130, 100], [6, 4, 0]));
    stage.audit();
}

#[test]
fn cash_on_delivery_is_paid_with_the_taking_or_the_goods_go_back_once() {
    let (mut stage, stall) = town("");
    for charge in [70, 70, 5] {
        let mail = Mail::to("Bo").attach(stage.grant(ADA, "rock", 1)).charge(charge);
        stage.deal(ADA, |it| it.send_mail(stall, &mail)).unwrap();
    }
    let ids = stage.mail(BO).0;
    stage.deal(BO, |it| it.take_mail(stall, ids[0])).unwrap();
    assert_eq!(stage.deal(BO, |it| it.take_mail(stall, ids[1])), Err(Refusal::NOT_ENOUGH));
    stage.deal(BO, |it| it.return_mail(ids[2])).unwrap();

    for _ in 0..2 {
        stage.crash_town("", 40 * 86_400);
        assert_eq!(stage.mail(ADA).1, ["payment 70 0", "returned 0 1", "returned 0 1"]);
        assert!(stage.mail(BO).0.is_empty());
    }
    stage.take_all_mail(ADA);
    assert_eq!((stage.golds(), stage.counts("rock")), ([155, 30, 100], [2, 1, 0]));
    stage.audit();
}

#[test]
fn bad_mail_is_refused_and_costs_nothing() {
    let (mut stage, stall) =
        town("economy = { attachments = 2, mailbox = 21, mails_per_minute = 99 }");
    let [rock, other] = [ADA, BO].map(|actor| stage.grant(actor, "rock", 1));
    stage.deal(CY, |it| it.ignore("Ada")).unwrap();
    for (mail, refusal) in [
        (Mail::to("Nobody"), Refusal::NO_SUCH_CHARACTER),
        (Mail::to("Ada"), Refusal::NOTHING_MOVES),
        (Mail::to("Cy"), Refusal::IGNORED),
        (Mail::to("Bo").subject("a\nb"), Refusal::CONTROL_CHARACTER),
        (Mail::to("Bo").text("\u{1b}[2J"), Refusal::CONTROL_CHARACTER),
        (Mail::to("Bo").text("ü".repeat(1001)), Refusal::TEXT_TOO_LONG),
        (Mail::to("Bo").gold(99), Refusal::NOT_ENOUGH),
        (Mail::to("Bo").charge(5), Refusal::BAD_CHARGE),
        (Mail::to("Bo").attach(other), Refusal::NOT_HELD),
        (Mail::to("Bo").attach(rock).attach(rock), Refusal::NOT_HELD),
        (Mail::to("Bo").attach(rock).attach(rock).attach(rock), Refusal::TOO_MANY_STACKS),
    ] {
        assert_eq!(stage.deal(ADA, |it| it.send_mail(stall, &mail)), Err(refusal), "{mail:?}");
    }
    stage.mute("Ada", Some(100));
    assert_eq!(
        stage.deal(ADA, |it| it.send_mail(stall, &Mail::to("Bo").text("a"))),
        Err(Refusal::MUTED)
    );
    assert_eq!((stage.golds()[ADA], stage.counts("rock")[ADA]), (100, 1));

    let sent = [(); 22].map(|()| stage.deal(ADA, |it| it.send_mail(stall, &Mail::to("Bo"))));
    assert_eq!(sent[20..], [Ok(()), Err(Refusal::MAILBOX_FULL)]);
    assert_eq!(stage.mail(BO).0.len(), 20);
    let next = stage.actors[BO].session.latest::<MailPage>().unwrap().next.to_vec();
    stage.deal(BO, |it| it.list_mail(&next)).unwrap();
    let MailPage { mails, next, .. } = stage.actors[BO].session.latest().unwrap();
    assert_eq!((mails.iter().count(), next), (1, &[][..]));
}

#[test]
fn what_an_erased_character_was_sent_goes_back_however_much_it_is() {
    let (mut stage, stall) =
        town("economy = { postage = 0, mailbox = 300, mails_per_minute = 300 }");
    let Hero { login, id } = stage.enrol("Dee");
    stage.grant_gold(ADA, 100);
    for _ in 0..200 {
        stage.actors[ADA].session.send_mail(stall, &Mail::to("Dee").gold(1)).unwrap();
        stage.run_ms(16);
    }
    stage.run_ms(200);
    stage.ask::<Character>(Request::DeleteCharacter { login, character: id });
    for (mails, characters) in [(128, 4), (200, 3)] {
        stage.back.skipped_s += 8 * 86_400;
        stage.run_until(|it| {
            it.actors[ADA].session.latest::<Mailbox>().is_some_and(|it| it.mails == mails)
        });
        assert_eq!(Audit::of(&stage.back.store).characters, characters);
        stage.audit();
    }
}
