//! The `throng` binary.

#[global_allocator]
static ALLOCATOR: throng::Allocator = throng::Allocator;

fn main() -> std::process::ExitCode {
    throng::Server::default().main()
}
