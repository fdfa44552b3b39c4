//! Connects to NATS, with credentials and TLS.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, anyhow};
use async_nats::{Client, ConnectErrorKind, ConnectOptions, Event, ServerAddr};
use percent_encoding::percent_decode_str;
use tracing::{info, warn};

use super::limits::LEAST_PAYLOAD_BYTES;
use crate::config::Config;

/// The client gives a connection up after three of these without an answer. TCP would take much
/// longer to notice a partition, and to notice its end.
const PING: Duration = Duration::from_secs(1);
const RECONNECT_PAUSE: Duration = Duration::from_millis(200);
const CONNECT_PATIENCE: Duration = Duration::from_secs(2);

/// An error does not repeat a URL, as it may hold a password.
fn servers(config: &Config) -> Result<Vec<ServerAddr>> {
    let cure = "write nats://USER:PASSWORD@HOST:PORT, or tls:// in its place";
    let parse = |url: &String| {
        let server = url.parse::<ServerAddr>().ok().filter(|it| !it.is_websocket());
        server.ok_or_else(|| config.blame("nats", format!("this names no NATS server; {cure}")))
    };
    match &config.nats[..] {
        [] => Err(config.blame("role", format!("a node needs NATS; add --nats, and {cure}"))),
        urls => urls.iter().map(parse).collect(),
    }
}

pub(super) fn check(config: &Config) -> Result<()> {
    let files = [
        ("nats_credentials", &config.nats_credentials),
        ("nats_ca", &config.nats_ca),
        ("nats_certificate", &config.nats_certificate),
        ("nats_key", &config.nats_key),
    ];
    for (key, file) in files.into_iter().filter_map(|(key, file)| Some((key, file.as_ref()?))) {
        let problem = |error| format!("{key}: cannot read {} ({error})", file.display());
        std::fs::File::open(file).map_err(|error| config.blame(key, problem(error)))?;
    }
    if config.nats_certificate.is_some() != config.nats_key.is_some() {
        let key = if config.nats_key.is_some() { "nats_key" } else { "nats_certificate" };
        return Err(config
            .blame(key, "nats_certificate and nats_key go together; name both files, or neither"));
    }
    servers(config).map(drop)
}

pub(super) async fn connect(config: Config, name: String) -> Result<Client> {
    let servers = servers(&config)?;
    let last_error = Mutex::default();
    let mut options = ConnectOptions::new()
        .name(name)
        .ping_interval(PING)
        .connection_timeout(CONNECT_PATIENCE)
        .reconnect_delay_callback(|attempts| RECONNECT_PAUSE * u32::from(attempts > 1))
        .event_callback(move |event| {
            log(&event, &last_error);
            std::future::ready(())
        });
    // The library takes neither from a URL.
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    options = match servers.iter().find_map(|it| Some((it.username()?, it.password()))) {
        Some((user, Some(password))) => options.user_and_password(decoded(user), decoded(password)),
        Some((token, None)) => options.token(decoded(token)),
        None => options,
    };
    if let Some(file) = &config.nats_credentials {
        let problem = |error| format!("{} is no .creds file of NATS ({error})", file.display());
        options = options
            .credentials_file(file)
            .await
            .map_err(|it| config.blame("nats_credentials", problem(it)))?;
    }
    if let Some(file) = config.nats_ca.clone() {
        options = options.add_root_certificates(file).require_tls(true);
    }
    if let Some((certificate, key)) = config.nats_certificate.clone().zip(config.nats_key.clone()) {
        options = options.add_client_certificate(certificate, key).require_tls(true);
    }
    let place = format!("{}:{}", servers[0].host(), servers[0].port());
    let client = options.connect(servers).await.map_err(|error| {
        let cure = match error.kind() {
            ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                "check the user and the password in its URL, or nats_credentials"
            }
            _ => "check that nats-server runs there, and nats_ca if it has TLS",
        };
        config.blame("nats", format!("cannot connect to NATS at {place} ({error}); {cure}"))
    })?;
    match client.max_payload() {
        LEAST_PAYLOAD_BYTES.. => Ok(client),
        most => Err(anyhow!(
            "NATS at {place} takes messages of {most} bytes; raise its max_payload to {LEAST_PAYLOAD_BYTES} or more"
        )),
    }
}

fn log(event: &Event, last_error: &Mutex<String>) {
    let mut last_error = last_error.lock().expect("logging does not panic");
    match event {
        Event::Connected => {
            last_error.clear();
            info!("NATS is connected");
        }
        Event::Disconnected => warn!("NATS is away; play goes on for as long as the leases allow"),
        // There is one for each try to connect again, and only these show a refused certificate.
        Event::ClientError(error) if error.to_string() == *last_error => {}
        Event::ClientError(error) => {
            *last_error = error.to_string();
            warn!("NATS cannot be reached: {error}");
        }
        other => warn!("NATS: {other}"),
    }
}
