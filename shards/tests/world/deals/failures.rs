//! What has duplicated or destroyed things in other games.

use throng_client::deal::{Asked, Lot, Mail};
use throng_client::{Channel, Refusal, Session};
use throng_codec::messages::Request;
use throng_realm::ledger::Audit;
use throng_realm::store::{Job, TABLES, Value, Write};

use super::town::{ADA, BO, CY, rules, town};
use crate::stage::Stage;

const CAP: u64 = (1 << 53) - 1;

/// Has Bo make the request that `prepare` returns, and kills the server after each number of steps.
/// Once all mail is taken, the three have the gold and the rocks of one of `ends`: without it, or with it.
fn at_each_step<Ask: FnOnce(&mut Session) -> Asked>(
    prepare: impl Fn(&mut Stage, u64) -> Ask,
    ends: [([u64; 3], [u64; 3]); 2],
) {
    let mut seen = Vec::new();
    for steps in (0..26).step_by(2) {
        let (mut stage, _) = town("");
        let rock = stage.grant(ADA, "rock", 1);
        let ask = prepare(&mut stage, rock);
        let request = ask(&mut stage.actors[BO].session).unwrap();
        (0..steps).for_each(|_| stage.step());
        let is_confirmed = stage.actors[BO].outcome(request).is_some_and(|it| it.is_ok());
        stage.crash_town("", 40 * 86_400);
        [ADA, BO, CY].into_iter().for_each(|actor| stage.take_all_mail(actor));
        let end = ends.iter().position(|&end| end == (stage.golds(), stage.counts("rock")));
        assert!(
            end >= Some(is_confirmed.into()),
            "{steps}: {:?}",
            (stage.golds(), stage.counts("rock"))
        );
        seen.push((end, is_confirmed));
        stage.audit();
    }
    seen.dedup();
    assert_eq!(seen, [(Some(0), false), (Some(1), false), (Some(1), true)]);
}

#[test]
fn a_trade_is_whole_or_undone_wherever_the_server_is_killed() {
    let prepare = |stage: &mut Stage, rock| {
        stage.open_trade();
        stage.deal(ADA, |it| it.offer_trade(0, &[rock])).unwrap();
        stage.deal(BO, |it| it.offer_trade(40, &[])).unwrap();
        stage.confirm(ADA).unwrap();
        let (ada, revision) = (stage.actors[ADA].id(), stage.trade(BO).revision);
        move |session: &mut Session| session.confirm_trade(ada, revision)
    };
    at_each_step(prepare, [([100; 3], [1, 0, 0]), ([140, 60, 100], [0, 1, 0])]);
}

#[test]
fn a_bid_is_whole_or_undone_wherever_the_server_is_killed() {
    let prepare = |stage: &mut Stage, rock| {
        let (auction, stall) =
            (stage.list(rock, 20, None).unwrap(), stage.actors[BO].only("stall"));
        stage.deal(CY, |it| it.bid(stall, auction, 20)).unwrap();
        move |session: &mut Session| session.bid(stall, auction, 40)
    };
    at_each_step(prepare, [([109, 100, 80], [0, 0, 1]), ([128, 60, 100], [0, 1, 0])]);
}

#[test]
fn a_mail_claim_is_whole_or_undone_wherever_the_server_is_killed() {
    let prepare = |stage: &mut Stage, rock| {
        let stall = stage.actors[BO].only("stall");
        stage.deal(ADA, |it| it.send_mail(stall, &Mail::to("Bo").attach(rock).charge(40))).unwrap();
        let mail = stage.mail(BO).0[0];
        move |session: &mut Session| session.take_mail(stall, mail)
    };
    at_each_step(prepare, [([95, 100, 100], [1, 0, 0]), ([135, 60, 100], [0, 1, 0])]);
}

#[test]
fn an_expiry_settles_once_wherever_the_server_is_killed() {
    let (mut stage, stall) = town("");
    let rock = stage.grant(ADA, "rock", 1);
    let auction = stage.list(rock, 20, None).unwrap();
    stage.deal(BO, |it| it.bid(stall, auction, 20)).unwrap();
    let (before, mut settled) = (Audit::of(&stage.back.store).transactions, Vec::new());
    for jobs in 0..12 {
        stage.crash(&rules(""), 1);
        for _ in 0..jobs {
            let later_s = 2 * crate::stage::UNIX_S;
            let Some(job) = stage.back.realm.next_job(0, later_s).unwrap() else { break };
            let found = stage.back.store.carry_out(job);
            stage.back.realm.finish(0, found);
        }
        stage.audit();
        settled.push(Audit::of(&stage.back.store).transactions - before);
    }
    settled.dedup();
    stage.gather();
    assert_eq!((settled, stage.mail(BO).1), (vec![0, 1], vec!["auction_won 0 1".into()]));
}

#[test]
fn of_a_trade_a_mail_and_an_auction_of_one_item_in_one_tick_exactly_one_succeeds() {
    for first in 0..3 {
        let (mut stage, stall) = town("");
        let rock = stage.grant(ADA, "rock", 1);
        stage.open_trade();
        let session = &mut stage.actors[ADA].session;
        let requests = [0, 1, 2].map(|turn| match (first + turn) % 3 {
            0 => session.offer_trade(0, &[rock]),
            1 => session.send_mail(stall, &Mail::to("Cy").attach(rock)),
            _ => session.list_auction(stall, rock, 5, None, 24),
        });
        stage.run_ms(300);
        let outcomes = requests.map(|it| stage.actors[ADA].outcome(it.unwrap()).unwrap().is_ok());
        assert_eq!(outcomes, [true, false, false]);
        stage.audit();
    }
}

