//! Network namespaces. None is joined to the host's.

use std::fs::File;
use std::io::Read;
use std::os::fd::AsFd;
use std::process::{Child, Command, Stdio};

use rustix::thread::{LinkNameSpaceType, move_into_link_name_space};

/// With `required` in this variable, a test fails instead of being skipped.
const REQUIRED: &str = "THRONG_TEST_NAMESPACES";

pub fn or_skip<T>(network: Result<T, String>) -> Option<T> {
    let skip = |cause: &String| {
        assert!(
            std::env::var_os(REQUIRED).is_none_or(|it| it != "required"),
            "cannot make the network: {cause}"
        );
        crate::storage::postgres::skip(&format!("it needs root, unshare, ip and nft ({cause})"));
    };
    network.inspect_err(skip).ok()
}

/// It lasts as long as a process that waits for the end of its input.
pub struct Namespace(Child);

impl Namespace {
    pub fn new() -> Result<Self, String> {
        let mut command = Command::new("unshare");
        command.args(["--net", "sh", "-c", "echo && exec cat"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut made = Self(command.spawn().map_err(|error| format!("unshare: {error}"))?);
        let ready = made.0.stdout.take().unwrap().read_exact(&mut [0]);
        ready.or(Err("unshare may not make a network namespace"))?;
        Ok(made)
    }

    /// The sockets, threads and processes that `work` makes stay in the namespace.
    pub fn inside<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let handle = File::open(format!("/proc/{}/ns/net", self.0.id())).unwrap();
        let enter = || {
            move_into_link_name_space(handle.as_fd(), Some(LinkNameSpaceType::Network)).unwrap();
            work()
        };
        std::thread::scope(|scope| scope.spawn(enter).join().unwrap())
    }

    pub fn run(&self, script: &str) -> Result<(), String> {
        let script = format!("PATH=$PATH:/usr/sbin:/sbin\n{script}");
        let output = self.inside(|| Command::new("sh").args(["-ec", &script]).output().unwrap());
        let complaint = || String::from_utf8_lossy(&output.stderr).trim().into();
        output.status.success().then_some(()).ok_or_else(complaint)
    }

    /// Its device `right` leads to the other's `left`.
    pub fn join(&self, address: &str, other: &Self, others_address: &str) -> Result<(), String> {
        self.wire(("right", address), other, others_address)
    }

    pub fn wire(
        &self,
        (device, address): (&str, &str),
        other: &Self,
        others_address: &str,
    ) -> Result<(), String> {
        let up = |device, address| {
            format!(
                "ip address add {address}/24 dev {device}; ip link set {device} up; ip link set lo up"
            )
        };
        self.run(&format!(
            "ip link add name {device} type veth peer name left netns {}",
            other.0.id()
        ))?;
        self.run(&up(device, address))?;
        other.run(&up("left", others_address))
    }

    pub fn translate(&self, hook: &str, rules: &str) -> Result<(), String> {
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
