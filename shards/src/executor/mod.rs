//! Runs each shard on a core of its own.

mod glommio;
mod loading;
mod worker;

use std::net::UdpSocket;
use std::str::FromStr;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Instant;
use std::{fmt, io};

use rustix::thread::{CpuSet, sched_setaffinity};
use throng_netio::udp::{Backend, receive_buffer_bytes};

use self::loading::Loading;
use self::worker::{Assignment, Worker};
use crate::{Checkpoint, Loader, Monitor, Shard};

/// How shards do their I/O.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Io {
    /// [`Uring`](Self::Uring) if it works, and else [`Portable`](Self::Portable).
    #[default]
    Auto,
    /// A glommio executor and io_uring.
    Uring,
    /// A plain thread with `recvmmsg` and `sendmmsg`.
    Portable,
}

impl fmt::Display for Io {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Auto => "auto",
            Self::Uring => "uring",
            Self::Portable => "portable",
        })
    }
}

impl FromStr for Io {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut all = [Self::Auto, Self::Uring, Self::Portable].into_iter();
        all.find(|io| io.to_string() == name).ok_or("use auto, uring or portable")
    }
}

/// Why shards could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The kernel is too old, a sandbox blocks io_uring, or locked memory is too scarce.
    #[error(
        "io_uring is not available ({0}); it needs Linux 6.1, no sandbox that blocks it, and 512 KiB of locked memory a shard"
    )]
    Uring(io::Error),
    /// A thread could not be made or pinned.
    #[error("cannot run a shard on core {0} ({1})")]
    Thread(usize, io::Error),
    /// The loader's thread could not be made.
    #[error("cannot start the thread that loads terrain ({0})")]
    Loader(io::Error),
}

/// Shards that are running.
pub struct Running {
    threads: Vec<JoinHandle<io::Result<Checkpoint>>>,
    loading: Loading,
    monitors: Vec<Arc<Monitor>>,
    io: Io,
    epoch: Instant,
    fallback: Option<StartError>,
    /// Closing one socket would shift the routes of the others, so all outlive all shards.
    _sockets: Vec<UdpSocket>,
}

impl Running {
    /// The back end in use, which is never [`Io::Auto`].
    pub fn io(&self) -> Io {
        self.io
    }

    /// Why [`Io::Auto`] chose the portable back end, if it did.
    pub fn fallback(&self) -> Option<&StartError> {
        self.fallback.as_ref()
    }

    /// When the shards' clock was at zero.
    pub fn epoch(&self) -> Instant {
        self.epoch
    }

    /// Each shard's monitor.
    pub fn monitors(&self) -> &[Arc<Monitor>] {
        &self.monitors
    }

    /// Whether any shard or the loader has ended. Before [`stop`](Self::stop), that means it has failed.
    pub fn any_ended(&self) -> bool {
        self.threads.iter().any(JoinHandle::is_finished) || self.loading.has_ended()
    }

    /// Tells every client that the server is shutting down, and waits for the shards to end.
    pub fn stop(self) -> io::Result<Checkpoint> {
        self.monitors.iter().for_each(|monitor| monitor.stop());
        let results =
            self.threads.into_iter().enumerate().map(|(shard, thread)| match thread.join() {
                Ok(result) => result
                    .map_err(|error| io::Error::other(format!("shard {shard} failed: {error}"))),
                Err(_) => Err(io::Error::other(format!("shard {shard} panicked"))),
            });
        let results: Vec<_> = results.collect();
        let (loaded, mut checkpoint) = (self.loading.stop(), Checkpoint::default());
        for share in results {
            checkpoint.merge(share?);
        }
        loaded.map(|()| checkpoint)
    }
}

/// Starts shard `n` with socket `n` of one group, on `cores[n]`. With fewer cores than shards,
/// the cores are used in turn. The loader gets a thread that is not pinned.
///
/// # Panics
/// If there is not one socket for each shard, or no core.
pub fn start(
    (shards, loader): (Vec<Shard>, Loader),
    sockets: Vec<UdpSocket>,
    cores: &[usize],
    io: Io,
) -> Result<Running, StartError> {
    assert!(shards.len() == sockets.len() && !cores.is_empty());
    let (io, fallback, prepared) = match (io, prepare_all(&sockets, cores, io != Io::Portable)) {
        (Io::Auto, Err(error @ StartError::Uring(_))) => {
            (Io::Portable, Some(error), prepare_all(&sockets, cores, false)?)
        }
        (Io::Auto, prepared) => (Io::Uring, None, prepared?),
        (io, prepared) => (io, None, prepared?),
    };
    let (monitors, epoch) = (shards.iter().map(Shard::monitor).collect(), Instant::now());
    let loading = Loading::start(loader, epoch).map_err(StartError::Loader)?;
    let threads = prepared.into_iter().zip(shards).map(|(Prepared { thread, go }, shard)| {
        // A thread that is gone shows in `any_ended`.
        let _ = go.send(Assignment { shard, epoch, loader: loading.thread() });
        thread
    });
    Ok(Running {
        threads: threads.collect(),
        loading,
        monitors,
        io,
        epoch,
        fallback,
        _sockets: sockets,
    })
}

/// A thread that has its back end and waits for its shard. It ends if `go` is dropped.
struct Prepared {
    thread: JoinHandle<io::Result<Checkpoint>>,
    go: mpsc::Sender<Assignment>,
}

/// No shard starts until all can, so that a back end that fails on the last core can still be
/// exchanged for the other.
fn prepare_all(
    sockets: &[UdpSocket],
    cores: &[usize],
    uring: bool,
) -> Result<Vec<Prepared>, StartError> {
    let each = sockets.iter().zip(cores.iter().cycle()).enumerate();
    each.map(|(index, (socket, &core))| prepare(index, socket, core, uring)).collect()
}

fn prepare(
    index: usize,
    socket: &UdpSocket,
    core: usize,
    uring: bool,
) -> Result<Prepared, StartError> {
    let failed = move |error| StartError::Thread(core, error);
    let buffer_bytes = receive_buffer_bytes(socket).map_err(failed)?;
    let socket = socket.try_clone().map_err(failed)?;
    let ((report, reported), (go, told)) = (mpsc::channel(), mpsc::channel());

    let set_up = move || {
        let mut only = CpuSet::new();
        only.set(core);
        sched_setaffinity(None, &only).map_err(|error| failed(error.into()))?;
        if !uring {
            return Ok((Backend::portable(socket), None));
        }
        // Our ring comes first: it reports a kernel without io_uring, where glommio panics.
        let backend = Backend::uring(socket).map_err(StartError::Uring)?;
        Ok((backend, Some(glommio::Executor::new(core).map_err(StartError::Uring)?)))
    };
    let run = move || {
        let (ready, verdict) =
            set_up().map_or_else(|error| (None, Err(error)), |ready| (Some(ready), Ok(())));
        let _ = report.send(verdict);
        let Some(((backend, executor), assignment)) =
            ready.and_then(|ready| Some((ready, told.recv().ok()?)))
        else {
            return Ok(Checkpoint::default());
        };
        let mut worker = Worker::new(assignment, backend, buffer_bytes);
        if let Some(executor) = executor {
            return executor.run(worker);
        }
        while let Some(nap) = worker.turn()? {
            thread::sleep(nap);
        }
        Ok(worker.finish())
    };
    let thread =
        thread::Builder::new().name(format!("shard-{index}")).spawn(run).map_err(failed)?;
    reported.recv().unwrap_or_else(|_| {
        Err(StartError::Uring(io::Error::other("its executor could not start")))
    })?;
    Ok(Prepared { thread, go })
}
