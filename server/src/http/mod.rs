//! What the routes of the player address and of the admin address share.

mod failure;
mod input;

pub(crate) use self::failure::{Failure, Reply};
pub(crate) use self::input::{Body, Id, parse};
