//! `throng bots`, and the bots of `throng bench`.

use std::net::ToSocketAddrs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::value_parser;
use serde_json::json;
use throng_client::CloseReason;
use throng_client::bots::{Plan, Remote, Swarm, Tally};

use crate::data_folder::{DEFAULT_FOLDER, DataFolder};
use crate::node::{Minter, entropy};
use crate::report::{Format, rounded};

pub(crate) const MAX_BOTS: u64 = 200_000;
pub(crate) const MAX_SECONDS: u64 = 86_400;

/// What one thread of bots carries.
const BOTS_PER_THREAD: u64 = 5000;

/// Joining has failed if no bot gets in or is refused for this long.
const JOIN_PATIENCE: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=MAX_BOTS))]
    players: u64,
    /// How long they walk once all have joined
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u64).range(..=MAX_SECONDS))]
    seconds: u64,
    /// The server's UDP address [default: from the data folder]
    #[arg(long, value_name = "ADDR")]
    server: Option<String>,
    /// The server's data folder, whose key mints the bots' tokens
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    data: PathBuf,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(flags: &Flags) -> Result<()> {
    let minter = DataFolder::new(flags.data.clone()).minter()?;
    let server = match &flags.server {
        None => minter.node.local_addr,
        Some(text) => (text.to_socket_addrs().ok().and_then(|mut addresses| addresses.next()))
            .with_context(|| format!("--server: cannot find {text:?}; write a host and a port, such as 127.0.0.1:3565"))?,
    };
    // Bots of two commands must not be taken for the same players, nor for real ones.
    let first = 1 << 62 | u64::from(u32::from_le_bytes(entropy()?)) << 24;
    let mut fleet = Fleet::launch(
        Plan::new(server, first..first + flags.players),
        &minter,
        crate::cores::available()?.len(),
    )?;

    let mut tally = fleet.wait_until_joined(flags.players)?;
    let (joined, start) = (tally.joined, Instant::now());
    if joined == flags.players {
        eprintln!("{joined} bots joined {server}; walking for {} s", flags.seconds);
    }
    while joined == flags.players && tally.failed == 0 && start.elapsed().as_secs() < flags.seconds
    {
        std::thread::sleep(Duration::from_millis(100));
        tally.merge(&fleet.take_tally()?);
    }
    // A server that has died shows only when the bots time out, so wait for a last sign of life.
    let heard = tally.snapshots;
    while tally.failed == 0 && tally.snapshots < heard + joined {
        std::thread::sleep(Duration::from_millis(20));
        tally.merge(&fleet.take_tally()?);
    }
    fleet.finish()?;

    flags.format.print(&json!({
        "players": flags.players,
        "joined": joined,
        "queued": tally.queued,
        "failed": tally.failed,
        "seconds": rounded(start.elapsed().as_secs_f64(), 1),
        "inputs": tally.inputs,
        "snapshots": tally.snapshots,
        "handoffs": tally.handoffs,
        "pings": tally.reply_times_us.len(),
        "mean_in_view": rounded(tally.witnessed_in_view as f64 / tally.witnessed_snapshots.max(1) as f64, 1),
        "input_p99_ms": rounded(tally.input_delays_us.value_at_quantile(0.99) as f64 / 1000.0, 1),
        "reply_p99_ms": rounded(tally.reply_times_us.value_at_quantile(0.99) as f64 / 1000.0, 1),
    }))?;
    check_joined(&tally, flags.players)
}

/// Fails unless all of `players` bots have joined and stayed.
pub(crate) fn check_joined(tally: &Tally, players: u64) -> Result<()> {
    check(tally, players)?;
    let cure = match tally.queued {
        0 => "see the server's log",
        _ => "the rest waited in the login queue, as the server is full or overloaded",
    };
    ensure!(tally.joined == players, "only {} of {players} bots joined; {cure}", tally.joined);
    Ok(())
}

/// Fails if any of `players` bots did.
pub(crate) fn check(tally: &Tally, players: u64) -> Result<()> {
    match tally.first_failure {
        Some(close) if close.reason == CloseReason::TIMED_OUT => bail!(
            "{} of {players} bots timed out; check that the server runs, and that its UDP port can be reached",
            tally.failed
        ),
        Some(close) => {
            bail!("{} of {players} bots could not join or were disconnected: {close}", tally.failed)
        }
        None => Ok(()),
    }
}

/// Bots on as many threads as their number needs.
pub(crate) struct Fleet(Vec<Remote>);

impl Fleet {
    pub fn launch(plan: Plan, minter: &Minter, cores: usize) -> Result<Self> {
        raise_open_file_limit();
        let count = plan.players.end - plan.players.start;
        let threads = count.div_ceil(BOTS_PER_THREAD).min(cores as u64);
        let launch = |thread: u64| {
            let share = |total: u64| total * thread / threads..total * (thread + 1) / threads;
            let (mut part, minter) = (plan.clone(), minter.clone());
            part.players =
                plan.players.start + share(count).start..plan.players.start + share(count).end;
            (part.witnesses, part.build) =
                (share(plan.witnesses).count() as u64, minter.node.min_build);
            Swarm::spawn(part, Box::new(move |player, start| minter.mint(player, start)))
        };
        Ok(Self((0..threads).map(launch).collect::<Result<_, _>>()?))
    }

    /// Runs `call` on each thread's swarm.
    pub fn each<T: Send + 'static>(
        &mut self,
        call: impl Fn(&mut Swarm) -> T + Clone + Send + 'static,
    ) -> Result<Vec<T>> {
        let results: Option<_> = self.0.iter().map(|remote| remote.call(call.clone())).collect();
        results.ok_or_else(|| self.finish().err().unwrap_or_else(|| anyhow!("the bots stopped")))
    }

    pub fn take_tally(&mut self) -> Result<Tally> {
        let mut total = Tally::default();
        self.each(Swarm::take_tally)?.iter().for_each(|tally| total.merge(tally));
        Ok(total)
    }

    /// Waits until each of `players` bots has joined or failed, or none has for a long time.
    pub fn wait_until_joined(&mut self, players: u64) -> Result<Tally> {
        let (mut total, mut progressed) = (Tally::default(), Instant::now());
        // When nobody gets in, the rest need not time out one after another.
        let unreachable = |total: &Tally| {
            total.joined == 0 && total.first_failure == Some(CloseReason::TIMED_OUT.into())
        };
        while total.joined + total.failed < players && !unreachable(&total) {
            std::thread::sleep(Duration::from_millis(50));
            let tally = self.take_tally()?;
            if tally.joined + tally.failed > 0 {
                progressed = Instant::now();
            } else if progressed.elapsed() > JOIN_PATIENCE {
                break;
            }
            if total.queued == 0 && tally.queued > 0 {
                eprintln!("bots are waiting in the login queue");
            }
            total.merge(&tally);
        }
        Ok(total)
    }

    pub fn finish(&mut self) -> Result<()> {
        let results: Vec<_> = self.0.drain(..).map(Remote::finish).collect();
        results.into_iter().collect::<Result<(), _>>().context("the bots failed")
    }
}

/// Each witness and each 64 other bots take a socket. If this fails, opening them says so.
fn raise_open_file_limit() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let maximum = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
}
