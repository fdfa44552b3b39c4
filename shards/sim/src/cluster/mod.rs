//! A cluster under faults: real world nodes, realms with standbys and clients, on a bus that loses,
//! repeats and is partitioned. It steps through time, as nothing in it needs less than milliseconds.

mod bus;
mod checks;
mod faults;
mod players;
mod realms;
mod worlds;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use throng_content::{Content, Map};

use self::bus::Bus;
use self::checks::Checks;
pub use self::faults::ClusterFault;
use self::players::Player;
use self::realms::Realm;
use self::worlds::World;
use crate::digest::Digest;
use crate::server::unix_s;
use crate::{Failure, Report, content, phases};

const STEP_US: u64 = 5000;
const TICK_HZ: u16 = 20;
const LEASE_US: u64 = 6_000_000;
/// Once the faults have stopped, all play again within this time. Once they have left, nothing is left of them.
const RECOVERY_US: u64 = 45_000_000;
/// So many steps make a look at whether that is so.
const STEPS_PER_POLL: u64 = 100;

/// The checker's name, and what is wrong.
type Verdict = Result<(), (&'static str, String)>;

struct Cluster {
    now_us: u64,
    random: Rng,
    content: Content,
    bus: Bus,
    realms: Vec<Realm>,
    worlds: Vec<World>,
    players: Vec<Player>,
    checks: Checks,
    trace: Digest,
    report: Report,
}

/// Runs the cluster that `seed` stands for. It fails if a character is ever on two nodes, loses
/// anything on a node that has not failed, or does not come back, or if the books are wrong.
pub fn run_cluster(seed: u64) -> Result<Report, Failure> {
    let mut begun = None;
    let outcome = catch_unwind(AssertUnwindSafe(|| begun.insert(Cluster::new(seed)).run()));
    let elapsed_us = begun.as_ref().map_or(0, |it| it.now_us);
    let (checker, problem) = match (outcome, begun) {
        (Ok(Ok(())), Some(Cluster { trace, report, .. })) => {
            let faults = report.fault_counts.iter().map(|(_, count)| count).sum();
            return Ok(Report {
                runs: 1,
                trace_hash: trace.0,
                virtual_s: elapsed_us as f64 / 1e6,
                faults,
                ..report
            });
        }
        (Ok(verdict), _) => verdict.expect_err("it has begun"),
        (Err(panic), _) => ("panic", phases::message(&*panic)),
    };
    Err(Failure { seed, flags: " --cluster".into(), checker, elapsed_us, problem })
}

/// Runs it twice, and fails if the two runs differ.
pub fn verify_cluster(seed: u64) -> Result<Report, Failure> {
    let compared = crate::checkers::compare_traces(seed, run_cluster(seed)?, &run_cluster(seed)?);
    compared.map_err(|failure| Failure { flags: " --cluster".into(), ..failure })
}

impl Cluster {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let open =
            |name, side: u32| Map::from_floors(name, side, side, vec![0; (side * side) as usize]);
        let mut maps =
            [open("field", 64), open("hills", 32)].map(|it| it.expect("it is whole")).into();
        let content = content::editions(&mut maps, &mut random).swap_remove(0);
        let (numbers, mut players) = (Vec::from_iter(0..random.u8(1..=2)), Vec::new());
        let realms = numbers.iter().map(|&number| {
            let (realm, characters) = Realm::new(number, &content, random.u64(3..=6));
            players.extend(characters.into_iter().map(|(login, id)| Player::new(login, id)));
            realm
        });
        let realms = realms.collect();
        let worlds = (0..random.usize(2..=4))
            .map(|index| World::new(index, &numbers, &content, &mut random));
        let (worlds, (bus, checks, trace, report)) = (worlds.collect(), Default::default());
        Self { now_us: 0, random, content, bus, realms, worlds, players, checks, trace, report }
    }

    fn run(&mut self) -> Verdict {
        let mut faults = ClusterFault::ALL.to_vec();
        faults.retain(|_| self.random.bool());
        let (end_us, odds) = (self.random.u64(40..90) * 1_000_000, self.random.u64(200..1500));
        while self.now_us < end_us {
            if let Some(&fault) =
                self.random.choice(&faults).filter(|_| self.random.u64(..odds) == 0)
            {
                self.strike(fault);
            }
            self.act();
            self.step()?;
        }
        self.end_faults();
        self.demand(Self::check_recovery)?;
        self.players.iter_mut().for_each(Player::leave);
        self.demand(Self::check_departure)?;
        self.check_books()
    }

    fn demand(&mut self, check: fn(&Self) -> Verdict) -> Verdict {
        let deadline_us = self.now_us + RECOVERY_US;
        loop {
            (0..STEPS_PER_POLL).try_for_each(|_| self.step())?;
            match check(self) {
                Err(_) if self.now_us < deadline_us => {}
                verdict => return verdict,
            }
        }
    }

    fn step(&mut self) -> Verdict {
        self.now_us += STEP_US;
        self.run_realms();
        self.run_worlds();
        self.run_players()?;
        self.check_bodies()
    }
}
