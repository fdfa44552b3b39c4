//! Logging in, and what an account can do.
