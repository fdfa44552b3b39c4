//! A private NATS server. It takes only small messages, so that larger ones must be cut.

use std::net::TcpStream;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::operations::Helper;
use crate::rig::{eventually, is_installed};
use crate::storage::postgres::free_port;

pub const PASSWORD: &str = "open@sesame";

pub struct Nats {
    pub address: String,
    process: Option<Helper>,
    folder: TempDir,
}

/// Debian has it where only root looks.
fn program() -> &'static str {
    Some("/usr/sbin/nats-server").filter(|it| std::fs::exists(it).unwrap()).unwrap_or("nats-server")
}

impl Nats {
    /// `more` is added to its config.
    pub fn new(host: &str, more: &str) -> Option<Self> {
        is_installed(program()).then_some(())?;
        let (folder, address) = (tempfile::tempdir().unwrap(), format!("{host}:{}", free_port()));
        let access = format!("authorization {{ user: throng, password: \"{PASSWORD}\" }}");
        let config = format!("listen: \"{address}\"\nmax_payload: 32768\n{access}\n{more}\n");
        std::fs::write(folder.path().join("nats.conf"), config).unwrap();
        let mut nats = Self { address, process: None, folder };
        nats.start();
        Some(nats)
    }

    pub fn url(&self) -> String {
        format!("nats://throng:{}@{}", PASSWORD.replace('@', "%40"), self.address)
    }

    pub fn start(&mut self) {
        let mut command = Command::new(program());
        self.process = Some(Helper::start(
            command.arg("-c").arg(self.folder.path().join("nats.conf")).stderr(Stdio::null()),
        ));
        eventually(|| TcpStream::connect(&self.address).is_ok());
    }

    pub fn kill(&mut self) {
        self.process = None;
    }

    pub fn nudge(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process.as_ref().unwrap().0), signal).unwrap();
    }
}
