//! What Throng's bytes mean: buffers, varints, messages and snapshots.
