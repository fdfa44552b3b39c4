//! Throng's game state: SoA storage, SIMD systems and the spatial grid.
