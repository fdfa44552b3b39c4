//! Joining from behind one NAT a server that is behind another.
//!
//! ```text
//! player ───────────── home router ────────────── studio's router ────────── server
//! 192.168.1.2   192.168.1.1  203.0.113.2   203.0.113.1  10.0.0.1   10.0.0.2
//!                    masquerades               forwards two ports
//! ```
//!
//! Each is a network namespace that the test makes, and none is joined to the host's.

use tempfile::tempdir;

use super::*;
use crate::network::{self, Namespace};

fn network() -> Result<[Namespace; 4], String> {
    let all = [Namespace::new()?, Namespace::new()?, Namespace::new()?, Namespace::new()?];
    let [player, home, studio, host] = &all;
    player.join("192.168.1.2", home, "192.168.1.1")?;
    home.join("203.0.113.2", studio, "203.0.113.1")?;
    studio.join("10.0.0.1", host, "10.0.0.2")?;
    player.run("ip route add default via 192.168.1.1")?;
    host.run("ip route add default via 10.0.0.1")?;
    home.translate("postrouting", "oifname right masquerade random")?;
    let forwarding = "udp dport 4000 dnat to 10.0.0.2:3565; tcp dport 80 dnat to 10.0.0.2:8080";
    studio.translate("prerouting", forwarding)?;
    Ok(all)
}

#[test]
fn a_player_behind_nat_logs_in_and_plays_at_the_public_address() {
    let Some([player, _home, _studio, host]) = network::or_skip(network()) else { return };
    let folder = tempdir().unwrap();
    let config = "public_addr = [\"10.0.0.2:3565\", \"203.0.113.1:4000\"]";
    let flags = ["--listen", "0.0.0.0:3565", "--http", "0.0.0.0:8080"];
    let server = host.inside(|| start_with(&folder, config, &flags));
    let from = |address: &str, name: &str| {
        let url = format!("http://{address}");
        let portal = throng_client::login::Portal::direct(&url).unwrap();
        let mut client = play(&portal.register_with_secret(name, &SECRET).unwrap(), name);
        assert_answered(&mut client);
        client.rebind().unwrap();
        assert_answered(&mut client);
    };
    player.inside(|| from("203.0.113.1", "Ada"));
    host.inside(|| from("10.0.0.2:8080", "Bob"));
    crate::rig::eventually(|| server.log().contains("in plain HTTP"));
}
