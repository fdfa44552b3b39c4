//! Nobody waits while there is room, and those who wait know their places, which only improve.

use throng_client::Event;
use throng_shards::Counter;

use super::{Checker, Verdict, require};
use crate::Report;
use crate::observation::Observation;
use crate::stage::Stage;

#[derive(Default)]
pub(super) struct Queue {
    places_told: u64,
}

impl Checker for Queue {
    fn name(&self) -> &'static str {
        "queue"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        if let Observation::Event { stay, event: &Event::Queued(place) } = observation {
            let before = stage.stays[stay.0].place.unwrap_or(u32::MAX);
            require!((1..before).contains(&place), "{stay} went from place {before} to {place}");
            self.places_told += 1;
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        let waiting = stage.stays.iter().filter(|it| it.session.is_some() && it.entity.is_none());
        let mut places: Vec<_> = waiting.filter_map(|stay| stay.place).collect();
        places.sort_unstable();
        let is_in_order = places.iter().copied().eq(1..=places.len() as u32);
        require!(is_in_order, "those who wait have the places {places:?}");
        let (inside, room) =
            (stage.server.total(Counter::Players), stage.scenario.settings.max_players.into());
        let is_fair = inside == room || inside < room && places.is_empty();
        require!(is_fair, "{inside} play and {} wait, with room for {room}", places.len());
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage.add("places_told", self.places_told);
    }
}
