//! Starts and stops a server's shards.

use std::net::UdpSocket;
use std::time::Duration;

use anyhow::{Context, Result};
use socket2::SockRef;
use throng_shards::{Checkpoint, Loader, Running, Shard, StartError};

use crate::config::Config;

/// Even an overloaded shard has told its players by then.
const STOP_PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Shards {
    pub running: Running,
    pub cores: Vec<usize>,
    /// The smaller of a socket's two.
    pub buffer_bytes: usize,
}

impl Shards {
    pub fn start(
        config: &Config,
        built: (Vec<Shard>, Loader),
        sockets: Vec<UdpSocket>,
        cores: Vec<usize>,
    ) -> Result<Self> {
        let socket = SockRef::from(&sockets[0]);
        let buffer_bytes = socket.recv_buffer_size()?.min(socket.send_buffer_size()?);
        let running =
            throng_shards::start(built, sockets, &cores, config.io).map_err(
                |error| match error {
                    StartError::Uring(_) => {
                        config.blame("io", format!("{error}; or use --io portable"))
                    }
                    other => other.into(),
                },
            )?;
        Ok(Self { running, cores, buffer_bytes })
    }

    /// The shards that can still tick tell their players. A stuck one is not waited for.
    pub async fn stop(self) -> Result<Checkpoint> {
        let (report, reported) = tokio::sync::oneshot::channel();
        std::thread::spawn(|| report.send(self.running.stop()));
        let stopped = tokio::time::timeout(STOP_PATIENCE, reported).await;
        Ok(stopped
            .ok()
            .context("a stuck shard could not tell its players; the log names it")???)
    }
}
