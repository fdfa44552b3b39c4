//! What moves, what is refused, and what the journal keeps.

use throng_codec::deal::Give;
use throng_codec::messages;
use throng_codec::{Message, Wire};
use throng_core::realm::Ask;
use throng_realm::ledger::{Audit, Goods, Move, Receipt};
use throng_realm::limits::{CURRENCIES_PER_HOLDER, ITEMS_PER_HOLDER, MOVES};
use throng_realm::store::TABLES;
use throng_realm::{Character, Refusal, Request};

use crate::rig::{DAY_S, Rig, forge, hand, pay};

const LARGEST: u64 = i64::MAX as u64;

#[test]
fn an_amount_plus_a_fee_near_any_limit_is_exact_or_refused_and_changes_nothing() {
    let edges = [1 << 31, 1 << 32, 1 << 53, 1 << 63, u64::MAX - 1];
    let amounts = || edges.into_iter().flat_map(|edge: u64| [edge - 2, edge - 1, edge, edge + 1]);
    let (mut exact, mut refused) = (0, 0);
    for cap in [(1 << 32) - 1, (1 << 53) - 1, LARGEST] {
        for (purse, amount, fee) in amounts().filter(|&it| it <= cap).flat_map(|purse| {
            amounts()
                .flat_map(move |amount| [1, 2, 1 << 31, 1 << 63].map(|fee| (purse, amount, fee)))
        }) {
            let mut rig = Rig::new(|rules| rules.max_balance = cap);
            rig.post(&[
                pay("source:a", "escrow:buyer", purse),
                pay("source:b", "escrow:seller", 2),
            ])
            .unwrap();
            let result = rig.post(&[
                pay("escrow:buyer", "sink:fees", fee),
                pay("escrow:buyer", "escrow:seller", amount),
            ]);
            let [purse, amount, fee, cap] = [purse, amount, fee, cap].map(i128::from);
            let is_possible = amount + fee <= purse && 2 + amount <= cap;
            let due =
                if is_possible { [purse - amount - fee, 2 + amount, fee] } else { [purse, 2, 0] };
            assert_eq!(
                ["escrow:buyer", "escrow:seller", "sink:fees"].map(|it| i128::from(rig.gold(it))),
                due
            );
            assert_eq!(result.is_ok(), is_possible);
            *(if is_possible { &mut exact } else { &mut refused }) += 1;
        }
    }
    assert!(exact > 100 && refused > 100);
}

#[test]
fn a_source_or_a_sink_that_would_overflow_refuses() {
    let mut rig = Rig::new(|_| {});
    rig.post(&[pay("source:a", "sink:a", LARGEST)]).unwrap();
    assert_eq!(rig.post(&[pay("source:a", "sink:b", 2)]), Err(Refusal::OVER_CAP));
    assert_eq!(rig.post(&[pay("source:b", "sink:a", 1)]), Err(Refusal::OVER_CAP));
}

#[test]
fn one_item_offered_to_three_in_one_round_reaches_exactly_one() {
    let mut rig = Rig::new(|_| {});
    let sword = rig.post(&[forge("escrow:owner")]).unwrap().items[0];
    let takers = ["escrow:a", "escrow:b", "escrow:c"];
    let offers = takers.map(|taker| rig.request(&[hand("escrow:owner", taker, sword)]));
    let refusals: Vec<_> = rig.ask_all(offers).into_iter().map(Result::err).collect();
    assert_eq!(refusals, [None, Some(Refusal::NOT_HELD), Some(Refusal::NOT_HELD)]);
    assert_eq!(takers.map(|taker| rig.holdings(taker).items.len()), [1, 0, 0]);
}

#[test]
fn a_transaction_with_one_bad_move_moves_nothing_and_says_why() {
    let mut rig = Rig::new(|_| {});
    let gone = rig.post(&[pay("source:a", "escrow:a", 5), forge("sink:void")]).unwrap().items[0];
    let with = |goods| Move { goods, ..pay("source:a", "escrow:b", 1) };
    let bad = [
        (pay("escrow:a", "escrow:b", 5), Refusal::NOT_ENOUGH),
        (pay("escrow:a", "escrow:b", 0), Refusal::NOTHING_MOVES),
        (pay("escrow:a", "escrow:a", 1), Refusal::NOTHING_MOVES),
        (pay("escrow:a", "source:a", 1), Refusal::WRONG_WAY),
        (pay("escrow:a", "character:1", 1), Refusal::NO_SUCH_CHARACTER),
        (pay("escrow:a", "account:18446744073709551615", 1), Refusal::NO_SUCH_ACCOUNT),
        (hand("sink:void", "escrow:b", gone), Refusal::WRONG_WAY),
        (hand("source:smith", "escrow:b", u64::MAX), Refusal::NOT_HELD),
        (Move { giver: "escrow:a".parse().unwrap(), ..forge("escrow:b") }, Refusal::WRONG_WAY),
        (with(Goods::Currency { currency: "Gold\0".into(), amount: 1 }), Refusal::BAD_LABEL),
        (
            with(Goods::NewItem { template: "a".into(), count: 1, version: 0, data: vec![0; 257] }),
            Refusal::TOO_LARGE,
        ),
    ];
    for (bad, refusal) in bad {
        assert_eq!(
            rig.post(&[forge("escrow:b"), pay("escrow:a", "escrow:b", 1), bad]),
            Err(refusal)
        );
    }
    assert_eq!(rig.post(&vec![forge("escrow:b"); MOVES + 1]), Err(Refusal::TOO_LARGE));
    assert_eq!((rig.gold("escrow:a"), rig.holdings("escrow:b")), (5, Default::default()));
}

