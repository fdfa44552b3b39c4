//! The Throng client SDK: connection, prediction and interpolation.
//!
//! Call [`Client::update`] once a frame with the player's input, take the [`Event`]s, and draw
//! [`me`](Session::me) and [`entities`](Session::entities). `examples/walk.rs` is a whole client.
//! [`Session`] is the same without a socket or a clock, for other transports and for simulation.
//! [`game`] has what fighting, growing and templates need, and [`deal`] has items, trade, chat,
//! groups and quests.

/// For `throng bots` and `throng bench`. It is no part of the API.
#[cfg(feature = "bots")]
#[doc(hidden)]
pub mod bots;
mod character;
mod client;
mod clock;
pub mod deal;
mod dealings;
mod entity;
mod event;
mod fetch;
pub mod game;
#[cfg(feature = "login")]
mod gateway;
mod gift;
mod inbox;
#[cfg(feature = "login")]
pub mod login;
mod map;
mod play;
mod pose;
mod prediction;
mod route;
mod session;
mod templates;
#[cfg(feature = "updates")]
pub mod updates;
mod view;

pub use character::{Change, Character, Holdings, Item};
pub use client::Client;
pub use dealings::{RequestError, RequestId};
pub use entity::Entity;
pub use event::Event;
pub use gift::Gift;
pub use map::Map;
pub use pose::Pose;
pub use route::Transport;
pub use session::{Options, Session, Stats};
pub use throng_codec::{Channel, EntityId, Input, Key, Mode, Refusal};
pub use throng_movement::Terrain;
pub use throng_netio::{
    Close, CloseReason, ConnectToken, Datagram, DropReason, SendBatch, SendError,
};

/// The means to define a game's own messages.
pub mod wire {
    pub use throng_codec::{
        DecodeError, Envelope, List, Message, Reader, Wire, Writer, wire_structs,
    };
}
