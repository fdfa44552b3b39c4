//! Runs each target on its seeds, and on the inputs that have found bugs.

use std::fs;
use std::path::Path;

fn replay(name: &str, target: fn(&[u8])) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs").join(name);
    for entry in fs::read_dir(folder).expect("the target has inputs") {
        let path = entry.expect("the folder is readable").path();
        println!("{}", path.display());
        target(&fs::read(path).expect("the input is readable"));
    }
}

macro_rules! replays {
    ($($target:ident),*) => {$(
        #[test]
        fn $target() {
            replay(stringify!($target), throng_fuzz_targets::$target);
        }
    )*};
}

replays!(
    datagrams, fragments, grid, handshake, messages, moving_ai, pack, requests, snapshots, tiled,
    world
);
