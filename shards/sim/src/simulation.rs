//! The event loop: it moves time from one happening to the next, and tells the checkers.

use throng_client::{EntityId, Event, Stats};
use throng_netio::SendBatch;

use crate::agenda::Happening;
use crate::checkers::Checkers;
use crate::link::Direction;
use crate::observation::{Note, Observation, Sender};
use crate::server::Progress;
use crate::stage::Stage;
use crate::stay::StayId;
use crate::{Activity, Counts, Failure, Fault, Report, Scenario, activities, faults};

pub(crate) struct Simulation {
    pub stage: Stage,
    pub checkers: Checkers,
    /// What goes on in the current phase.
    pub activities: Vec<Activity>,
    /// What strikes in the current phase.
    pub faults: Vec<Fault>,
    pub activity_counts: Counts,
    /// The creatures that were spawned and are not a map's own.
    pub strays: Vec<EntityId>,
    /// What the runs of the server that have crashed had counted.
    pub earlier: Report,
    out: SendBatch,
}

impl Simulation {
    pub fn new(scenario: Scenario) -> Self {
        let mut stage = Stage::new(scenario);
        stage.server.start(stage.now_us, &mut stage.agenda);
        stage.agenda.add(stage.now_us, Happening::Load { periodic: true });
        if !stage.database.logins.is_empty() || !stage.scenario.editions.is_empty() {
            stage.agenda.add(stage.now_us, Happening::Realm);
        }
        stage.agenda.add(stage.now_us, Happening::Activity);
        stage.agenda.add(stage.now_us, Happening::Fault);
        let (checkers, activities, faults, activity_counts, strays, earlier, out) =
            Default::default();
        Self { stage, checkers, activities, faults, activity_counts, strays, earlier, out }
    }

    pub fn advance(&mut self, duration_us: u64) -> Result<(), Failure> {
        let until_us = self.stage.now_us + duration_us;
        self.tell_notes()?;
        while let Some((due_us, happening)) = self.stage.agenda.take(until_us) {
            self.stage.now_us = due_us;
            self.carry_out(happening)?;
            self.tell_notes()?;
        }
        self.stage.now_us = until_us;
        Ok(())
    }

    fn carry_out(&mut self, happening: Happening) -> Result<(), Failure> {
        let stage = &mut self.stage;
        match happening {
            Happening::Turn { shard } => self.run_shard(shard)?,
            Happening::Load { periodic } => {
                stage.server.load(stage.now_us, periodic, &mut stage.agenda)
            }
            Happening::Realm => stage.run_realm(),
            Happening::Frame(stay) => self.run_frame(stay)?,
            Happening::ReachServer(from, packet) => {
                stage.server.deliver(stage.now_us, from, packet.bytes, &mut stage.agenda);
            }
            Happening::ReachClient(to, packet) => stage.reach_client(to, packet),
            Happening::Rejoin { player } => {
                if stage.players[player].present && stage.current_stay(player).is_none() {
                    stage.dial(player, None);
                }
            }
            Happening::Relog { player } => {
                if stage.players[player].present && self.activities.contains(&Activity::Reply) {
                    stage.dial(player, None);
                    self.activity_counts.add(Activity::LogInAgain.name(), 1);
                }
            }
            Happening::Activity => {
                if let Some(activity) = activities::perform_any(&self.activities, stage) {
                    self.activity_counts.add(activity.name(), 1);
                }
                let gap_us = stage.random.u64(..2 * activities::mean_gap_us(stage));
                stage.agenda.add(stage.now_us + gap_us, Happening::Activity);
            }
            Happening::Fault => {
                faults::strike_any(&self.faults, stage);
                let gap_us = stage.random.u64(..2 * stage.scenario.fault_gap_us);
                stage.agenda.add(stage.now_us + gap_us, Happening::Fault);
                if std::mem::take(&mut stage.must_crash) {
                    self.crash()?;
                }
            }
        }
        Ok(())
    }

    fn run_shard(&mut self, shard: usize) -> Result<(), Failure> {
        let Stage { now_us, server, agenda, notes, .. } = &mut self.stage;
        let progress = server.turn(*now_us, shard, &mut self.out, notes, agenda);
        self.tell_notes()?;
        self.launch(Sender::Shard(shard))?;
        match progress {
            Progress::Ticked => self.tell(Observation::Ticked { shard }),
            Progress::Transmitted => self.tell(Observation::Transmitted { shard }),
            Progress::Other => Ok(()),
        }
    }

