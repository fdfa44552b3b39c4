//! Runs swarms of bots, and counts for them.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use throng_client::CloseReason;
use throng_client::bots::{Mint, Plan, Remote, Swarm, Tally, Trade};

use crate::node::Minter;

/// What one thread of bots carries.
const BOTS_PER_THREAD: u64 = 5000;

/// Joining has failed if no bot gets in or is refused for this long.
const JOIN_PATIENCE: Duration = Duration::from_secs(30);

/// After the last gift, its outcome may take this long.
const OUTCOME_PATIENCE: Duration = Duration::from_secs(15);

/// Bots on as many threads as their number needs.
pub(crate) struct Fleet(Vec<Remote>);

impl Fleet {
    /// The bots are visitors.
    pub fn launch(mut plan: Plan, minter: &Minter, cores: usize) -> Result<Self> {
        let tokens = || -> Mint {
            let minter = minter.clone();
            Box::new(move |player, start| minter.mint(player, start))
        };
        plan.build = minter.node.min_build;
        Self::launch_with(&plan, tokens, cores)
    }

    /// `tokens` is called once for each thread.
    pub fn launch_with(plan: &Plan, tokens: impl Fn() -> Mint, cores: usize) -> Result<Self> {
        // Each witness and each 64 other bots take a socket.
        crate::open_files::raise_limit();
        let count = plan.players.end - plan.players.start;
        let threads = count.div_ceil(BOTS_PER_THREAD).min(cores as u64);
        let launch = |thread: u64| {
            let share = |total: u64| total * thread / threads..total * (thread + 1) / threads;
            let mut part = plan.clone();
            part.players =
                plan.players.start + share(count).start..plan.players.start + share(count).end;
            part.witnesses = share(plan.witnesses).count() as u64;
            Swarm::spawn(part, tokens())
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

    pub fn set_trade(&mut self, trade: Option<Trade>) -> Result<()> {
        self.each(move |swarm| swarm.set_trade(trade.clone())).map(drop)
    }

    /// Ends the trade, and goes on counting until each gift has its outcome.
    pub fn settle_gifts(&mut self, total: &mut Tally) -> Result<()> {
        self.set_trade(None)?;
        let start = Instant::now();
        loop {
            total.merge(&self.take_tally()?);
            let is_settled = total.gifts == total.transfers + total.transfers_refused;
            if is_settled || total.failed > 0 || start.elapsed() > OUTCOME_PATIENCE {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn finish(&mut self) -> Result<()> {
        let results: Vec<_> = self.0.drain(..).map(Remote::finish).collect();
        results.into_iter().collect::<Result<(), _>>().context("the bots failed")
    }
}
