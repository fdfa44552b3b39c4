//! The certificate of the player address.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::TlsAcceptor;

use super::limits::PEM_BYTES;

#[derive(Clone)]
pub(super) struct CertificateFiles {
    pub chain: PathBuf,
    pub key: PathBuf,
}

/// What the two files held.
#[derive(PartialEq, Eq)]
pub(super) struct Pem {
    chain: Vec<u8>,
    key: Vec<u8>,
}

pub(super) struct Certificate {
    pub pem: Pem,
    pub acceptor: TlsAcceptor,
}

impl CertificateFiles {
    pub fn load(&self) -> Result<Certificate> {
        self.check(self.read()?)
    }

    pub fn read(&self) -> Result<Pem> {
        Ok(Pem { chain: read(&self.chain)?, key: read(&self.key)? })
    }

    pub fn check(&self, pem: Pem) -> Result<Certificate> {
        let (chain_file, key_file) = (self.chain.display(), self.key.display());
        let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(&pem.chain).collect();
        let chain = chain.ok().filter(|chain| !chain.is_empty()).ok_or_else(|| {
            anyhow!("{chain_file}: it holds no whole chain; give it as PEM, the server's own certificate first")
        })?;
        let key = PrivateKeyDer::from_pem_slice(&pem.key).map_err(|_| {
            anyhow!("{key_file}: it holds no private key; give one as PEM, without a passphrase")
        })?;
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds anywhere")]
        let provider = rustls::crypto::ring::default_provider();
        let mut config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, key)
            .map_err(|error| {
                anyhow!("{chain_file}: cannot use it with {key_file} ({error}); give a certificate and its own RSA, P-256, P-384 or Ed25519 key")
            })?;
        config.alpn_protocols = vec![b"http/1.1".into()];
        Ok(Certificate { pem, acceptor: Arc::new(config).into() })
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let (name, mut bytes) = (path.display(), Vec::new());
    match File::open(path).and_then(|file| file.take(PEM_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= PEM_BYTES => Ok(bytes),
        Ok(_) => Err(anyhow!("{name}: it is larger than 1 MiB; name a PEM file")),
        Err(error) => Err(anyhow!(
            "{name}: cannot read it ({error}); name a PEM file that the server may read"
        )),
    }
}
