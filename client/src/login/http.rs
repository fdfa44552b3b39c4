//! JSON requests over connections that are kept alive.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use throng_codec::login::{PREFIX, Problem};
use ureq::http::{Method, Request, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::{Error, Gateway, Result, cryptography};

/// Longer than the server waits for its database in any route.
const PATIENCE: Duration = Duration::from_secs(30);

const CONNECT_PATIENCE: Duration = Duration::from_secs(5);

/// Well below the server's default, so that it does not close a connection as a request leaves.
const IDLE_AGE: Duration = Duration::from_secs(5);

/// Enough for as many threads to share one portal. Further connections are closed after use.
const IDLE_CONNECTIONS: usize = 128;

/// Far more than the longest list of characters. A longer answer is an error.
const ANSWER_BYTES: u64 = 1 << 20;

/// Names an error whose body is not the server's JSON.
pub(super) const FOREIGN_ERROR: &str = "http";

#[derive(Clone)]
pub(crate) struct Http {
    base: Arc<str>,
    pub gateway: Gateway,
    agent: ureq::Agent,
    headers: Vec<(&'static str, String)>,
}

impl Http {
    pub fn new(
        url: &str,
        extra_roots: Vec<Certificate<'static>>,
        proxy: Option<ureq::Proxy>,
    ) -> Result<Self> {
        let uri = url.parse::<Uri>().ok().filter(|uri| {
            matches!(uri.scheme_str(), Some("http" | "https")) && uri.query().is_none()
        });
        let host = uri.as_ref().and_then(Uri::host).ok_or_else(|| {
            Error::Local(format!("{url:?} is not a URL; write it like https://play.example.com"))
        })?;
        let is_loopback = host.eq_ignore_ascii_case("localhost")
            || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback());

        let uri = uri.as_ref().expect("it has a host");
        let gateway = Gateway::new(uri, extra_roots.iter().map(|root| root.der().to_vec()));
        let mut tls = TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography());
        if !extra_roots.is_empty() {
            let public = webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter();
            let roots = public.map(|root| Certificate::from_der(root)).chain(extra_roots);
            tls = tls.root_certs(RootCerts::Specific(Arc::new(roots.collect())));
        }
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy.filter(|_| !is_loopback))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_PATIENCE))
            // A limit on the whole call would cost a thread for each lookup of the host.
            .timeout_per_read(Some(PATIENCE))
            .timeout_per_write(Some(PATIENCE))
            .timeout_recv_response(Some(PATIENCE))
            .timeout_recv_body(Some(PATIENCE))
            .max_idle_age(IDLE_AGE)
            .max_idle_connections(IDLE_CONNECTIONS)
            .max_idle_connections_per_host(IDLE_CONNECTIONS);
        let base = url.trim_end_matches('/').into();
        Ok(Self { base, gateway, agent: config.build().into(), headers: Vec::new() })
    }

    /// A request for the base URL and `path`, which may take as long as bytes keep coming.
    #[cfg(feature = "updates")]
    pub fn download(
        &self,
        path: &str,
        header: Option<(&str, &str)>,
    ) -> Result<ureq::http::Response<ureq::Body>> {
        let request = self.agent.get(format!("{}{path}", self.base));
        let request =
            header.into_iter().fold(request, |request, (name, value)| request.header(name, value));
        request
            .config()
            .max_redirects(5)
            .timeout_recv_body(None)
            .timeout_recv_response(None)
            .build()
            .call()
            .map_err(Error::of_http)
    }

    /// The same connections, for the realm at that path of the same login address.
    pub fn below(&self, path: &str) -> Result<Self> {
        let is_realm = |it: &(&str, &str)| it.1.parse::<u8>().is_ok();
        let root =
            self.base.rsplit_once("/realms/").filter(is_realm).map_or(&*self.base, |it| it.0);
        if !path.is_empty()
            && !path.split_once("/realms/").is_some_and(|it| it.0.is_empty() && is_realm(&it))
        {
            return Err(Error::Unreadable("the path of a realm".into()));
        }
        let base = format!("{root}{path}");
        Ok(Self { gateway: self.gateway.at(&base), base: base.into(), ..self.clone() })
    }

    pub fn url(&self) -> &str {
        &self.base
    }

    /// The same connections, with one more header on each request.
    pub fn with(&self, header: &'static str, value: String) -> Self {
        let mut http = self.clone();
        http.headers.push((header, value));
        http
    }

    pub fn post<T: DeserializeOwned>(&self, route: &str, body: &impl Serialize) -> Result<T> {
        self.send(Method::POST, route, &json(body))
    }

    pub fn send<T: DeserializeOwned>(&self, method: Method, route: &str, body: &[u8]) -> Result<T> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{PREFIX}{route}", self.base))
            .header("content-type", "application/json");
        let request = (self.headers.iter())
            .fold(request, |request, (header, value)| request.header(*header, value));
        let request = request.body(body).map_err(ureq::Error::from);
        let mut response = request.and_then(|it| self.agent.run(it)).map_err(Error::of_http)?;
        let answer = response.body_mut().with_config().limit(ANSWER_BYTES).read_to_vec();
        let answer = answer.map_err(Error::of_http)?;
        let status = response.status();
        if status.is_success() {
            // Serde's own message can quote the answer, which can hold a secret.
            return serde_json::from_slice(&answer)
                .map_err(|_| Error::Unreadable(format!("not the JSON of {route}")));
        }
        let problem = serde_json::from_slice(&answer).unwrap_or_else(|_| {
            let message = format!("the login address answered {status}; check it, or try later");
            Problem::new(FOREIGN_ERROR.into(), message, None)
        });
        let retry_after = response.headers().get("retry-after");
        let retry_after_s = retry_after.and_then(|value| value.to_str().ok()?.parse().ok());
        Err(Error::Refused { status: status.as_u16(), problem, retry_after_s })
    }
}

pub(super) fn json(body: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(body).expect("the shapes are plain structs")
}
