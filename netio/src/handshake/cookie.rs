//! Stateless cookies, which show that a client can receive at the address it sends from.

use std::net::IpAddr;

use ring::hmac;

use crate::Path;
use crate::keys::Key;
use crate::limits::COOKIE_LIFETIME_US;

/// When it was issued, 16 random bytes, and a MAC. It is opaque to the client.
pub(super) type Cookie = [u8; 56];

const MAC_OFFSET: usize = 24;

pub(super) struct Cookies {
    mac_key: hmac::Key,
    random_key: hmac::Key,
    issued: u64,
}

impl Cookies {
    pub fn new(seed: &Key) -> Self {
        let key = |label| seed.derive(&[], label).hmac();
        Self { mac_key: key("cookie mac"), random_key: key("cookie random"), issued: 0 }
    }

    pub fn issue(&mut self, now_us: u64, path: Path, attempt: u64) -> Cookie {
        self.issued += 1;
        let random = hmac::sign(&self.random_key, &self.issued.to_le_bytes());
        let mut cookie = [0; size_of::<Cookie>()];
        cookie[..8].copy_from_slice(&now_us.to_le_bytes());
        cookie[8..MAC_OFFSET].copy_from_slice(&random.as_ref()[..16]);
        let mac = hmac::sign(&self.mac_key, &covered(&cookie, path, attempt));
        cookie[MAC_OFFSET..].copy_from_slice(mac.as_ref());
        cookie
    }

    /// The age of a cookie that we issued to this path and attempt, unless it has expired.
    pub fn age_us(&self, now_us: u64, cookie: &Cookie, path: Path, attempt: u64) -> Option<u64> {
        hmac::verify(&self.mac_key, &covered(cookie, path, attempt), &cookie[MAC_OFFSET..]).ok()?;
        let age_us = now_us.checked_sub(u64::from_le_bytes(*cookie.first_chunk()?))?;
        (age_us <= COOKIE_LIFETIME_US).then_some(age_us)
    }
}

fn covered(cookie: &Cookie, path: Path, attempt: u64) -> [u8; 50] {
    let ip = match path.remote.ip() {
        IpAddr::V4(ip) => ip.to_ipv6_mapped(),
        IpAddr::V6(ip) => ip,
    };
    let mut bytes = [0; 50];
    bytes[..24].copy_from_slice(&cookie[..MAC_OFFSET]);
    bytes[24..40].copy_from_slice(&ip.octets());
    bytes[40..42].copy_from_slice(&path.remote.port().to_le_bytes());
    bytes[42..].copy_from_slice(&attempt.to_le_bytes());
    bytes
}
