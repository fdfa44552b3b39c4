//! What the player address offers to browsers. `client/web/test` plays in a real one.

mod gateway;
mod site;
