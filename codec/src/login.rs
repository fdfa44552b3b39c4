//! The JSON of the login routes, which `docs/reference/login.md` describes. Bytes are written in hex.
//!
//! A shape that holds a secret has no `Debug`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Starts the path of every route.
pub const PREFIX: &str = "/api/v1";

/// The one way of stretching and proving a password that there is so far.
pub const SCHEME: u8 = 1;

/// Carries the time at which a service request was signed.
pub const TIMESTAMP_HEADER: &str = "throng-timestamp";

/// Carries the signature of a service request.
pub const SIGNATURE_HEADER: &str = "throng-signature";

/// What the signature of a service request covers.
pub fn signed_bytes(timestamp: &str, body: &[u8]) -> Vec<u8> {
    [timestamp.as_bytes(), b"\n", body].concat()
}

macro_rules! shapes {
    ($($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $name {
            /// Takes the fields in order.
            #[allow(clippy::too_many_arguments)]
            pub fn new($($field: $type),*) -> Self {
                Self { $($field),* }
            }
        }
    )*};
}

shapes! {
    /// The body of every answer whose status is not 2xx.
    #[derive(Debug)]
    Problem {
        /// A [refusal's name](crate::Refusal::name), or one of the login role's own.
        error: String,
        /// The cause and the cure, in English.
        message: String,
        /// The ban, if that is the cause.
        #[serde(skip_serializing_if = "Option::is_none")]
        ban: Option<Ban>,
    }

    /// Keeps an account out.
    #[derive(Debug)]
    Ban {
        /// When it ends, in seconds since 1970. Without that it lasts until it is lifted.
        until_s: Option<u64>,
        /// What the operator tells the player.
        reason: String,
    }

    /// The realm list.
    #[derive(Debug)]
    Realms {
        /// The realms that this address serves.
        realms: Vec<Realm>,
    }

    /// A world to play in.
    #[derive(Debug)]
    Realm {
        /// Its number in its cluster.
        id: u8,
        /// Where its routes and its browser client are on this host: empty, or like `/realms/1`.
        path: String,
        /// What its operator calls it.
        name: String,
        /// The players in the world.
        players: u64,
        /// Those who wait for a place.
        queued: u64,
        /// The players that it takes.
        capacity: u64,
        /// `low`, `medium`, `high`, `full`, `maintenance` or `offline`.
        load: String,
        /// Whether players can make accounts.
        registration_open: bool,
        /// Whether players can be guests.
        guests_allowed: bool,
    }

    /// What checks a password.
    Credential {
        /// How it was made: [`SCHEME`].
        scheme: u8,
        /// Random, and new for each password.
        #[serde(with = "hex")]
        salt: [u8; 16],
        /// SRP's `v`.
        #[serde(with = "hex")]
        verifier: Vec<u8>,
    }

    /// Gives an account a name and a password.
    Registration {
        /// The name.
        name: String,
        /// The password's stand-in.
        credential: Credential,
    }

    /// Names an account or a character.
    #[derive(Debug)]
    Named {
        /// As the player typed it.
        name: String,
    }

    /// The server's half of a password login.
    Challenge {
        /// Names it in the one [`Proof`] that it takes.
        #[serde(with = "hex")]
        challenge: [u8; 32],
        /// That of the account's credential.
        scheme: u8,
        /// That of the account's credential.
        #[serde(with = "hex")]
        salt: [u8; 16],
        /// SRP's `B`.
        #[serde(with = "hex")]
        server_public: Vec<u8>,
    }

    /// The client's half.
    Proof {
        /// What it answers.
        #[serde(with = "hex")]
        challenge: [u8; 32],
        /// SRP's `A`.
        #[serde(with = "hex")]
        client_public: Vec<u8>,
        /// SRP's `M1`.
        #[serde(with = "hex")]
        client_proof: Vec<u8>,
    }

    /// Replaces a password.
    PasswordChange {
        /// Of the old one.
        proof: Proof,
        /// For the new one.
        credential: Credential,
    }

    /// Sets a password with an operator's code.
    Reset {
        /// The code.
        code: String,
        /// For the new password.
        credential: Credential,
    }

    /// Logs a guest in again.
    Guest {
        /// From the guest's first [`Grant`].
        guest_key: String,
    }

    /// A studio's request for a [`Ticket`].
    #[derive(Debug)]
    TicketRequest {
        /// The studio's own id for the account.
        external_id: String,
        /// Tells apart two requests that are otherwise the same.
        nonce: Option<String>,
    }

    /// The right to log in once, within a minute.
    Ticket {
        /// The ticket.
        ticket: String,
    }

    /// A session that has begun.
    Grant {
        /// The bearer token for further routes.
        session: String,
        /// When it expires, in seconds since 1970.
        expires_s: u64,
        /// Whose it is.
        account: Profile,
        /// SRP's `M2`, in answer to a [`Proof`].
        #[serde(default, skip_serializing_if = "Vec::is_empty", with = "hex")]
        server_proof: Vec<u8>,
        /// What a new guest keeps to come back.
        #[serde(skip_serializing_if = "Option::is_none")]
        guest_key: Option<String>,
    }

    /// An account as its player sees it.
    #[derive(Debug)]
    Profile {
        /// Its id.
        id: u64,
        /// Its name, if it has one.
        name: Option<String>,
        /// `player`, `game_master` or `administrator`.
        role: String,
        /// Whether it is a guest's.
        is_guest: bool,
    }

    /// A character.
    #[derive(Debug)]
    Character {
        /// Its id, which no other ever gets.
        id: u64,
        /// Its name.
        name: String,
        /// When it was made, in seconds since 1970.
        created_s: u64,
        /// It has been deleted, and can be restored until then.
        erase_at_s: Option<u64>,
        /// The id of its class, if the world has that.
        class: Option<String>,
        /// The id of its race, if the world has that.
        race: Option<String>,
        /// Its level when it was last saved.
        level: u8,
        /// The option of each feature, by the feature's id.
        appearance: BTreeMap<String, String>,
    }

    /// Asks for a character. The world chooses what is left out.
    #[derive(Debug, Default)]
    NewCharacter {
        /// As the player typed it.
        name: String,
        /// The id of a class.
        class: Option<String>,
        /// The id of a race.
        race: Option<String>,
        /// The id of one of the race's starts.
        start: Option<String>,
        /// The option of each feature, by the feature's id.
        #[serde(default)]
        appearance: BTreeMap<String, String>,
    }

    /// What a [`NewCharacter`] can choose from.
    #[derive(Debug)]
    Creation {
        /// The classes.
        classes: Vec<Card>,
        /// The races.
        races: Vec<Race>,
        /// The features of appearance.
        features: Vec<Feature>,
    }

    /// How a client shows something to choose.
    #[derive(Debug)]
    Card {
        /// What a request calls it.
        id: String,
        /// What a player calls it.
        name: String,
        /// What a tooltip says.
        description: String,
        /// Its icon.
        icon: String,
        /// Its model.
        model: String,
    }

    /// A people.
    #[derive(Debug)]
    Race {
        /// How it is shown.
        #[serde(flatten)]
        card: Card,
        /// The ids of the classes that it can be.
        classes: Vec<String>,
        /// The places that it can start at. The first is the default.
        starts: Vec<Card>,
    }

    /// One feature of appearance, such as hair.
    #[derive(Debug)]
    Feature {
        /// How it is shown.
        #[serde(flatten)]
        card: Card,
        /// Which byte of a [`Look`](crate::play::Look)'s appearance has the place of its option.
        slot: u8,
        /// The choices.
        options: Vec<String>,
    }

    /// An account's characters.
    #[derive(Debug)]
    Characters {
        /// Oldest first.
        characters: Vec<Character>,
    }

    /// The right to play a character.
    Selection {
        /// A connect token.
        #[serde(with = "hex")]
        token: Vec<u8>,
    }
}

impl NewCharacter {
    /// One that leaves every choice to the world.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Chooses its class.
    #[must_use]
    pub fn class(self, id: &str) -> Self {
        Self { class: Some(id.into()), ..self }
    }

    /// Chooses its race.
    #[must_use]
    pub fn race(self, id: &str) -> Self {
        Self { race: Some(id.into()), ..self }
    }

    /// Chooses where it starts.
    #[must_use]
    pub fn start(self, id: &str) -> Self {
        Self { start: Some(id.into()), ..self }
    }

    /// Chooses one feature of its appearance.
    #[must_use]
    pub fn feature(mut self, id: &str, option: &str) -> Self {
        self.appearance.insert(id.into(), option.into());
        self
    }
}
