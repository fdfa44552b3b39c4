//! Each realm's database, and its two processes. PostgreSQL's lock is a field.

use std::sync::Arc;

use fastrand::Rng;
use throng_content::Content;
use throng_core::{Rulebook, Tuning};
use throng_realm::cluster::Hub;
use throng_realm::cluster::limits::TAKEOVER_US;
use throng_realm::store::{Found, Job, MemoryStore, StoreError, TABLES};
use throng_realm::{Account, Character, Login, Proof, Request, Rules};

use super::bus::{Machine, SEGMENT_BYTES};
use super::{Cluster, unix_s};
use crate::database::name_of;
use crate::journal::Row;

pub(super) struct Realm {
    pub number: u8,
    pub store: MemoryStore,
    /// Until then every job fails.
    pub down_us: u64,
    /// Until then half of the commits are answered with an error. Half of those take place.
    pub flaky_us: u64,
    pub processes: [Process; 2],
    /// The process that has the lock.
    writer: Option<usize>,
    book: Arc<Rulebook>,
}

#[derive(Default)]
pub(super) struct Process {
    pub machine: Machine,
    pub active: Option<Active>,
    /// A standby's: the pulse, and since when it has seen that.
    seen: Option<(i64, u64)>,
}

pub(super) struct Active {
    pub run: u64,
    term: i64,
    pub realm: throng_realm::Realm,
    hub: Hub,
    job: Option<Job>,
    /// Its session has been ended, and with it any transaction.
    is_cut: bool,
}

fn new_realm(number: u8, book: &Arc<Rulebook>, run: u64) -> throng_realm::Realm {
    let mut rules = Rules::default();
    rules.number = Some(number);
    let mut realm = throng_realm::Realm::new(rules, run);
    realm.follow(Arc::clone(book));
    realm
}

impl Realm {
    /// One that an earlier run has left, with that many characters.
    pub fn new(number: u8, content: &Content, characters: u64) -> (Self, Vec<(Login, u64)>) {
        let book = Rulebook::new(content.clone(), &Tuning::default()).into();
        let (mut store, mut realm) = (MemoryStore::default(), new_realm(number, &book, 2));
        let mut ask = |request| {
            realm.ask(0, request);
            while let Some(job) = realm.next_job(0, unix_s(0)).expect("it is alone") {
                realm.finish(0, store.carry_out(job));
            }
            realm.take_answers().remove(0).1.expect("nothing stands against it")
        };
        let characters = (1..=characters).map(|number| {
            let account = ask(Request::LogIn(Proof::External(number.to_string())));
            let Account { login, .. } = account.try_into().expect("it is an account");
            let character =
                ask(Request::CreateCharacter { login, name: name_of(number), state: vec![] });
            (login, Character::try_from(character).expect("it is a character").id)
        });
        let (characters, processes) = (characters.collect(), Default::default());
        (Self { number, store, down_us: 0, flaky_us: 0, processes, writer: None, book }, characters)
    }

