//! The movement step that Throng's server and clients share.