#[test]
fn amounts_near_any_limit_give_the_exact_result_or_change_nothing() {
    let shop = r#"
        items.gem = { value = 1e9, stack = 10000 }
        vendors.shop = { stock = [{ item = "gem" }], buys_at = 1 }
        creatures.grocer = { wanders = false, vendor = "shop" }
        spawns.grocer = { map = "field", creature = "grocer", at = [129, 32] }"#;
    let (mut stage, stall) = town(shop);
    let grocer = stage.actors[ADA].only("grocer");
    stage.grant_gold(ADA, CAP - 100);
    let near = |bits: u32| {
        [(1u128 << bits) - 2, (1 << bits) - 1, 1 << bits].map(|it| it.min(u64::MAX.into()) as u64)
    };
    for amount in [31, 32, 53, 63, 64].into_iter().flat_map(near) {
        let before = stage.golds()[ADA];
        let sent = stage.deal(ADA, |it| it.send_mail(stall, &Mail::to("Bo").gold(amount)));
        let cost = amount.checked_add(2).filter(|&cost| cost <= before);
        assert_eq!(
            (sent.is_ok(), before - stage.golds()[ADA]),
            (cost.is_some(), cost.unwrap_or(0))
        );

        let (ore, before) = (stage.grant(ADA, "ore", 1), stage.golds()[ADA]);
        let fee = stage.list(ore, amount, None).map(|_| before - stage.golds()[ADA]);
        assert_eq!(
            fee,
            if amount <= CAP { Ok(amount.div_ceil(100)) } else { Err(Refusal::OVER_CAP) }
        );
        _ = stage.deal(ADA, |it| it.destroy(ore));
    }
    let before = stage.golds()[ADA];
    assert_eq!(stage.deal(ADA, |it| it.buy(grocer, "gem", u32::MAX)), Err(Refusal::BAD_COUNT));
    stage.deal(ADA, |it| it.buy(grocer, "gem", 10_000)).unwrap();
    assert_eq!(before - stage.golds()[ADA], 10_000_000_000_000);

    stage.grant_gold(ADA, CAP - stage.golds()[ADA] - 1_000_000_000);
    let gems = stage.actors[ADA].first("gem");
    assert_eq!(stage.deal(ADA, |it| it.sell(grocer, Lot::new(gems, 2))), Err(Refusal::OVER_CAP));
    stage.deal(ADA, |it| it.sell(grocer, Lot::new(gems, 1))).unwrap();
    assert_eq!((stage.golds()[ADA], stage.counts("gem")[ADA]), (CAP, 9999));
    stage.audit();
}

/// Ada has a sale, a mail, an auction with a bid and an open trade.
fn busy_town() -> Stage {
    let (mut stage, stall) = town(
        r#"vendors.shop = {}
        creatures.grocer = { wanders = false, vendor = "shop" }
        spawns.grocer = { map = "field", creature = "grocer", at = [129, 32] }"#,
    );
    let (grocer, ore) = (stage.actors[ADA].only("grocer"), stage.grant(ADA, "ore", 10));
    let one = Lot::new(ore, 1);
    stage.deal(ADA, |it| it.sell(grocer, one)).unwrap();
    stage.deal(ADA, |it| it.send_mail(stall, &Mail::to("Bo").gold(5).attach(one))).unwrap();
    let auction = stage.list(one, 20, None).unwrap();
    stage.deal(BO, |it| it.bid(stall, auction, 20)).unwrap();
    stage.open_trade();
    stage.deal(ADA, |it| it.offer_trade(0, &[ore])).unwrap();
    stage
}

#[test]
fn the_audit_finds_goods_in_any_escrow_that_nothing_claims_or_that_two_claim() {
    let stage = busy_town();
    stage.audit();
    for name in ["sales", "mails", "auctions", "traders"] {
        let table = *TABLES.iter().find(|it| it.name == name).unwrap();
        let row = stage.back.store.rows(table).next().unwrap().clone();
        let mut twin = row.clone();
        twin[0] = Value::Integer(999);
        for &(column, _) in table.indexes.iter().filter(|(_, is_unique)| *is_unique) {
            twin[column] = Value::Bytes(Vec::new());
        }
        let twice = if name == "traders" { "no other side" } else { "keeps for another" };
        for (deletes, inserts, problem) in
            [(vec![table.key(&row)], vec![], "nothing claims it"), (vec![], vec![twin], twice)]
        {
            let mut store = stage.back.store.clone();
            store
                .carry_out(Job::Commit(vec![Write { table, deletes, updates: vec![], inserts }]))
                .unwrap();
            let listed = Audit::of(&store).listed.join("; ");
            assert!(listed.contains(problem), "{name}: {listed}");
        }
    }
}

#[test]
fn requests_of_any_bytes_leave_the_books_sound() {
    let (mut stage, mut random) = (busy_town(), fastrand::Rng::with_seed(1));
    let others = [stage.actors[ADA].only("stall"), stage.actors[ADA].only("grocer")];
    let before = stage.back.realm.stats().refused;
    let largest = [&[0xff; 9][..], &[1]].concat();
    let pieces: [&[u8]; 8] =
        [&[0], &[0], &[1], &[2], &[5], b"\x02Bo", &[0xff, 0xff, 0xff, 0xff, 0x0f], &largest];
    for number in 0..6000 {
        let body = Vec::from_iter((0..random.u8(..7)).map(|_| pieces[random.usize(..8)])).concat();
        let request = Request::new(number, random.choice(others), number as u32 / 3 % 140, &body);
        stage.actors[number as usize % 3].session.send(Channel::Ordered, &request).unwrap();
        stage.step();
    }
    assert!(stage.back.realm.stats().refused - before > 4000);
    assert!(stage.actors.iter().all(|actor| actor.closed().is_none()));
    stage.audit();
}
