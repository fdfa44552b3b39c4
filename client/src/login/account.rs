//! What a player who has logged in can do.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::de::IgnoredAny;
use throng_codec::login::{
    Character, Characters, Grant, Named, NewCharacter, PasswordChange, Profile, Registration,
    Selection,
};
use throng_netio::ConnectToken;
use ureq::http::Method;

use super::http::{Http, json};
use super::portal::challenge;
use super::{Error, Result, Secret, entropy};

/// An account that has logged in. Clones share its session, which outlasts restarts of the server.
#[derive(Clone)]
pub struct Account {
    http: Http,
    state: Arc<Mutex<State>>,
}

struct State {
    session: String,
    profile: Profile,
    guest_key: Option<String>,
}

impl From<Grant> for State {
    fn from(grant: Grant) -> Self {
        Self { session: grant.session, profile: grant.account, guest_key: grant.guest_key }
    }
}

impl Account {
    pub(super) fn granted(http: &Http, grant: Grant) -> Self {
        Self { http: http.clone(), state: Arc::new(Mutex::new(grant.into())) }
    }

    pub(super) fn continued(http: &Http, session: &str) -> Result<Self> {
        let profile = bearing(http, session).send(Method::GET, "/account", &[])?;
        let state = State { session: session.into(), profile, guest_key: None };
        Ok(Self { http: http.clone(), state: Arc::new(Mutex::new(state)) })
    }

    /// Its id.
    pub fn id(&self) -> u64 {
        self.state().profile.id
    }

    /// Its name. Guests and a studio's accounts have none until they [take](Self::take_name) one.
    pub fn name(&self) -> Option<String> {
        self.state().profile.name.clone()
    }

    /// `player`, `game_master` or `administrator`, as it was at login.
    pub fn role(&self) -> String {
        self.state().profile.role.clone()
    }

    /// Whether it is a guest's.
    pub fn is_guest(&self) -> bool {
        self.state().profile.is_guest
    }

    /// The key of a guest who has just [registered](super::Portal::register_guest).
    pub fn guest_key(&self) -> Option<String> {
        self.state().guest_key.clone()
    }

    /// The session's bearer token. It is a secret.
    pub fn session(&self) -> String {
        self.state().session.clone()
    }

    /// Its characters, oldest first, with those that are deleted and can still be restored.
    pub fn characters(&self) -> Result<Vec<Character>> {
        self.http().send(Method::GET, "/characters", &[]).map(|list: Characters| list.characters)
    }

    /// Makes a character with the world's defaults.
    pub fn create(&self, name: &str) -> Result<Character> {
        self.create_with(&NewCharacter::named(name))
    }

    /// Makes a character with choices from [`Portal::creation`](super::Portal::creation).
    pub fn create_with(&self, character: &NewCharacter) -> Result<Character> {
        self.http().post("/characters", character)
    }

    /// Renames a character, which leaves the world if it is in it.
    pub fn rename(&self, character: u64, name: &str) -> Result<Character> {
        let body = json(&Named::new(name.into()));
        self.http().send(Method::PATCH, &format!("/characters/{character}"), &body)
    }

    /// Deletes a character. It can be restored until its `erase_at_s`.
    pub fn delete(&self, character: u64) -> Result<Character> {
        self.http().send(Method::DELETE, &format!("/characters/{character}"), &[])
    }

    /// Undoes [`delete`](Self::delete).
    pub fn restore(&self, character: u64) -> Result<Character> {
        self.http().send(Method::POST, &format!("/characters/{character}/restore"), &[])
    }

    /// A token to play a character with. It voids the account's earlier tokens and connection.
    pub fn select(&self, character: u64) -> Result<ConnectToken> {
        let route = format!("/characters/{character}/select");
        let selection: Selection = self.http().send(Method::POST, &route, &[])?;
        ConnectToken::from_bytes(&selection.token)
            .map_err(|error| Error::Unreadable(format!("its connect token: {error}")))
    }

    /// Replaces the password. The account stays logged in, and its character leaves the world.
    pub fn change_password(&self, old: &str, new: &str) -> Result<()> {
        let nameless = || Error::Local("the account has no password; take a name first".into());
        let name = self.name().ok_or_else(nameless)?;
        let credential = Secret::new(new)?.credential();
        let challenge = challenge(&self.http, &name)?;
        let (proof, check) =
            Secret::for_challenge(old, &challenge)?.prove(&challenge, entropy()?)?;
        let change = PasswordChange::new(proof, credential);
        let grant: Grant = self.http().post("/account/password", &change)?;
        check.verify(&grant.server_proof)?;
        *self.state() = grant.into();
        Ok(())
    }

    /// Gives an account without a name one, and a password. A guest's key is void from then on.
    /// The account stays logged in, and its character leaves the world.
    pub fn take_name(&self, name: &str, password: &str) -> Result<()> {
        let registration = Registration::new(name.into(), Secret::new(password)?.credential());
        let grant: Grant = self.http().post("/account/name", &registration)?;
        *self.state() = grant.into();
        Ok(())
    }

    /// Ends the session, and the account's connection.
    pub fn log_out(&self) -> Result<()> {
        self.http().send::<IgnoredAny>(Method::DELETE, "/session", &[]).map(drop)
    }

    pub(crate) fn gateway(&self) -> &super::Gateway {
        &self.http.gateway
    }

    fn http(&self) -> Http {
        bearing(&self.http, &self.state().session)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn bearing(http: &Http, session: &str) -> Http {
    http.with("authorization", format!("Bearer {session}"))
}

impl fmt::Debug for Account {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Account").field("id", &self.id()).finish_non_exhaustive()
    }
}