#[test]
fn a_holder_takes_only_so_many_items_and_currencies() {
    let mut rig = Rig::new(|_| {});
    for _ in 0..ITEMS_PER_HOLDER as usize / MOVES {
        rig.post(&vec![forge("escrow:a"); MOVES]).unwrap();
    }
    assert_eq!(rig.post(&[forge("escrow:a")]), Err(Refusal::NO_ROOM));
    rig.post(&[forge("escrow:a"), hand("escrow:a", "sink:void", 1)]).unwrap();

    let coin = |kind| Move {
        goods: Goods::Currency { currency: format!("c{kind}"), amount: 1 },
        ..forge("escrow:a")
    };
    rig.post(&(0..CURRENCIES_PER_HOLDER).map(coin).collect::<Vec<_>>()).unwrap();
    assert_eq!(rig.post(&[coin(CURRENCIES_PER_HOLDER)]), Err(Refusal::NO_ROOM));
}

#[test]
fn an_operators_id_counts_once_for_ever_and_only_for_the_same_transaction() {
    let mut rig = Rig::new(|rules| rules.journal_s = DAY_S);
    let order = rig.request(&[pay("source:shop", "escrow:a", 7), forge("escrow:a")]);
    let first: Receipt =
        rig.ask_all([order.clone(), order.clone()]).remove(0).unwrap().try_into().unwrap();
    rig.wait(2 * DAY_S);
    assert_eq!(Audit::of(&rig.store).journalled, 0);
    let again: Receipt = rig.ask(order.clone()).unwrap();
    assert_eq!((again.number, again.items, again.is_repeat), (first.number, first.items, true));

    let shield = Goods::NewItem { template: "shield".into(), count: 1, version: 1, data: vec![1] };
    for (position, goods) in
        [pay("source:shop", "escrow:a", 8).goods, shield].into_iter().enumerate()
    {
        let Request::Post(mut other) = order.clone() else { unreachable!() };
        other.moves[position].goods = goods;
        assert_eq!(rig.ask::<Receipt>(Request::Post(other)), Err(Refusal::ID_REUSED));
    }
    assert_eq!((rig.gold("escrow:a"), rig.holdings("escrow:a").items.len()), (7, 1));
}

#[test]
fn old_transactions_leave_the_journal_and_the_books_still_balance() {
    let mut rig = Rig::new(|rules| rules.journal_s = DAY_S);
    let login = rig.log_in("ada");
    let character = rig.create(login, "Ada").unwrap();
    let lease = rig.ask::<Character>(Request::SelectCharacter { login, character }).unwrap().lease;
    let give = |rig: &mut Rig, requests: std::ops::Range<u64>| {
        for request in requests {
            let from_account = request % 2 == 1;
            let gift = Give::new(
                from_account,
                from_account.then_some("ada"),
                "gold",
                60,
                Default::default(),
            );
            let body = gift.to_bytes();
            let request = messages::Request::new(request, None, Give::TAG, &body);
            rig.realm.hear(&Ask::new(character, lease, request, Default::default()).encoded());
            rig.work();
        }
    };
    rig.post(&[forge("sink:void"), forge("escrow:a")]).unwrap();
    give(&mut rig, 0..5001);
    rig.wait(DAY_S);
    give(&mut rig, 5000..5004);
    assert_eq!(Audit::of(&rig.store).journalled, 5006);

    rig.wait(10);
    let (found, rows) = (Audit::of(&rig.store), |name| {
        rig.store.rows(TABLES.iter().find(|table| table.name == name).unwrap()).count()
    });
    assert_eq!((found.transactions, found.journalled, found.items), (5006, 3, 1));
    assert_eq!(["transactions", "moves", "items"].map(rows), [4, 5, 1]);
    assert_eq!(rig.gold("character:1"), 100);
}

#[test]
fn large_transactions_leave_the_journal_over_several_commits() {
    let mut rig = Rig::new(|rules| rules.journal_s = DAY_S);
    for _ in 0..3 * 4096 / MOVES {
        rig.post(&vec![pay("source:shop", "escrow:a", 1); MOVES]).unwrap();
    }
    let commits = rig.realm.stats().commits;
    rig.wait(2 * DAY_S);
    assert_eq!((Audit::of(&rig.store).journalled, rig.realm.stats().commits - commits), (0, 3));
}
