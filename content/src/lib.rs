//! Throng's world files: map import and the generated map.
