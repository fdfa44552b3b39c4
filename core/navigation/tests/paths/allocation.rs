//! A steady query allocates nothing, and a world needs little memory for paths.
#![allow(unsafe_code, reason = "the counting allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use fastrand::Rng;
use throng_navigation::{Atlas, Chart, Pathfinder};

use crate::lands::{Patch, generated};

thread_local! {
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system allocator unchanged. The provided `realloc` and
// `alloc_zeroed` call `alloc`, and so are counted too.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get() + layout.size());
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

fn allocated_bytes(work: impl FnOnce()) -> usize {
    let before = BYTES.get();
    work();
    BYTES.get() - before
}

#[test]
fn queries_among_swinging_doors_allocate_only_the_first_time() {
    let mut random = Rng::with_seed(1);
    let mut patch = Patch::new(&mut random, 12);
    let (mut atlas, mut pathfinder) = (Atlas::of(&patch.terrain), Pathfinder::default());
    let queries = [(); 100].map(|()| {
        patch.swing_doors(&mut random);
        (patch.terrain.clone(), patch.place(&mut random), patch.place(&mut random))
    });
    let mut ask = || {
        for (terrain, from, to) in &queries {
            _ = pathfinder.find(&mut atlas, terrain, *from, *to, &mut { u32::MAX });
        }
    };
    assert!(allocated_bytes(&mut ask) > 0);
    assert_eq!(allocated_bytes(&mut ask), 0);
}

#[test]
fn an_instance_of_a_small_map_takes_under_a_kilobyte() {
    let terrain = generated(128, 1);
    let chart = Chart::new(&terrain, [0; 2]).into();
    let bytes = allocated_bytes(|| {
        let (mut atlas, _) = (Atlas::new(&terrain), Pathfinder::default());
        atlas.set_sector([0; 2], Some(chart));
    });
    assert!(bytes < 1_000, "{bytes}");
}