    pub fn rows<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Row<'a>> {
        let tables = TABLES.iter().filter(move |table| table.name == name);
        tables.flat_map(|table| self.store.rows(table).map(|cells| Row(table, cells)))
    }

    /// The process that others take for the realm.
    pub fn heard(&mut self, now_us: u64) -> Option<&mut Active> {
        let audible =
            |it: &&mut Process| now_us >= it.machine.paused_us.max(it.machine.without_bus_us);
        let active = self.processes.iter_mut().filter(audible).filter_map(|it| it.active.as_mut());
        active.filter(|it| it.hub.has_taken_over()).max_by_key(|it| it.term)
    }

    pub fn kill(&mut self, process: usize) {
        (self.processes[process].active, self.processes[process].seen) = (None, None);
        self.writer.take_if(|it| *it == process);
    }

    pub fn end_session(&mut self) {
        let writer = self.writer.take().and_then(|it| self.processes[it].active.as_mut());
        writer.into_iter().for_each(|it| it.is_cut = true);
    }

    /// Says whether it has taken over.
    fn stand_by(
        &mut self,
        index: usize,
        now_us: u64,
        is_connected: bool,
        random: &mut Rng,
    ) -> bool {
        let pulse = self.rows("realm").find_map(|it| it.number("pulse")).unwrap_or(0);
        let process = &mut self.processes[index];
        let sees = is_connected && now_us >= self.down_us.max(process.machine.without_database_us);
        process.seen =
            sees.then(|| process.seen.filter(|it| it.0 == pulse).unwrap_or((pulse, now_us)));
        let patience_us =
            if self.writer.is_some() { TAKEOVER_US } else { random.u64(..TAKEOVER_US) };
        if process.seen.is_none_or(|(_, since_us)| now_us <= since_us + patience_us) {
            return false;
        }
        self.end_session();
        let (run, mut entropy) = (random.u64(2..), random.fork());
        let mut realm = new_realm(self.number, &self.book, run);
        let hub = Hub::new(&mut realm, (self.number, run), move || {
            std::array::from_fn(|_| entropy.u8(..))
        });
        self.processes[index].active =
            Some(Active { run, term: pulse + 1, realm, hub, job: None, is_cut: false });
        self.writer = Some(index);
        true
    }

    fn carry_out(
        &mut self,
        index: usize,
        now_us: u64,
        job: Job,
        random: &mut Rng,
    ) -> Result<Found, StoreError> {
        let (failure, process) = (
            Err(StoreError::Unavailable("the connection broke".into())),
            &mut self.processes[index],
        );
        let is_cut = process.active.as_mut().is_some_and(|it| std::mem::take(&mut it.is_cut));
        if is_cut || now_us < self.down_us.max(process.machine.without_database_us) {
            return failure;
        }
        let (has_lock, is_commit) =
            (*self.writer.get_or_insert(index) == index, matches!(job, Job::Commit(_)));
        let loses_reply = is_commit && now_us < self.flaky_us && random.bool();
        if is_commit && !has_lock || loses_reply && random.bool() {
            return failure;
        }
        let found = self.store.carry_out(job).expect("the realm keeps the constraints");
        if loses_reply { failure } else { Ok(found) }
    }

    /// Does any number of a round's steps, so that things happen between any two.
    fn work(&mut self, index: usize, now_us: u64, random: &mut Rng) {
        while let Some(active) =
            self.processes[index].active.as_mut().filter(|_| random.u8(..6) > 0)
        {
            if let Some(job) = active.job.take() {
                let result = self.carry_out(index, now_us, job, random);
                self.processes[index]
                    .active
                    .as_mut()
                    .expect("it has just been")
                    .realm
                    .finish(now_us, result);
            } else {
                match active.realm.next_job(now_us, unix_s(now_us)) {
                    Ok(None) => return,
                    Ok(job) => active.job = job,
                    Err(halt) => {
                        assert_eq!(halt, throng_realm::Halt::Deposed);
                        self.kill(index);
                    }
                }
            }
        }
    }
}

impl Cluster {
    pub(super) fn run_realms(&mut self) {
        let Self { now_us, realms, bus, random, players, report, .. } = self;
        let now_us = *now_us;
        for process in 0..2 * realms.len() {
            let (realm, index) = (&mut realms[process / 2], process % 2);
            let machine = realm.processes[index].machine;
            let is_connected = bus.reaches(&machine, now_us);
            if now_us < machine.dead_us.max(machine.paused_us) {
                continue;
            } else if realm.processes[index].active.is_none() {
                let is_first = realm.rows("realm").all(|it| it.number("pulse") == Some(0));
                let has_taken_over = realm.stand_by(index, now_us, is_connected, random);
                report.coverage.add("takeovers", (has_taken_over && !is_first).into());
            }
            let Some(Active { run, realm: own, hub, .. }) = &mut realm.processes[index].active
            else {
                continue;
            };
            own.set_time(now_us, unix_s(now_us));
            bus.receive(now_us, *run, &machine)
                .into_iter()
                .for_each(|frame| hub.receive(now_us, frame));
            let frames = hub.poll(own, (now_us, unix_s(now_us)), is_connected, SEGMENT_BYTES);
            bus.send(now_us, &machine, frames, random);
            for (ticket, answer) in own.take_answers().into_iter().filter(|_| is_connected) {
                let (entrances, entropy) =
                    (hub.entrances(), std::array::from_fn(|_| random.u8(..)));
                let token =
                    answer.ok().and_then(|it| Character::try_from(it).ok()).and_then(|it| {
                        Some(entrances.get(it.node?)?.mint(
                            it.id,
                            it.lease,
                            unix_s(now_us),
                            entropy,
                        ))
                    });
                players
                    .iter_mut()
                    .for_each(|player| player.take_answer(now_us, ticket, token.as_ref()));
            }
            realm.work(index, now_us, random);
        }
    }
}
