//! The login role's part of the config, checked.

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::http::HeaderName;
use axum::http::header::FORWARDED;
use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use super::limiter::Quota;
use super::origins;
use super::proxies::Proxies;
use super::tls::CertificateFiles;
use crate::config::Config;
use crate::setup::within;
use crate::site::Updates;

const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
const YEAR_S: u64 = 365 * 86_400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Registration {
    Open,
    Closed,
}

pub(crate) struct Settings {
    pub(super) realm_name: String,
    pub(super) session_s: u64,
    pub(super) reset_code_s: u64,
    pub(super) key_grace_s: u64,
    pub(super) certificate: Option<CertificateFiles>,
    pub(super) proxies: Proxies,
    pub(super) logins: Quota,
    pub(super) registrations: Quota,
    pub(super) failures: Quota,
    pub(super) requests: Quota,
    pub(super) connections: usize,
    pub(super) connections_per_source: usize,
    pub(super) timeout: Duration,
    pub(super) gateway_connections: usize,
    pub(super) gateway_timeout: Duration,
    pub(super) origins: Vec<String>,
    /// A studio's own browser client.
    pub(super) client: Option<PathBuf>,
    pub(super) updates: Option<Arc<Updates>>,
}

impl Settings {
    pub fn new(config: &Config) -> Result<Self> {
        macro_rules! checked {
            ($key:ident, $range:expr) => {
                within(config, stringify!($key), config.$key, $range).map(|()| config.$key)?
            };
        }
        macro_rules! quota {
            ($key:ident, $period:expr, $what:literal) => {
                Quota { count: checked!($key, 1..=1_000_000), period: $period, what: $what }
            };
        }
        let name = &config.realm_name;
        if !(1..=64).contains(&name.chars().count()) || name.contains(char::is_control) {
            let problem = format!("realm_name cannot be {name:?}; use 1 to 64 printable letters");
            return Err(config.blame("realm_name", problem));
        }
        Ok(Self {
            realm_name: name.clone(),
            session_s: checked!(session_s, 1..=YEAR_S),
            reset_code_s: checked!(reset_code_s, 1..=YEAR_S),
            key_grace_s: checked!(key_grace_s, 0..=YEAR_S),
            certificate: certificate(config)?,
            proxies: proxies(config)?,
            logins: quota!(logins_per_source_per_min, MINUTE, "logins from your address"),
            registrations: quota!(
                registrations_per_source_per_h,
                HOUR,
                "new accounts from your address"
            ),
            failures: quota!(failures_per_name_per_h, HOUR, "wrong passwords for that name"),
            requests: quota!(requests_per_session_per_min, MINUTE, "requests in this session"),
            connections: checked!(http_connections, 1..=1_000_000),
            connections_per_source: checked!(http_connections_per_source, 1..=1_000_000),
            timeout: Duration::from_secs(checked!(http_timeout_s, 1..=300)),
            gateway_connections: checked!(gateway_connections, 0..=1_000_000),
            gateway_timeout: Duration::from_secs(config.timeout_s.into()),
            origins: allowed_origins(config)?,
            client: client(config)?,
            updates: updates(config)?,
        })
    }

    pub fn has_tls(&self) -> bool {
        self.certificate.is_some()
    }

    /// Whether secrets would cross a network unencrypted on their way to `address`.
    pub fn exposes(&self, address: IpAddr) -> bool {
        !self.has_tls() && self.proxies.ranges.is_empty() && !address.to_canonical().is_loopback()
    }
}

fn certificate(config: &Config) -> Result<Option<CertificateFiles>> {
    let cure = "tls_certificate and tls_key go together; name both files, or neither";
    match (config.tls_certificate.clone(), config.tls_key.clone()) {
        (Some(chain), Some(key)) => {
            let files = CertificateFiles { chain, key };
            files.load().map_err(|error| config.blame("tls_certificate", error))?;
            Ok(Some(files))
        }
        (Some(_), None) => Err(config.blame("tls_certificate", cure)),
        (None, Some(_)) => Err(config.blame("tls_key", cure)),
        (None, None) => Ok(None),
    }
}

fn proxies(config: &Config) -> Result<Proxies> {
    let ranges = config.trusted_proxies.iter().map(|text| {
        let single = |_| text.parse().map(|address: IpAddr| IpNet::from(address.to_canonical()));
        text.parse().or_else(single).map_err(|_| {
            let problem =
                format!("{text:?} is no address or range; write it like 10.0.0.0/8 or ::1");
            config.blame("trusted_proxies", problem)
        })
    });
    let name = &config.forwarded_header;
    let header = HeaderName::try_from(name).ok().filter(|header| header != FORWARDED);
    let header = header.ok_or_else(|| {
        let cure = "name a header that lists bare addresses, such as X-Forwarded-For";
        config.blame("forwarded_header", format!("forwarded_header cannot be {name:?}; {cure}"))
    })?;
    Ok(Proxies { ranges: ranges.collect::<Result<_>>()?, header })
}

fn allowed_origins(config: &Config) -> Result<Vec<String>> {
    let origin = |text: &String| {
        origins::normal(text).ok_or_else(|| {
            let cure = "write a scheme and a host without a path, like https://play.example.com";
            config.blame("allowed_origins", format!("{text:?} is no origin; {cure}"))
        })
    };
    config.allowed_origins.iter().map(origin).collect()
}

fn client(config: &Config) -> Result<Option<PathBuf>> {
    match &config.client {
        Some(folder) if !folder.join("index.html").is_file() => {
            let problem =
                format!("{folder:?} has no index.html; name the folder of a built client");
            Err(config.blame("client", problem))
        }
        folder => Ok(folder.clone()),
    }
}

fn updates(config: &Config) -> Result<Option<Arc<Updates>>> {
    let open = |file: &PathBuf| {
        Updates::new(file.clone())
            .map(Arc::new)
            .map_err(|error| config.blame("updates", format!("cannot serve {file:?}: {error}")))
    };
    config.updates.as_ref().map(open).transpose()
}
