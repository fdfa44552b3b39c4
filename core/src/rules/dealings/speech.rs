//! Who is within earshot, and who is in which zone. The realm does the rest of chat.

use arrayvec::ArrayVec;
use throng_codec::deal::{Room, Say};
use throng_codec::messages::Request;
use throng_codec::{Envelope, Message};

use crate::limits::{EARSHOT_LOOKS_PER_TICK, MAX_LISTENERS};
use crate::realm::deeds::Arrived;
use crate::rules::geometry::distance_m;
use crate::rules::{Actor, ms};

/// The entities that a world's searches for listeners have looked at in one tick.
#[derive(Default)]
pub(crate) struct Looks {
    at_ms: u64,
    count: usize,
}

impl Actor<'_, '_> {
    pub(in crate::rules) fn report_arrival(&mut self) {
        self.report_deed(&Arrived::new(self.now_ms), None, &[]);
    }

    /// For a line to those nearby, the nearest characters, among whom is the speaker. There are
    /// none if the shard cannot afford the search.
    pub(super) fn listeners(
        &mut self,
        Request { tag, body, .. }: Request<'_>,
    ) -> ArrayVec<u64, MAX_LISTENERS> {
        let is_said_nearby = tag == Say::TAG
            && Envelope { tag, body }.decode().is_ok_and(|say: Say<'_>| say.room == Room::NEARBY);
        if !is_said_nearby || !self.afford_search() {
            return ArrayVec::new();
        }
        let (here, me) = (self.position(), self.badge().character);
        let (mut near, mut looks) = (ArrayVec::<_, { 2 * MAX_LISTENERS }>::new(), 0);
        // In a crowd the smaller circle has enough.
        for range_m in [0.25, 1.0].map(|share| share * self.rules.social.say_range_m) {
            near.clear();
            self.scene.visit_near(here, range_m, &mut |it| {
                looks += 1;
                let distance_m = distance_m(here, it.position);
                if ![0, me].contains(&it.badge.character) && distance_m <= range_m {
                    if near.is_full() {
                        near.select_nth_unstable(MAX_LISTENERS);
                        near.truncate(MAX_LISTENERS);
                    }
                    near.push(((distance_m * 1000.0) as u32, it.badge.character));
                }
            });
            if near.len() >= MAX_LISTENERS {
                break;
            }
        }
        self.world.agenda.looks.count += looks;
        near.sort_unstable();
        [me].into_iter().chain(near.iter().map(|it| it.1)).take(MAX_LISTENERS).collect()
    }

    /// The realm holds a speaker to the content's rate. Twice that gets a search, so that one who
    /// is refused there cannot use up the tick's looks.
    fn afford_search(&mut self) -> bool {
        let (now_ms, social) = (self.now_ms, &self.rules.social);
        let (interval_ms, burst) = (ms(social.line_interval_s) / 2, 2 * u64::from(social.burst));
        let rested_ms = self.standing().voice_rested_ms.max(now_ms) + interval_ms;
        let looks = &mut self.world.agenda.looks;
        if looks.at_ms != now_ms {
            *looks = Looks { at_ms: now_ms, count: 0 };
        }
        let may = looks.count < EARSHOT_LOOKS_PER_TICK && rested_ms <= now_ms + burst * interval_ms;
        if may {
            self.standing_mut().voice_rested_ms = rested_ms;
        }
        may
    }
}
