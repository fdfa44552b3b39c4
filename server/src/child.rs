//! A server for a benchmark or the demo: this binary as a child process, watched through its admin API.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process, set_parent_process_death_signal};
use tempfile::TempDir;
use throng_client::login::Portal;

use crate::admin_client::AdminClient;
use crate::data_folder::DataFolder;
use crate::node::Minter;

const PATIENCE: Duration = Duration::from_secs(30);

/// Ends the child however the benchmark ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            let _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
            let _ = self.0.wait();
        }
    }
}

pub(crate) struct Server {
    pub minter: Minter,
    pub admin: AdminClient,
    pub data: DataFolder,
    process: Process,
    /// It is removed after the process has ended.
    folder: TempDir,
}

impl Server {
    /// The child gets the calling thread's cores.
    pub fn start(config: &toml::Table) -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let (config_file, log_file) =
            (folder.path().join("throng.toml"), folder.path().join("log"));
        fs::write(&config_file, config.to_string())?;
        let mut command = Command::new(std::env::current_exe()?);
        command
            .arg("serve")
            .arg("--config")
            .arg(&config_file)
            .stdout(Stdio::null())
            .stderr(File::create(&log_file)?);
        #[allow(unsafe_code, reason = "a system call between fork and exec")]
        // SAFETY: `prctl` is async-signal-safe, and the closure does not allocate.
        unsafe {
            command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::TERM))?));
        }
        let mut process = Process(command.spawn()?);

        let (data, start) = (DataFolder::new(folder.path().join("data")), Instant::now());
        while data.node().is_err() {
            if process.0.try_wait()?.is_some() || start.elapsed() > PATIENCE {
                let log = fs::read_to_string(&log_file)?;
                bail!("the server did not start: {}", log.trim().trim_start_matches("error: "));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(Self { minter: data.minter()?, admin: AdminClient::new(&data)?, data, process, folder })
    }

    /// Without a word to anybody.
    pub fn kill(&mut self) -> Result<()> {
        Ok(self.process.0.kill()?)
    }

    pub fn pid(&self) -> u32 {
        self.process.0.id()
    }

    /// Of the first map. The answer is as it came, because parsing it would take a core from the bots.
    pub fn census(&self, tick: Option<u64>) -> Result<Vec<u8>> {
        self.admin.get(&format!(
            "census?map=0{}",
            tick.map(|tick| format!("&tick={tick}")).unwrap_or_default()
        ))
    }

    pub fn portal(&self) -> Result<Portal> {
        Ok(Portal::new(&format!("http://{}", self.minter.node.http_addr))?)
    }

    /// What `throng db verify` reports. It fails unless the books balance.
    pub fn verify(&self) -> Result<serde_json::Value> {
        let mut command = Command::new(std::env::current_exe()?);
        let output = command
            .args(["db", "verify", "--json", "--data"])
            .arg(self.folder.path().join("data"))
            .output()?;
        let problem = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}", problem.trim().trim_start_matches("error: "));
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}
