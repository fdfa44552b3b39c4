//! The realm as a state machine. It works in *rounds*: it takes the tasks that wait, has their
//! rows read, decides, has the result committed, and only then answers.
//!
//! A round uses nothing of an earlier one, so the database alone is the truth. Only chat is decided
//! between rounds, by the lounge.

mod intake;

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;
use throng_codec::Refusal;
use throng_content::Content;
use throng_core::hosting::Installed;
use throng_core::realm::Order;
use throng_core::{Rulebook, Tuning};

use crate::backlog::Backlog;
use crate::cluster::{Notice, Survey, numbered};
use crate::desk::Desk;
use crate::limits::{CHORES_US, RETRY_US, ROUND_WEIGHT};
use crate::modules::{Effect, Modules};
use crate::rows::Head;
use crate::social::{Clock, Lounge};
use crate::store::{Found, Job, StoreError};
use crate::task::{Results, Task};
use crate::{Answer, Refused, Restrictions, Rules, StaffCommand, Stats, features};

/// Why a realm must stop: what it has confirmed, or would confirm, cannot be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// Another run writes to the database.
    #[error("another server has taken over the database; run only one on it")]
    Deposed,
    /// The database lacks commits that it had confirmed.
    #[error(
        "the database has lost commits that it confirmed, as after a restore or a failover to a replica that lagged; restart the server"
    )]
    WentBack,
    /// The database has characters of a realm with this other number.
    #[error("the database is that of realm {0}; set realm_id = {0}, or name another database")]
    Misnumbered(u8),
}

/// A round whose commit has been asked for, and not confirmed.
struct Commit {
    /// The database's count of commits if it has taken place. One that wrote nothing has none.
    serial: Option<u64>,
    results: Results,
}

/// Decides for accounts, characters and the ledger, and does no I/O.
///
/// Pass it [requests](Self::ask) and what [shards say](Self::hear). Have a store carry out each
/// [job](Self::next_job), and say [how it went](Self::finish). Then take the
/// [answers](Self::take_answers) and [orders](Self::take_orders).
pub struct Realm {
    rules: Rules,
    book: Arc<Rulebook>,
    restrictions: Arc<Restrictions>,
    commands: Vec<StaffCommand>,
    modules: Modules,
    /// There is none outside a cluster.
    pub(crate) survey: Option<Arc<Survey>>,
    run: u64,
    /// Seeds each round.
    random: Rng,
    seed: u64,
    backlog: Backlog,
    lounge: Lounge,
    clock: Clock,
    /// The tasks of the round that is under way, or that is to be tried again.
    round: Vec<Task>,
    /// Those of a round that the database rejected. Each gets a round of its own.
    suspects: VecDeque<Task>,
    desk: Option<Desk>,
    commit: Option<Commit>,
    /// That commit has failed in a way that does not say whether it took place.
    is_in_doubt: bool,
    has_job_out: bool,
    /// The commits that are known to be there, once this run has made one.
    confirmed: Option<u64>,
    released: Results,
    pause_us: u64,
    resume_us: u64,
    /// When a round last took all that waited.
    last_round_us: Option<u64>,
    chores_due_us: u64,
}

impl Realm {
    /// `run` must be random, and new at each start.
    pub fn new(rules: Rules, run: u64) -> Self {
        let (backlog, round, suspects, desk, commit, confirmed, released) = Default::default();
        let (has_job_out, pause_us, resume_us, last_round_us, chores_due_us) = Default::default();
        Self {
            rules,
            book: Rulebook::new(Content::bare(Vec::new()), &Tuning::default()).into(),
            restrictions: Arc::default(),
            commands: Vec::new(),
            modules: Modules::default(),
            survey: None,
            run,
            random: Rng::with_seed(run),
            seed: 0,
            backlog,
            lounge: Lounge::new(run),
            clock: Clock::default(),
            round,
            suspects,
            desk,
            commit,
            is_in_doubt: false,
            has_job_out,
            confirmed,
            released,
            pause_us,
            resume_us,
            last_round_us,
            chores_due_us,
        }
    }

    /// Decides by that content from the next round on. At first the world is bare.
    pub fn follow(&mut self, book: Arc<Rulebook>) {
        self.book = book;
    }

