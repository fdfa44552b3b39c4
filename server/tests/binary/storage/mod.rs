//! The database, on both engines.

/// Makes a test for each engine of each of these functions, which take a [`site::Site`].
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

mod backups;
mod contract;
mod driving;
mod lost_replies;
mod migrations;
mod outages;
pub mod postgres;
mod routes;
mod serving;
pub mod site;
mod verifying;
