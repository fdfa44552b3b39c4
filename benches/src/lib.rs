//! Throng's benchmarks.
