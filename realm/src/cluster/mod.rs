//! A realm and its world nodes, without I/O. `docs/operate/cluster.md` says how it behaves.
//!
//! A node's [`Uplinks`] and a realm's [`Hub`] exchange [`Frame`]s, which may be lost, repeated or
//! late. The realm decides in its rounds, so the database alone says who has what.

pub(crate) mod berths;
mod directory;
mod hub;
mod instances;
pub mod limits;
mod matter;
pub(crate) mod placement;
mod protocol;
mod stream;
mod survey;
mod uplink;
mod uplinks;

pub(crate) use self::berths::direct;
pub(crate) use self::directory::{Origin, numbered, tidy, vouch};
pub use self::hub::Hub;
pub(crate) use self::matter::{Matter, Notice};
pub use self::protocol::{Condition, Entrance, Frame, Profile, Unreadable, Versioned};
pub use self::stream::{Segment, Stream};
pub use self::survey::Entrances;
pub(crate) use self::survey::Survey;
pub use self::uplinks::{Standing, Uplinks};