    fn run_frame(&mut self, id: StayId) -> Result<(), Failure> {
        let player = self.stage.stays[id.0].player;
        let clock_us = self.stage.clock_us(player);
        for mut packet in std::mem::take(&mut self.stage.stays[id.0].inbox) {
            let Some(session) = &mut self.stage.stays[id.0].session else { break };
            let Stats { snapshots, corrections, .. } = *session.stats();
            _ = session.receive(clock_us, &mut packet.bytes);
            let (applied, corrected) =
                (session.stats().snapshots > snapshots, session.stats().corrections > corrections);
            // A welcome comes before the snapshot that shares its datagram.
            self.take_events(id)?;
            if applied {
                self.tell(Observation::Applied { stay: id, sent_us: packet.sent_us, corrected })?;
            }
        }

        let stay = &mut self.stage.stays[id.0];
        let Some(session) = &mut stay.session else { return Ok(()) };
        let input = stay.gait.input(session.my_body().map(|(_, body)| body));
        session.update(clock_us, input, &mut self.out);
        self.launch(Sender::Client(id))?;
        self.take_events(id)?;
        let stage = &mut self.stage;
        if stage.stays[id.0].session.as_ref().is_some_and(|session| session.is_interrupted()) {
            stage.cut_off(id);
            stage
                .agenda
                .add(stage.now_us + stage.random.u64(..500_000), Happening::Rejoin { player });
        }

        let frame_us = self.stage.players[player].frame_us;
        let gap_us = self.stage.random.u64(frame_us * 9 / 10..frame_us * 11 / 10);
        self.stage.agenda.add(self.stage.now_us + gap_us, Happening::Frame(id));
        Ok(())
    }

    fn take_events(&mut self, id: StayId) -> Result<(), Failure> {
        while let Some(event) =
            self.stage.stays[id.0].session.as_mut().and_then(|session| session.next_event())
        {
            // An interruption empties the view, whatever the server does.
            let session = self.stage.stays[id.0].session.as_ref();
            if !(matches!(event, Event::Leave(_)) && session.is_some_and(|it| it.is_interrupted()))
            {
                self.tell(Observation::Event { stay: id, event: &event })?;
            }
            let stage = &mut self.stage;
            let player = &mut stage.players[stage.stays[id.0].player];
            player.dealer.take(&event);
            match event {
                Event::Outcome(request, Ok(1..)) => player.confirmed = Some(request),
                Event::Queued(place) => stage.stays[id.0].place = Some(place),
                Event::Joined(entity) => stage.joined(id, entity),
                Event::Challenged(challenge) if self.activities.contains(&Activity::Duel) => {
                    activities::command(stage, id, |session, _| session.duel(challenge.by));
                }
                Event::Closed(_) => {
                    stage.stays[id.0].session = None;
                    let rejoin = Happening::Rejoin { player: stage.stays[id.0].player };
                    stage.agenda.add(stage.now_us + stage.random.u64(..500_000), rejoin);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn launch(&mut self, sender: Sender) -> Result<(), Failure> {
        for datagram in self.out.datagrams() {
            let (direction, address) = match sender {
                Sender::Shard(_) => (Direction::ToClient, datagram.path().remote),
                Sender::Client(id) => (Direction::ToServer, self.stage.stays[id.0].address),
            };
            let datagram = datagram.bytes();
            self.checkers.observe(&self.stage, Observation::Sent { sender, datagram })?;
            self.stage.launch(direction, address, datagram);
        }
        self.out.clear();
        Ok(())
    }

    pub fn tell_notes(&mut self) -> Result<(), Failure> {
        let notes = std::mem::take(&mut self.stage.notes);
        notes.iter().try_for_each(|note| {
            if let Note::Spawned(id, None) = *note {
                self.strays.push(id);
            }
            self.tell(Observation::Note(note))
        })
    }

    fn tell(&mut self, observation: Observation<'_>) -> Result<(), Failure> {
        self.checkers.observe(&self.stage, observation)
    }
}
