//! Registering, logging in with a password, and replacing one.
//!
//! A name without a password gets a decoy credential, and from there on the same treatment as any
//! other, so that a failed login tells nothing about the account.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use ring::hmac;
use rustix::process::setpriority_process;
use rustix::thread::gettid;
use throng_codec::Refusal;
use throng_codec::login::{
    self, Challenge, Credential, Grant, Named, PasswordChange, Proof, Reset, SCHEME,
};
use throng_realm::{Account, Request, Who, name_key};
use tokio::sync::Semaphore;

use super::expiring::Expiring;
use super::familiar::Familiar;
use super::limits::{ARITHMETIC_NICENESS, ARITHMETIC_THREADS, CHALLENGE_LIFETIME, CHALLENGES};
use super::passes::Purpose;
use super::request::{Source, lock};
use super::sessions::Session;
use super::srp::{self, Exchange};
use super::{Portal, Registration};
use crate::data_folder::Secret;
use crate::http::{Body, Failure, Reply};
use crate::node::entropy;
use crate::realm::Unanswered;

pub(super) struct Passwords {
    challenges: Mutex<Expiring<Attempt>>,
    /// The names, by their decoy salts, with the sources that have known their passwords.
    familiar: Familiar,
    decoy_salts: hmac::Key,
    /// Random, so that nobody knows a password for it. `B` does not show which verifier it is of.
    decoy_verifier: [u8; 255],
    /// Taken before a thread is asked for, so that a request which is given up leaves no work behind.
    threads: Arc<Semaphore>,
}

/// A challenge that waits for its proof.
struct Attempt {
    /// Stands for the name in the limit on failures.
    decoy_salt: [u8; 16],
    /// The account's id and stored credential, unless the exchange is a decoy.
    account: Option<(u64, Vec<u8>)>,
    exchange: Exchange,
}

/// Somebody who knows an account's password.
struct Proven {
    account: u64,
    credential: Vec<u8>,
    server_proof: Vec<u8>,
}

impl Passwords {
    pub fn new(salt_key: Secret) -> std::io::Result<Self> {
        Ok(Self {
            challenges: Mutex::new(Expiring::new(CHALLENGE_LIFETIME, CHALLENGES)),
            familiar: Familiar::new(),
            decoy_salts: hmac::Key::new(hmac::HMAC_SHA256, &salt_key.bytes()),
            decoy_verifier: entropy()?,
            threads: Arc::new(Semaphore::new(ARITHMETIC_THREADS)),
        })
    }

    fn decoy(&self, name: &str) -> Credential {
        let tag = hmac::sign(&self.decoy_salts, name_key(name).as_bytes());
        let salt = std::array::from_fn(|index| tag.as_ref()[index]);
        Credential::new(SCHEME, salt, self.decoy_verifier.into())
    }

    async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let turn = Arc::clone(&self.threads).acquire_owned().await.map_err(Failure::internal)?;
        let done = tokio::task::spawn_blocking(move || {
            let _ = setpriority_process(Some(gettid()), ARITHMETIC_NICENESS);
            (work(), drop(turn)).0
        });
        done.await.map_err(Failure::internal)
    }
}

pub(super) async fn register(
    State(portal): State<Arc<Portal>>,
    Extension(source): Extension<Source>,
    Body(login::Registration { name, credential, .. }): Body<login::Registration>,
) -> Reply<Grant> {
    let credential = admit_registration(&portal, source, &credential)?;
    let request = Request::Register { name, credential: credential.clone() };
    let account: Account = portal.realm.ask(request).await?;
    let proof = throng_realm::Proof::Password { account: account.login.account, credential };
    portal.begin(Request::LogIn(proof)).await.map(Json)
}

pub(super) async fn take_name(
    State(portal): State<Arc<Portal>>,
    Extension(source): Extension<Source>,
    Session(login): Session,
    Body(login::Registration { name, credential, .. }): Body<login::Registration>,
) -> Reply<Grant> {
    let credential = admit_registration(&portal, source, &credential)?;
    portal.begin(Request::SetCredential { login, name: Some(name), credential }).await.map(Json)
}

