//! characters.
