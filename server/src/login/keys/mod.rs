//! The keys and the certificate, which follow their files while the server runs.

mod generations;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use anyhow::Result;
use arc_swap::ArcSwap;
use ring::hmac;
use throng_netio::TokenKey;
use throng_realm::Login;
use tokio::signal::unix::Signal;
use tokio_rustls::TlsAcceptor;
use tracing::{info, warn};

use self::generations::Generations;
use super::Settings;
use super::limits::KEY_INTERVAL;
use super::passes::{self, Purpose};
use super::request::lock;
use super::tls::{Certificate, CertificateFiles};
use crate::data_folder::{DataFolder, SALT_KEY, SERVICE_KEY, Secret, TOKEN_KEY};
use crate::node::unix_s;

/// For each key and the certificate: whether it has changed, or why its file is refused.
pub(crate) type Outcomes = BTreeMap<&'static str, Result<bool, String>>;

pub(crate) struct Keys {
    folder: DataFolder,
    token: Generations,
    /// What the shards share. It follows `token`.
    connect: TokenKey,
    service: Generations,
    salt: Secret,
    certificate: Option<(CertificateFiles, ArcSwap<Certificate>)>,
    session_s: u64,
    reset_code_s: u64,
    /// An earlier run on this data folder has answered nothing since.
    pub(super) loaded_at: SystemTime,
    /// Those of the last reload, so that a bad file is logged once. Held during a reload.
    outcomes: Mutex<Outcomes>,
}

impl Keys {
    pub fn load(folder: DataFolder, settings: &Settings) -> Result<Arc<Self>> {
        let token = Generations::load(&folder, TOKEN_KEY, settings.key_grace_s)?;
        let certificate = match &settings.certificate {
            Some(files) => Some((files.clone(), ArcSwap::from_pointee(files.load()?))),
            None => None,
        };
        Ok(Arc::new(Self {
            connect: TokenKey::new(token.current().bytes()),
            service: Generations::load(&folder, SERVICE_KEY, settings.key_grace_s)?,
            salt: folder.secret(SALT_KEY)?,
            session_s: settings.session_s,
            reset_code_s: settings.reset_code_s,
            loaded_at: SystemTime::now(),
            outcomes: Mutex::default(),
            folder,
            token,
            certificate,
        }))
    }

    pub fn connect_key(&self) -> TokenKey {
        self.connect.clone()
    }

    /// What [`connect_key`](Self::connect_key) is made of.
    pub fn token_secret(&self) -> Secret {
        self.token.current()
    }

    /// Two nodes have the same one if they have the same keys.
    pub fn fingerprint(&self) -> String {
        let keys =
            [self.token.current(), self.service.current(), self.salt].map(Secret::bytes).concat();
        hex::encode(
            &hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &keys), b"throng fingerprint 1")
                .as_ref()[..8],
        )
    }

    pub(super) fn salt_key(&self) -> Secret {
        self.salt
    }

    pub(super) fn acceptor(&self) -> Option<TlsAcceptor> {
        self.certificate.as_ref().map(|(_, certificate)| certificate.load().acceptor.clone())
    }

    /// A pass, and when it expires.
    pub fn issue(&self, purpose: Purpose, login: Login) -> (String, u64) {
        let lifetime_s = match purpose {
            Purpose::Session => self.session_s,
            Purpose::Reset => self.reset_code_s,
        };
        let expires_s = unix_s() + lifetime_s;
        (passes::seal(self.token.current(), purpose, login, expires_s), expires_s)
    }

    pub(super) fn open(&self, purpose: Purpose, pass: &str) -> Option<Login> {
        let now_s = unix_s();
        self.token.accepted(now_s).find_map(|key| passes::open(key, purpose, pass, now_s))
    }

    /// The HMAC's key is the file's text, which a shell can pass to `openssl` as it is.
    pub(super) fn is_signed_by_service(&self, message: &[u8], signature: &[u8]) -> bool {
        self.service.accepted(unix_s()).any(|key| {
            let key = hmac::Key::new(hmac::HMAC_SHA256, key.text().as_bytes());
            hmac::verify(&key, message, signature).is_ok()
        })
    }

    /// Reads the files again. It blocks.
    pub fn reload(&self) -> Outcomes {
        self.reload_after(&mut lock(&self.outcomes))
    }

    /// Writes a new key into `file`, and takes it. It blocks.
    pub fn rotate(&self, file: &str) -> Result<Outcomes> {
        let mut outcomes = lock(&self.outcomes);
        self.folder.make_secret(file)?;
        Ok(self.reload_after(&mut outcomes))
    }

    /// Reloads at intervals and on each `hangup`, for ever.
    pub async fn watch(self: Arc<Self>, mut hangup: Option<Signal>) {
        loop {
            tokio::select! {
                () = tokio::time::sleep(KEY_INTERVAL) => {}
                Some(()) = async { hangup.as_mut()?.recv().await } => info!("reloading keys on SIGHUP"),
            }
            let keys = Arc::clone(&self);
            let _ = tokio::task::spawn_blocking(move || keys.reload()).await;
        }
    }

    fn reload_after(&self, earlier: &mut Outcomes) -> Outcomes {
        let now_s = unix_s();
        let token = self.token.reload(&self.folder, now_s);
        if let Ok(Some(key)) = token {
            self.connect.rotate(key.bytes(), now_s);
        }
        let keys = [("token", token), ("service", self.service.reload(&self.folder, now_s))];
        let keys = keys.map(|(name, new)| (name, new.map(|new| new.is_some())));
        let certificate = self
            .certificate
            .as_ref()
            .map(|(files, current)| ("certificate", reload_certificate(files, current)));
        let outcomes: Outcomes = (keys.into_iter().chain(certificate))
            .map(|(name, outcome)| (name, outcome.map_err(|error| error.to_string())))
            .collect();
        for (&key, outcome) in &outcomes {
            match outcome {
                Ok(true) => info!(key, "rotated"),
                Err(problem) if earlier.get(key) != Some(outcome) => {
                    warn!(key, "keeping the old one: {problem}");
                }
                _ => {}
            }
        }
        earlier.clone_from(&outcomes);
        outcomes
    }
}

fn reload_certificate(files: &CertificateFiles, current: &ArcSwap<Certificate>) -> Result<bool> {
    let pem = files.read()?;
    let is_new = pem != current.load().pem;
    if is_new {
        current.store(files.check(pem)?.into());
    }
    Ok(is_new)
}
