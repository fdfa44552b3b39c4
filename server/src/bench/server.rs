//! The server under test: this binary as a child process, watched through its admin API.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process, set_parent_process_death_signal};

use crate::admin::stats::Stats;
use crate::data_folder::DataFolder;
use crate::node::Minter;

const PATIENCE: Duration = Duration::from_secs(30);
const MAX_ANSWER_BYTES: u64 = 256 << 20;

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

pub(super) struct Server {
    pub minter: Minter,
    authorization: String,
    agent: ureq::Agent,
    process: Process,
}

impl Server {
    /// The child gets the calling thread's cores. Its folder is removed as soon as it is up, so
    /// nothing stays behind however the benchmark ends.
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
        let agent =
            ureq::Agent::config_builder().proxy(None).timeout_global(Some(PATIENCE)).build().into();
        let authorization = format!("Bearer {}", data.admin_token()?);
        Ok(Self { minter: data.minter()?, authorization, agent, process })
    }

    pub fn pid(&self) -> u32 {
        self.process.0.id()
    }

    pub fn stats(&self) -> Result<Stats> {
        Ok(serde_json::from_slice(&self.get("stats")?)?)
    }

    /// The answer as it came, because parsing it would take a core from the bots.
    pub fn census(&self, tick: Option<u64>) -> Result<Vec<u8>> {
        self.get(&tick.map_or("census".into(), |tick| format!("census?tick={tick}")))
    }

    pub fn rest_creatures(&self) -> Result<()> {
        let request =
            self.agent.put(self.url("creatures")).header("authorization", &self.authorization);
        request
            .send_json(serde_json::json!({ "resting": true }))
            .context("the server did not answer")?;
        Ok(())
    }

    fn get(&self, route: &str) -> Result<Vec<u8>> {
        let request = self.agent.get(self.url(route)).header("authorization", &self.authorization);
        let mut body = request.call().context("the server did not answer")?.into_body();
        Ok(body.with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?)
    }

    fn url(&self, route: &str) -> String {
        format!("http://{}/api/v1/{route}", self.minter.node.admin_addr)
    }
}
