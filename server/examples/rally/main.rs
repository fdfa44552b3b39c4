//! Rally, a racing game: the `throng` command with one module of its own.
//!
//! `docs/start/tutorial.md` walks through it.

mod laps;

#[global_allocator]
static ALLOCATOR: throng::Allocator = throng::Allocator;

fn main() -> std::process::ExitCode {
    throng::Server::default().module::<laps::Laps>().main()
}
