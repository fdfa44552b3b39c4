//! The bots of one thread, and their schedule.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use throng_netio::udp::{BATCH_DATAGRAMS, bind};

use super::cohort::{Cohort, Kit, Line};
use super::errands::Errands;
use super::returns::RESUME_S;
use super::shared::Shared;
use super::witness::Witness;
use super::{Mint, Plan, Sample, Tally, Testimony, Trade};
use crate::gateway::Stream;
use crate::route::any_address;
use crate::{Client, Options, Transport};

/// Fewer sockets would let the kernel treat many players as one flow.
const MIN_SOCKETS: u64 = 64;

/// Up to so many witnesses run two frames in a tick, which times their delays more finely.
const FEW_WITNESSES: usize = 200;

/// Waking up more often than this would cost more than the bots do.
const MIN_NAP_US: u64 = 500;

/// Bots that are further behind than this give up the ticks that they missed.
const MAX_LAG_US: u64 = 400_000;

/// Gives the members of a group their turns, evenly spread over a period.
#[derive(Default)]
struct Rota {
    next: usize,
    due_ns: u64,
}

impl Rota {
    fn take_turn(&mut self, now_us: u64, members: usize, period_ns: u64) -> Option<usize> {
        if members == 0 || self.due_ns > now_us * 1000 {
            return None;
        }
        self.due_ns =
            self.due_ns.max(now_us.saturating_sub(MAX_LAG_US) * 1000) + period_ns / members as u64;
        self.next = (self.next + 1) % members;
        Some(self.next)
    }
}

/// The bots of one thread.
pub struct Swarm {
    shared: Shared,
    kit: Kit,
    cohorts: Vec<Cohort>,
    witnesses: Vec<Witness>,
    witnesses_paused: bool,
    rotas: [Rota; 2],
    epoch: Instant,
}

type Call = Box<dyn FnOnce(&mut Swarm) + Send>;

/// Controls a [`Swarm`] that runs on another thread.
pub struct Remote {
    calls: mpsc::Sender<Call>,
    thread: JoinHandle<io::Result<()>>,
}

impl Remote {
    /// Runs `call` on the swarm's thread. `None` means the swarm failed, and
    /// [`finish`](Self::finish) says why.
    pub fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut Swarm) -> T + Send + 'static,
    ) -> Option<T> {
        let (reply, replied) = mpsc::channel();
        self.calls.send(Box::new(move |swarm| _ = reply.send(call(swarm)))).ok()?;
        replied.recv().ok()
    }

    /// Makes the bots leave, and waits until they have.
    pub fn finish(self) -> io::Result<()> {
        drop(self.calls);
        self.thread.join().unwrap_or_else(|_| Err(io::Error::other("the bots' thread panicked")))
    }
}

impl Swarm {
    /// Starts the bots on a new thread.
    pub fn spawn(plan: Plan, mint: Mint) -> io::Result<Remote> {
        let (calls, called) = mpsc::channel();
        let thread = thread::Builder::new()
            .name("bots".into())
            .spawn(move || Self::new(plan, mint)?.run(&called))?;
        Ok(Remote { calls, thread })
    }

    /// What the bots have counted since the last call.
    pub fn take_tally(&mut self) -> Tally {
        std::mem::take(&mut self.shared.tally)
    }

    /// What the witnesses have sampled since the last call.
    pub fn take_samples(&mut self) -> Vec<Sample> {
        std::mem::take(&mut self.shared.samples)
    }

    /// What each witness believes now.
    pub fn testimonies(&self) -> Vec<Testimony> {
        self.witnesses.iter().filter_map(Witness::testimony).collect()
    }

    /// Makes the bots that play characters trade, or stop.
    pub fn set_trade(&mut self, trade: Option<Trade>) {
        self.shared.trade = trade;
    }

    /// Makes all but the witnesses vanish without a word, as if their network had failed.
    pub fn vanish(&mut self) {
        self.cohorts.clear();
    }

    /// Makes every bot stop walking. They go on sending inputs.
    pub fn stand_still(&mut self) {
        self.shared.still = true;
    }

    /// Stops or resumes the inputs of all but the witnesses. While they are stopped, the server's
    /// count of inputs can be compared with the bots' own, with none in flight.
    pub fn set_muted(&mut self, muted: bool) {
        self.shared.muted = muted;
    }

