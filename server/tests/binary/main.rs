//! The real binary, over real sockets.
#![allow(clippy::unwrap_used)]

/// Makes a test for each engine of each of these functions, which take a `Site`.
macro_rules! on_both_engines {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use crate::storage::site::Site;

            #[test]
            fn sqlite() {
                super::$test(Site::sqlite());
            }

            #[test]
            fn postgres() {
                Site::postgres().map(super::$test);
            }
        }
    )*};
}

mod accounts;
mod adventure;
mod bad_input;
mod browsers;
mod characters;
mod cluster;
mod compatibility;
mod crashes;
mod layering;
mod manual;
mod maps;
mod modules;
mod network;
mod operations;
mod paths;
mod play;
mod player;
mod public_maps;
mod reports;
mod rig;
mod storage;
mod tools;
mod tutorial;
mod world_files;