pub(super) async fn challenge(
    State(portal): State<Arc<Portal>>,
    Extension(source): Extension<Source>,
    Body(Named { name, .. }): Body<Named>,
) -> Reply<Challenge> {
    portal.logins_by_source.take(source)?;
    let decoy = portal.passwords.decoy(&name);
    let account = match portal.realm.ask(Request::FindAccount(Who::Name(name))).await {
        Ok(Account { login, credential, .. }) => credential.map(|stored| (login.account, stored)),
        Err(Unanswered::Refused(refused)) if refused.reason == Refusal::NO_SUCH_ACCOUNT => None,
        Err(other) => return Err(other.into()),
    };
    let real = account.as_ref().and_then(|(_, stored)| srp::decode(stored));
    let (account, decoy_salt) = (account.filter(|_| real.is_some()), decoy.salt);
    let credential = real.unwrap_or(decoy);
    let (id, scheme, salt) = (entropy()?, credential.scheme, credential.salt);
    let exchange = Exchange::new(credential, entropy()?);
    let (server_public, exchange) =
        portal.passwords.compute(move || (exchange.server_public(), exchange)).await?;
    let attempt = Attempt { decoy_salt, account, exchange };
    lock(&portal.passwords.challenges).insert(Instant::now(), id, attempt);
    Ok(Json(Challenge::new(id, scheme, salt, server_public)))
}

pub(super) async fn log_in(
    State(portal): State<Arc<Portal>>,
    Extension(source): Extension<Source>,
    Body(proof): Body<Proof>,
) -> Reply<Grant> {
    let Proven { account, credential, server_proof } = check(&portal, source, proof).await?;
    let proof = throng_realm::Proof::Password { account, credential };
    let begun = portal.begin(Request::LogIn(proof)).await;
    let mut grant =
        begun.map_err(|failure| failure.replacing(Refusal::REPLACED, wrong_password))?;
    grant.server_proof = server_proof;
    Ok(Json(grant))
}

pub(super) async fn change(
    State(portal): State<Arc<Portal>>,
    Extension(source): Extension<Source>,
    Session(login): Session,
    Body(change): Body<PasswordChange>,
) -> Reply<Grant> {
    let credential = srp::encode(&change.credential)?;
    let proven = check(&portal, source, change.proof).await?;
    // The challenge may be for another account, or from before the last change.
    let account: Account = portal.realm.ask(Request::Me(login)).await?;
    if proven.account != login.account || account.credential != Some(proven.credential) {
        return Err(wrong_password());
    }
    let mut grant = portal.begin(Request::SetCredential { login, name: None, credential }).await?;
    grant.server_proof = proven.server_proof;
    Ok(Json(grant))
}

pub(super) async fn reset(
    State(portal): State<Arc<Portal>>,
    Extension(source): Extension<Source>,
    Body(reset): Body<Reset>,
) -> Reply<Grant> {
    let bad_code = || {
        Failure::unauthorized("bad_code", "the code is wrong, used or expired; ask for a new one")
    };
    portal.logins_by_source.take(source)?;
    let login = portal.keys.open(Purpose::Reset, &reset.code).ok_or_else(bad_code)?;
    let credential = srp::encode(&reset.credential)?;
    let begun = portal.begin(Request::SetCredential { login, name: None, credential }).await;
    begun.map(Json).map_err(|failure| failure.replacing(Refusal::REPLACED, bad_code))
}

/// The credential as it is stored.
fn admit_registration(
    portal: &Portal,
    source: Source,
    credential: &Credential,
) -> Result<Vec<u8>, Failure> {
    if portal.live.settings().registration == Registration::Closed {
        let message = "registration is closed; ask the operator for an account";
        return Err(Failure::new(StatusCode::FORBIDDEN, "registration_closed", message));
    }
    let stored = srp::encode(credential)?;
    portal.registrations_by_source.take(source).map(|()| stored)
}

async fn check(portal: &Portal, source: Source, proof: Proof) -> Result<Proven, Failure> {
    let attempt = lock(&portal.passwords.challenges).take(Instant::now(), &proof.challenge);
    let Attempt { decoy_salt, account, exchange } = attempt.ok_or_else(|| {
        Failure::unauthorized("bad_challenge", "the challenge is used or expired; log in again")
    })?;
    // Strangers who guess must not lock a player out at home.
    let guesser =
        (decoy_salt, portal.passwords.familiar.contains((decoy_salt, source)).then_some(source));
    // Counted as a failure beforehand, or guesses that are sent together would all be checked.
    portal.failures_by_name.take(guesser)?;
    let verify = move || exchange.verify(&proof.client_public, &proof.client_proof);
    let server_proof = portal.passwords.compute(verify).await?;
    let (server_proof, (account, credential)) =
        server_proof.zip(account).ok_or_else(wrong_password)?;
    portal.failures_by_name.give_back(guesser);
    portal.passwords.familiar.insert((decoy_salt, source));
    Ok(Proven { account, credential, server_proof })
}

fn wrong_password() -> Failure {
    Failure::unauthorized("wrong_password", "the name or the password is wrong; check both")
}
