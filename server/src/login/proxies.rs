//! Whose word on a client's address is believed.

use std::net::{IpAddr, SocketAddr};

use axum::http::{HeaderMap, HeaderName};
use ipnet::IpNet;

#[derive(Clone)]
pub(super) struct Proxies {
    pub ranges: Vec<IpNet>,
    /// Lists addresses, to which each proxy adds that of its own peer.
    pub header: HeaderName,
}

impl Proxies {
    pub fn trusts(&self, address: IpAddr) -> bool {
        self.ranges.iter().any(|range| range.contains(&address.to_canonical()))
    }

    /// The right-most hop that is no trusted proxy: all to the left of it is the client's own
    /// invention. Where a hop is missing or unreadable, the proxy after it stands in.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all(&self.header).into_iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut client = peer;
        while self.trusts(client)
            && let Some(hop) = hops.next().and_then(address)
        {
            client = hop;
        }
        client
    }
}

fn address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|socket: SocketAddr| socket.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_client_is_the_right_most_hop_that_is_not_trusted() {
        let header = HeaderName::from_static("x-forwarded-for");
        let proxies = Proxies { ranges: vec!["10.0.0.0/8".parse().unwrap()], header };
        let cases: [(&str, &[&str], &str); 7] = [
            ("192.0.2.1", &["192.0.2.9"], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("::ffff:10.0.0.1", &["192.0.2.9"], "192.0.2.9"),
            ("10.0.0.1", &["192.0.2.8, 192.0.2.9:4000 , 10.0.0.2"], "192.0.2.9"),
            ("10.0.0.1", &["192.0.2.8", "[2001:db8::1]:80", "10.0.0.2"], "2001:db8::1"),
            ("10.0.0.1", &["192.0.2.8, unknown, 10.0.0.2"], "10.0.0.2"),
            ("10.0.0.1", &["\u{e9}, 192.0.2.9"], "192.0.2.9"),
        ];
        for (peer, lines, client) in cases {
            let values = lines.iter().map(|line| line.as_bytes().try_into().unwrap());
            let lines = values.map(|value| (proxies.header.clone(), value));
            assert_eq!(proxies.client(peer.parse().unwrap(), &lines.collect()).to_string(), client);
        }
    }
}
