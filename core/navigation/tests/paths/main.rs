//! Paths and lines of sight, against plain references and the real movement step.
#![allow(clippy::unwrap_used)]

mod allocation;
mod lands;
mod optimal;
mod queries;
mod reference;
mod sight;
mod walking;