    /// Stops or resumes the witnesses' frames. They make up for the ticks that they missed, so a
    /// pause shows in their delays.
    pub fn set_witnesses_paused(&mut self, paused: bool) {
        self.witnesses_paused = paused;
    }

    fn new(plan: Plan, mint: Mint) -> io::Result<Self> {
        let mut shared = Shared::new(&plan, mint);
        let Plan { server, gateway, players, witnesses, pursuit, build, selector, .. } = plan;
        let resume_s = if selector.is_some() { RESUME_S } else { 0 };
        let first_bot = (players.start + witnesses).min(players.end);
        let gateway_for =
            |player| gateway.as_ref().map(|it| it.on_loopback_from(source(server, player).ip()));
        let options =
            Options { build, resume_s, transport: Transport::Gateway, ..Options::default() };
        let witness = |player| {
            let token = shared.token(player)?;
            let client = match gateway_for(player) {
                Some(gateway) => Client::connect_with(token, &gateway, options)?,
                None => Client::connect_from(
                    bind(source(server, player))?,
                    shared.server(&token),
                    token,
                    options,
                )?,
            };
            Ok(Witness::new(client, pursuit.map(|it| Errands::new(it, player)), &mut shared.random))
        };
        let witnesses = (players.start..first_bot).map(witness).collect::<io::Result<_>>()?;
        let most = if gateway.is_some() { 1 } else { BATCH_DATAGRAMS as u64 };
        let size = ((players.end - first_bot) / MIN_SOCKETS).clamp(1, most);
        let cohort = |first| {
            let line = match gateway_for(first) {
                Some(gateway) => Line::Stream(Stream::new(gateway, Duration::ZERO)),
                None => Line::Udp(bind(source(server, first))?),
            };
            Ok(Cohort::new(line, first..players.end.min(first + size)))
        };
        let cohorts = (first_bot..players.end)
            .step_by(size as usize)
            .map(cohort)
            .collect::<io::Result<_>>()?;
        Ok(Self {
            shared,
            kit: Kit::new(),
            cohorts,
            witnesses,
            witnesses_paused: false,
            rotas: Default::default(),
            epoch: Instant::now(),
        })
    }

    fn run(mut self, called: &mpsc::Receiver<Call>) -> io::Result<()> {
        loop {
            let started_us = self.now_us();
            self.take_turns(started_us)?;
            match called.recv_timeout(Duration::from_micros(
                (started_us + MIN_NAP_US).saturating_sub(self.now_us()),
            )) {
                Ok(call) => call(&mut self),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        for index in 0..self.cohorts.len() {
            let now_us = self.now_us();
            self.cohorts[index].leave(now_us, &mut self.kit);
            // All farewells at once would overflow the server's socket.
            thread::sleep(Duration::from_micros(300));
        }
        Ok(())
    }

    /// Runs the turns that were due at `until_us`, at most one round of them.
    fn take_turns(&mut self, until_us: u64) -> io::Result<()> {
        let tick_ns = 1_000_000_000 / u64::from(self.shared.tick_hz);
        for _ in 0..self.cohorts.len() {
            let Some(index) = self.rotas[0].take_turn(until_us, self.cohorts.len(), tick_ns) else {
                break;
            };
            let now_us = self.now_us();
            self.cohorts[index].tick(now_us, &mut self.kit, &mut self.shared)?;
        }
        for _ in 0..self.witnesses.len() {
            let frame_ns =
                if self.witnesses.len() <= FEW_WITNESSES { tick_ns / 2 } else { tick_ns };
            let Some(index) = self.rotas[1].take_turn(until_us, self.witnesses.len(), frame_ns)
            else {
                break;
            };
            if !self.witnesses_paused {
                let now_us = self.now_us();
                self.witnesses[index].frame(now_us, &mut self.shared);
            }
        }
        Ok(())
    }

    fn now_us(&self) -> u64 {
        self.epoch.elapsed().as_micros() as u64
    }
}

/// On loopback each socket gets an address of its own, as real players have. Otherwise they share
/// this machine's, and the server's limit per source slows their joining.
fn source(server: SocketAddr, player: u64) -> SocketAddr {
    if server.is_ipv4() && server.ip().is_loopback() {
        (Ipv4Addr::from_bits(0x7f01_0000 + (player % 0xf0_0000) as u32), 0).into()
    } else {
        any_address(server)
    }
}
