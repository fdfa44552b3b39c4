//! A studio's own server.

mod bounties;

#[global_allocator]
static ALLOCATOR: throng::Allocator = throng::Allocator;

fn main() -> std::process::ExitCode {
    throng::Server::default().module::<bounties::Bounties>().main()
}
