//! A steady tick allocates nothing.
#![allow(unsafe_code, reason = "the counting allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use throng_client::{Channel, Gift};
use throng_shards::Counter;

use crate::stage::{Stage, wilds};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system allocator unchanged. The provided `realloc` and
// `alloc_zeroed` call `alloc`, and so are counted too.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The allocations that `work` makes on this thread.
pub fn counted(work: impl FnOnce()) -> u64 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn a_steady_tick_with_hand_offs_messages_gifts_saves_and_loss_allocates_nothing() {
    let mut stage = Stage::new(wilds(160, 300), 4);
    for index in 0..30 {
        let hero = stage.enrol(&format!("Hero {index}"));
        let lease = stage.select(hero);
        stage.dial_with(hero.id, None, Some(lease));
    }
    stage.populate(30);
    stage.loss = 0.02;
    let play = |stage: &mut Stage, seconds| {
        for _ in 0..seconds {
            stage
                .actors
                .iter_mut()
                .for_each(|actor| actor.session.ping(Channel::Ordered, &[7; 600]).unwrap());
            for (index, actor) in stage.actors[..30].iter_mut().enumerate() {
                let gift = Gift::to(format!("Hero {}", (index + 1) % 30)).currency("gold", 1);
                actor.session.give(&gift).unwrap();
            }
            stage.run_ms(1000);
            stage.sent.clear();
        }
    };
    // Joining allocates, and pools and tables grow to their working size.
    play(&mut stage, 15);
    assert!(std::mem::take(&mut stage.allocations) > 0);

    let counters = [Counter::Handoffs, Counter::Forwarded, Counter::Snapshots];
    let before = counters.map(|counter| stage.total(counter));
    play(&mut stage, 10);
    assert_eq!(stage.allocations, 0);
    let stats = stage.back.realm.stats();
    assert!(stats.saves > 150 && stats.transactions > 700);
    // Only a player's hand-off leaves datagrams to forward.
    let [handoffs, forwarded, snapshots] =
        [0, 1, 2].map(|index| stage.total(counters[index]) - before[index]);
    assert!(
        handoffs > 50 && forwarded > 10 && snapshots > 10_000,
        "{handoffs} {forwarded} {snapshots}"
    );
}
