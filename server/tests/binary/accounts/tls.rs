//! HTTPS on the player address.

use std::fs;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustix::process::Signal;
use tempfile::tempdir;
use throng_client::login::Portal;

use super::connections::{open, rest};
use super::*;
use crate::rig::eventually;

/// PEM of a root, and of a certificate from it for this machine and that one's key.
pub fn issue() -> [String; 3] {
    let mut root = CertificateParams::default();
    root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let root = CertifiedIssuer::self_signed(root, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let own = CertificateParams::new(["127.0.0.1".into()]).unwrap().signed_by(&key, &root).unwrap();
    [root.pem(), own.pem(), key.serialize_pem()]
}

#[test]
fn a_certificate_is_checked_and_rotates_under_a_player_and_a_bad_one_is_refused() {
    let folder = tempdir().unwrap();
    let write = |name, pem: &str| fs::write(folder.path().join(name), pem).unwrap();
    let ([old_root, chain, key], [new_root, new_chain, new_key]) = (issue(), issue());
    write("chain.pem", &chain);
    write("key.pem", &key);
    let config = "tls_certificate = \"chain.pem\"\ntls_key = \"key.pem\"\nhttp_timeout_s = 3";
    let server = start(&folder, config);
    let silent = open(&server, "");
    let url = format!("https://{}", server.http_address());
    assert!(server.banner.contains(&url) && server.node["https"] == true);
    let trusting = |root| Portal::with_roots(&url, root).unwrap();
    let is_untrusted = |portal: Portal| matches!(portal.realms(), Err(Error::Untrusted(_)));
    assert!(is_untrusted(Portal::new(&url).unwrap()) && is_untrusted(trusting(&new_root)));
    assert!(server.portal().realms().is_err() && Portal::with_roots(&url, &key).is_err());
    let account = trusting(&old_root).register_with_secret("ada", &SECRET).unwrap();
    let mut options = throng_client::Options::default();
    options.transport = throng_client::Transport::Gateway;
    let mut client = Client::play(&account, account.create("Ada").unwrap().id, options).unwrap();
    crate::rig::wait_for(&mut client, |event| matches!(event, Event::Joined(_)));

    write("chain.pem", &new_chain);
    let (status, refused) = operate(&server, "POST", "/keys/reload", "");
    assert!(status == 409 && refused["message"].as_str().unwrap().contains("cannot use it with"));
    assert!(server.log().contains("keeping the old one: chain.pem"), "{}", server.log());
    trusting(&old_root).realms().unwrap();

    write("key.pem", &new_key);
    server.nudge(Signal::HUP);
    eventually(|| trusting(&new_root).continue_session(&account.session()).is_ok());
    assert!(is_untrusted(trusting(&old_root)));
    assert_answered(&mut client);
    assert_eq!(rest(silent), "");
}