    /// Keeps to these from the next round on.
    pub fn restrict(&mut self, restrictions: Arc<Restrictions>) {
        let (new, old) = (&restrictions, &self.restrictions);
        if !Arc::ptr_eq(new, old) && new.items != old.items
            || new.is_in_maintenance && !old.is_in_maintenance
        {
            self.lounge.characters().for_each(|id| self.backlog.push(Task::Review(id)));
        }
        self.restrictions = restrictions;
    }

    /// Decides for these modules too. Its store must have their tables.
    pub fn serve(&mut self, modules: &[Arc<Installed>]) {
        self.modules = modules.into();
    }

    /// Says what time it is, as [`next_job`](Self::next_job) does. Chat's rates and mutes go by it,
    /// so also call it while a job is out.
    pub fn set_time(&mut self, now_us: u64, unix_s: u64) {
        self.clock = Clock { now_us, unix_s };
    }

    /// The next job for the store, unless one is out or nothing is due. `now_us` is on a clock
    /// that does not run backwards, and `unix_s` is the wall clock.
    pub fn next_job(&mut self, now_us: u64, unix_s: u64) -> Result<Option<Job>, Halt> {
        self.set_time(now_us, unix_s);
        if self.has_job_out || now_us < self.resume_us {
            return Ok(None);
        }
        if self.round.is_empty() {
            self.begin_round(now_us);
        }
        let job = (!self.round.is_empty()).then(|| self.work(unix_s)).transpose()?;
        self.has_job_out = job.is_some();
        Ok(job)
    }

    /// Takes the result of the job that is out.
    pub fn finish(&mut self, now_us: u64, result: Result<Found, StoreError>) {
        assert!(std::mem::take(&mut self.has_job_out), "a job is out");
        match (result, self.desk.take()) {
            (Ok(found), Some(mut desk)) => {
                desk.load(found);
                self.desk = Some(desk);
            }
            (Ok(_), None) => self.release(),
            (Err(StoreError::Rejected(_)), _) if !self.is_in_doubt => self.isolate(),
            // The round starts again. If that was its commit, it first looks that up.
            (Err(_), _) => {
                self.is_in_doubt = self.commit.is_some();
                self.released.stats.failures += 1;
                self.pause_us = (2 * self.pause_us).clamp(*RETRY_US.start(), *RETRY_US.end());
                self.resume_us = now_us + self.pause_us;
            }
        }
    }

    /// The answers to requests, each with its ticket.
    pub fn take_answers(&mut self) -> Vec<(u64, Result<Answer, Refused>)> {
        std::mem::take(&mut self.released.answers)
    }

