//! What Throng's benchmarks share. Run them with `cargo bench`.
//!
//! `kernels` times the inner loops with criterion. `transport` runs one workload on Throng, `renet`
//! and `rusty_enet`, beside bare socket calls.

mod cores;
mod link;

pub use cores::on_two_cores;
pub use link::{Caller, Direction, Listener, Pair, UNIX_S, client_ip, gate_settings};
