//! The Throng client SDK: connection, prediction and interpolation.