    /// The orders for shards, in the order in which they must arrive.
    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.released.orders)
    }

    /// The commands that players have given in chat. Answer each with a [`Tell`](crate::Request::Tell).
    pub fn take_commands(&mut self) -> Vec<StaffCommand> {
        std::mem::take(&mut self.commands)
    }

    /// The tasks that have not been committed yet.
    pub fn waiting(&self) -> usize {
        self.backlog.len() + self.round.len() + self.suspects.len()
    }

    /// What it has counted.
    pub fn stats(&self) -> Stats {
        Stats { waiting: self.waiting() as u64, ..self.released.stats }
    }

    pub(crate) fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.released.notices)
    }

    pub(crate) fn node_of(&self, character: u64) -> Option<u64> {
        self.lounge.node_of(character)
    }

    fn refuse(&mut self, task: &Task, reason: Refusal) {
        let order = task.refuse(reason.into(), &mut self.released);
        self.released.orders.extend(order);
    }

    fn begin_round(&mut self, now_us: u64) {
        self.seed = self.random.u64(..);
        if let Some(suspect) = self.suspects.pop_front() {
            return self.round.push(suspect);
        }
        if now_us >= self.chores_due_us {
            self.chores_due_us = now_us + CHORES_US;
            self.round.extend(features::CHORES.iter().copied().map(Task::Chore));
        }
        // What the last round had no room for has lingered already.
        let patience_us = self.backlog.patience_us(self.rules.round_gap_us);
        if self.last_round_us.is_none_or(|it| now_us >= it + patience_us) {
            let mut weight = 0;
            while weight < ROUND_WEIGHT
                && let Some(task) = self.backlog.pop()
            {
                weight += task.weight();
                self.round.push(task);
            }
            if !self.round.is_empty() {
                self.last_round_us = (self.backlog.len() == 0).then_some(now_us);
            }
        }
    }

    /// Decides the round with the rows that are there. It is done if none is missing.
    fn work(&mut self, unix_s: u64) -> Result<Job, Halt> {
        let new_desk = || {
            Desk::new(
                self.rules,
                Arc::clone(&self.book),
                Arc::clone(&self.restrictions),
                Arc::clone(&self.modules),
                self.run,
                unix_s,
            )
        };
        let mut desk = self.desk.take().unwrap_or_else(new_desk);
        desk.survey = desk.survey.take().or_else(|| self.survey.clone());
        let head = desk.get::<Head>(0u64).ok().map(Option::unwrap_or_default);
        if let Some(head) = head {
            self.check(&head)?;
            // The reply to this round's commit was lost, and here is the answer.
            let is_there = |serial| head.run == self.run && serial <= head.commits;
            self.commit.take_if(|commit| !commit.serial.is_some_and(is_there));
            self.is_in_doubt = self.commit.is_some();
            if let Some(commit) = &mut self.commit {
                // What can be read need not be durable yet. It is once a later commit is.
                commit.results.stats.found_committed = 1;
                desk.put(Head { commits: head.commits + 1, ..head });
                return Ok(Job::Commit(desk.into_writes()));
            }
            desk.head = self.rules.number.map_or(Ok(head), |number| numbered(head, number))?;
        }

        let (start, mut results) = (desk.mark(), Results::default());
        let mut random = Rng::with_seed(self.seed);
        desk.failures.clear();
        for task in &self.round {
            desk.random = random.fork();
            task.decide(&mut desk, &mut results);
        }
        let reads = desk.take_reads();
        let Some(before) = head.filter(|_| reads.is_empty()) else {
            desk.undo_to(start);
            self.desk = Some(desk);
            return Ok(Job::Read(reads));
        };

        // A run's first commit claims the database, whether or not it has anything to write.
        let serial = (desk.has_changes() || desk.head != before || self.confirmed.is_none())
            .then_some(before.commits + 1);
        if let Some(commits) = serial {
            desk.put(Head { run: self.run, commits, ..desk.head });
            results.stats.commits += 1;
            results.stats.transactions += desk.head.last_transaction - before.last_transaction;
        }
        results.orders = std::mem::take(&mut desk.orders);
        results.notices = std::mem::take(&mut desk.notices);
        results.notes = std::mem::take(&mut desk.notes);
        results.effects = desk.effects.drain(..).chain(desk.failures.drain(..)).collect();
        self.commit = Some(Commit { serial, results });
        Ok(Job::Commit(desk.into_writes()))
    }

    fn check(&self, head: &Head) -> Result<(), Halt> {
        match self.confirmed {
            Some(commits) if head.commits < commits => Err(Halt::WentBack),
            Some(_) if head.run != self.run => Err(Halt::Deposed),
            _ => Ok(()),
        }
    }

    fn release(&mut self) {
        let Commit { serial, mut results } = self.commit.take().expect("the job was a commit");
        (self.confirmed, self.pause_us) = (serial.or(self.confirmed), 0);
        self.is_in_doubt = false;
        self.round.clear();
        results.notes.into_iter().for_each(|(character, note)| self.lounge.take(character, note));
        self.released.answers.append(&mut results.answers);
        self.released.orders.append(&mut results.orders);
        self.released.notices.append(&mut results.notices);
        self.released.stats += results.stats;
        for effect in results.effects {
            match effect {
                Effect::Count(module, counter, amount) => module.count(counter, amount),
                Effect::Fail(module, text) => module.fail(None, self.clock.unix_s, &text),
                Effect::Announce(text) => {
                    self.released
                        .orders
                        .extend(self.lounge.announce(&text).ok().map(|(_, order)| order));
                }
            }
        }
        if results.chores_remain {
            self.chores_due_us = 0;
        }
    }

    /// One task that the database will never take must not hold up the others.
    fn isolate(&mut self) {
        self.commit = None;
        self.released.stats.failures += 1;
        match <[Task; 1]>::try_from(std::mem::take(&mut self.round)) {
            Ok([culprit]) => self.refuse(&culprit, Refusal::NOT_STORED),
            Err(tasks) => self.suspects = tasks.into(),
        }
    }
}
