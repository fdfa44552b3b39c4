//! Joining from behind one NAT a server that is behind another.
//!
//! ```text
//! player ───────────── home router ────────────── studio's router ────────── server
//! 192.168.1.2   192.168.1.1  203.0.113.2   203.0.113.1  10.0.0.1   10.0.0.2
//!                    masquerades               forwards two ports
//! ```
//!
//! Each is a network namespace that the test makes, and none is joined to the host's.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, Command, Stdio};

use rustix::thread::{LinkNameSpaceType, move_into_link_name_space};
use tempfile::tempdir;

use super::*;

/// It lasts as long as a process that waits for the end of its input.
struct Namespace(Child);

impl Namespace {
    fn new() -> Result<Self, String> {
        let mut command = Command::new("unshare");
        command.args(["--net", "sh", "-c", "echo && exec cat"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut made = Self(command.spawn().map_err(|error| format!("unshare: {error}"))?);
        let ready = made.0.stdout.take().unwrap().read_exact(&mut [0]);
        ready.or(Err("unshare may not make a network namespace"))?;
        Ok(made)
    }

    /// The sockets, threads and processes that `work` makes stay in the namespace.
    fn inside<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let handle = File::open(format!("/proc/{}/ns/net", self.0.id())).unwrap();
        let enter = || {
            move_into_link_name_space(handle.as_fd(), Some(LinkNameSpaceType::Network)).unwrap();
            work()
        };
        std::thread::scope(|scope| scope.spawn(enter).join().unwrap())
    }

    fn run(&self, script: &str) -> Result<(), String> {
        let script = format!("PATH=$PATH:/usr/sbin:/sbin\n{script}");
        let output = self.inside(|| Command::new("sh").args(["-ec", &script]).output().unwrap());
        let complaint = || String::from_utf8_lossy(&output.stderr).trim().into();
        output.status.success().then_some(()).ok_or_else(complaint)
    }

    /// Its device `right` leads to the other's `left`.
    fn join(&self, address: &str, other: &Self, others_address: &str) -> Result<(), String> {
        let up = |device, address| {
            format!(
                "ip address add {address}/24 dev {device}; ip link set {device} up; ip link set lo up"
            )
        };
        self.run(&format!(
            "ip link add name right type veth peer name left netns {}",
            other.0.id()
        ))?;
        self.run(&up("right", address))?;
        other.run(&up("left", others_address))
    }

    fn translate(&self, hook: &str, rules: &str) -> Result<(), String> {
        self.run(&format!(
            "echo 1 > /proc/sys/net/ipv4/ip_forward
            nft 'table ip nat {{ chain translate {{ type nat hook {hook} priority 0; {rules}; }}; }}'"
        ))
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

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
    let [player, _home, _studio, host] = match network() {
        Ok(network) => network,
        Err(cause) => {
            let is_required =
                std::env::var_os("THRONG_TEST_NAT").is_some_and(|it| it == "required");
            assert!(!is_required, "cannot make the network: {cause}");
            // The test runner would hide what `eprintln!` writes.
            let needs = "it needs root, unshare, ip and nft";
            return writeln!(std::io::stderr(), "skipped the test through NAT ({cause}); {needs}")
                .unwrap();
        }
    };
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
