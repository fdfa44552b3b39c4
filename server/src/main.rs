//! The `throng` binary.

/// It keeps the heap in huge pages. A shard reads thousands of connections in no order, and with
/// small pages nearly each read would miss the TLB.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    throng::main()
}
