//! The process and its supervisor: systemd's readiness and watchdog, and going on in a new binary.

use std::net::SocketAddr;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sd_notify::NotifyState;

use crate::config::Config;

/// Hands the addresses that the kernel has chosen to the next binary, since clients come back to them.
const BOUND: &str = "THRONG_BOUND";

/// Without a supervisor this does nothing.
pub(crate) fn notify(state: NotifyState<'_>) {
    let _ = sd_notify::notify(&[state]);
}

/// How this process was started.
pub(crate) struct Launch {
    /// Links are not resolved, so that switching one switches the binary.
    path: PathBuf,
    cores: Vec<usize>,
}

impl Launch {
    pub fn note(config: &mut Config) -> Result<Self> {
        let bound = std::env::var(BOUND).unwrap_or_default();
        for (address, earlier) in [&mut config.listen, &mut config.http, &mut config.admin]
            .into_iter()
            .zip(bound.split(' '))
        {
            if let (0, Ok(earlier)) = (address.port(), earlier.parse::<SocketAddr>()) {
                address.set_port(earlier.port());
            }
        }
        let named =
            std::env::args_os().next().map(PathBuf::from).filter(|it| it.components().count() > 1);
        let path = named.map_or_else(std::env::current_exe, std::path::absolute)?;
        Ok(Self { path, cores: crate::cores::available()? })
    }

    /// Whether the binary that is there now accepts the config and the world. It blocks, and changes
    /// the calling thread's cores for that time.
    pub fn check(&self) -> Result<()> {
        let own = crate::cores::available()?;
        crate::cores::confine_to(&self.cores)?;
        let output = self.command().arg("--check").output();
        crate::cores::confine_to(&own)?;
        let output = output.with_context(|| format!("cannot run {}", self.path.display()))?;
        let said = String::from_utf8_lossy(&output.stderr);
        let said = said.lines().last().unwrap_or("").trim_start_matches("error: ");
        ensure!(
            output.status.success(),
            "{} would not start ({}): {said}",
            self.path.display(),
            output.status
        );
        Ok(())
    }

    /// Returns only if that has failed.
    pub fn again(&self, [listen, http, admin]: [SocketAddr; 3]) -> anyhow::Error {
        let restored = crate::cores::confine_to(&self.cores).err();
        let error = restored.unwrap_or_else(|| {
            self.command().env(BOUND, format!("{listen} {http} {admin}")).exec()
        });
        anyhow::anyhow!("cannot go on in {} ({error}); start the server again", self.path.display())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(std::env::args_os().skip(1));
        command
    }
}
