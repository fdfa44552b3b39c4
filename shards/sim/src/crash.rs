//! The server is killed and starts again. Only the database and the clients remain.

use throng_shards::Counter;

use crate::Failure;
use crate::agenda::Happening;
use crate::observation::Note;
use crate::server::Server;
use crate::simulation::Simulation;
use crate::stay::StayId;

/// By then each new shard has ticked, and so knows the time by which tokens expire.
const START_UP_US: u64 = 10_000;

impl Simulation {
    pub fn crash(&mut self) -> Result<(), Failure> {
        // It dies at any step of a round, and what the realm has not passed on by then is lost.
        (0..self.stage.random.u8(..12)).for_each(|_| _ = self.stage.step_realm());
        self.stage.notes.push(Note::Crashed);
        self.tell_notes()?;
        self.earlier.handoffs += self.stage.server.total(Counter::Handoffs);
        self.stage.server.report(&mut self.earlier.coverage);
        self.checkers.restart(&mut self.earlier);
        self.strays.clear();

        let stage = &mut self.stage;
        // Some outages last until all auctions have ended.
        stage.scenario.tuning.epoch_s += if stage.random.u8(..3) == 0 { 86_400 } else { 0 };
        stage.server = Server::new(&stage.scenario, &mut stage.random);
        stage.server.troubled_us = Some(stage.now_us);
        stage.server.start(stage.now_us, &mut stage.agenda);
        stage.crashed_us = Some(stage.now_us);
        stage.forget_entities();
        (0..stage.stays.len()).for_each(|id| stage.cut_off(StayId(id)));
        for player in 0..stage.players.len() {
            stage.players[player].selection = None;
            let due_us = stage.now_us + stage.random.u64(START_UP_US..500_000);
            stage.agenda.add(due_us, Happening::Rejoin { player });
        }
        Ok(())
    }
}
