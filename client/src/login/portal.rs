//! The ways into an account.

use std::fmt;
use std::net::IpAddr;
use std::time::SystemTime;

use ring::hmac;
use throng_codec::login::{
    Challenge, Creation, Grant, Guest, Named, Realm, Realms, Registration, Reset, SIGNATURE_HEADER,
    TIMESTAMP_HEADER, Ticket, TicketRequest, signed_bytes,
};
use ureq::Proxy;
use ureq::http::Method;
use ureq::tls::{PemItem, parse_pem};

use super::http::{Http, json};
use super::{Account, Error, Gateway, Result, Secret, entropy};

/// A server's player address. Clones share their connections, and any thread may use one.
///
/// An account has one session: each way of logging in ends the one before.
#[derive(Clone)]
pub struct Portal(pub(crate) Http);

impl Portal {
    /// Takes a URL such as `https://play.example.com`, and connects at the first call. The proxy
    /// that the environment names is used, except for a loopback address.
    pub fn new(url: &str) -> Result<Self> {
        Http::new(url, Vec::new(), Proxy::try_from_env()).map(Self)
    }

    /// The same without any proxy.
    pub fn direct(url: &str) -> Result<Self> {
        Http::new(url, Vec::new(), None).map(Self)
    }

    /// Like [`new`](Self::new), and trusts the certificates in `pem` besides the public roots.
    pub fn with_roots(url: &str, pem: &str) -> Result<Self> {
        let roots = parse_pem(pem.as_bytes()).filter_map(|item| match item {
            Ok(PemItem::Certificate(root)) => Some(root),
            _ => None,
        });
        let roots: Vec<_> = roots.collect();
        if roots.is_empty() {
            return Err(Error::Local("the roots hold no certificate; give them as PEM".into()));
        }
        Http::new(url, roots, Proxy::try_from_env()).map(Self)
    }

    /// The same portal for requests on behalf of the player at `source`, in `X-Forwarded-For`. The
    /// server believes that only from its `trusted_proxies`.
    #[must_use]
    pub fn forwarding_for(&self, source: IpAddr) -> Self {
        Self(self.0.with("x-forwarded-for", source.to_string()))
    }

    /// Its WebSocket gateway, for [`Client::connect_with`](crate::Client::connect_with).
    pub fn gateway(&self) -> &Gateway {
        &self.0.gateway
    }

    /// The realms, and how full each is.
    pub fn realms(&self) -> Result<Vec<Realm>> {
        self.0.send(Method::GET, "/realms", &[]).map(|list: Realms| list.realms)
    }

    /// The portal of one of those. Each realm has accounts of its own.
    pub fn enter_realm(&self, realm: &Realm) -> Result<Self> {
        self.0.below(&realm.path).map(Self)
    }

    /// What a new character can choose from, in a language such as `de` or `pt-BR`. What has no
    /// translation, and all for an empty language, comes in the world's own.
    pub fn creation(&self, language: &str) -> Result<Creation> {
        let escaped = super::escape(language);
        self.0.send(Method::GET, &format!("/creation?language={escaped}"), &[])
    }

    /// Makes an account and logs in. The server cannot judge a password that it never sees, so
    /// that is up to the game.
    pub fn register(&self, name: &str, password: &str) -> Result<Account> {
        self.register_with_secret(name, &Secret::new(password)?)
    }

    /// The same with a password that is stretched already.
    pub fn register_with_secret(&self, name: &str, secret: &Secret) -> Result<Account> {
        self.enter("/accounts", &Registration::new(name.into(), secret.credential()))
    }

    /// Logs in, and checks that the server knows the account.
    pub fn log_in(&self, name: &str, password: &str) -> Result<Account> {
        let challenge = challenge(&self.0, name)?;
        self.answer(&challenge, &Secret::for_challenge(password, &challenge)?)
    }

    /// Stretches an account's password for [`log_in_with_secret`](Self::log_in_with_secret), which
    /// tells whether it is right. The result holds until the password is set again.
    pub fn stretch(&self, name: &str, password: &str) -> Result<Secret> {
        Secret::for_challenge(password, &challenge(&self.0, name)?)
    }

    /// Logs in with a password that is stretched already.
    pub fn log_in_with_secret(&self, name: &str, secret: &Secret) -> Result<Account> {
        self.answer(&challenge(&self.0, name)?, secret)
    }

    /// Logs in with a ticket from the studio's back end, and spends it.
    pub fn log_in_with_ticket(&self, ticket: &str) -> Result<Account> {
        self.enter("/sessions/ticket", &Ticket::new(ticket.into()))
    }

    /// Makes a guest's account. Store its [`guest_key`](Account::guest_key), the only way back in.
    pub fn register_guest(&self) -> Result<Account> {
        self.0.send(Method::POST, "/guests", &[]).map(|grant| Account::granted(&self.0, grant))
    }

    /// Logs a guest in again.
    pub fn log_in_as_guest(&self, guest_key: &str) -> Result<Account> {
        self.enter("/sessions/guest", &Guest::new(guest_key.into()))
    }

    /// Sets a password with the one-time code from an operator, and logs in.
    pub fn reset_password(&self, code: &str, password: &str) -> Result<Account> {
        let credential = Secret::new(password)?.credential();
        self.enter("/sessions/reset", &Reset::new(code.trim().into(), credential))
    }

    /// Takes up a [`session`](Account::session), as a game does that its launcher has logged in.
    pub fn continue_session(&self, session: &str) -> Result<Account> {
        Account::continued(&self.0, session)
    }

    /// For a studio's back end, never for a player's machine: a ticket for the account that the
    /// studio knows as `external_id`. `service_key` is the text of the server's `service.key`.
    pub fn issue_ticket(&self, service_key: &str, external_id: &str) -> Result<String> {
        let nonce = hex::encode(entropy::<16>()?);
        let body = json(&TicketRequest::new(external_id.into(), Some(nonce)));
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let timestamp = format!("{}.{:06}", now.as_secs(), now.subsec_micros());
        let key = hmac::Key::new(hmac::HMAC_SHA256, service_key.trim().as_bytes());
        let signature = hex::encode(hmac::sign(&key, &signed_bytes(&timestamp, &body)));
        let signed = self.0.with(TIMESTAMP_HEADER, timestamp).with(SIGNATURE_HEADER, signature);
        signed.send(Method::POST, "/service/tickets", &body).map(|issued: Ticket| issued.ticket)
    }

    fn enter(&self, route: &str, body: &impl serde::Serialize) -> Result<Account> {
        self.0.post(route, body).map(|grant| Account::granted(&self.0, grant))
    }

    fn answer(&self, challenge: &Challenge, secret: &Secret) -> Result<Account> {
        let (proof, check) = secret.prove(challenge, entropy()?)?;
        let grant: Grant = self.0.post("/sessions/password", &proof)?;
        check.verify(&grant.server_proof)?;
        Ok(Account::granted(&self.0, grant))
    }
}

pub(super) fn challenge(http: &Http, name: &str) -> Result<Challenge> {
    http.post("/challenges", &Named::new(name.into()))
}

impl fmt::Debug for Portal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Portal").field(&self.0.url()).finish()
    }
}
