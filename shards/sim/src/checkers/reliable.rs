//! A message arrives whole and at most once, and in order on the ordered channel. A reliable one
//! arrives if its connection survives.

use std::collections::{BTreeMap, VecDeque};

use throng_client::{Channel, EntityId, Event};
use throng_codec::Envelope;
use throng_shards::Counter;

use super::{Checker, Verdict, require};
use crate::Report;
use crate::observation::{Flow, Note, Observation, Stream};
use crate::parcel::Parcel;
use crate::server::Letter;
use crate::stage::Stage;
use crate::stay::StayId;

type Key = (EntityId, Option<StayId>, Flow, u8);

#[derive(Default)]
pub(super) struct Reliable {
    /// What has been posted and not delivered, oldest first.
    under_way: BTreeMap<Key, (Stream, VecDeque<Parcel>)>,
    delivered: u64,
}

impl Checker for Reliable {
    fn name(&self) -> &'static str {
        "reliable"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(&Note::Posted(stream, parcel)) => {
                self.queue(stream).push_back(parcel);
            }
            Observation::Note(&Note::Delivered(stream, parcel)) => self.deliver(stream, parcel)?,
            Observation::Event { stay, event } => {
                let (flow, channel, payload) = match *event {
                    Event::Pong(channel, ref payload) => (Flow::Ping, channel, &payload[..]),
                    Event::Message(channel, tag, ref body) => {
                        let letter = Envelope { tag, body }.decode::<Letter<'_>>();
                        let letter = letter.map_err(|_| format!("{stay} got a damaged letter"))?;
                        (Flow::LetterToClient, channel, letter.payload)
                    }
                    _ => return Ok(()),
                };
                let entity = stage.stays[stay.0].entity.ok_or("a message came before the join")?;
                let stay = (flow == Flow::Ping).then_some(stay);
                self.deliver(Stream { entity, stay, flow, channel }, Parcel::of(payload))?;
            }
            Observation::Transmitted { shard } => {
                let bad = stage.server.workers[shard].monitor.get(Counter::BadMessages);
                require!(bad == 0, "shard {shard} could not read a message");
            }
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        for (stream, parcels) in self.under_way.values() {
            let stay = stream.stay.map(|id| &stage.stays[id.0]).or(stage.stay_of(stream.entity));
            let survives = stay.is_some_and(|it| it.playing().is_some());
            if let Some(parcel) = parcels.front() {
                let owed = survives && stream.channel != Channel::Unreliable;
                require!(!owed, "{parcel} has not arrived on {stream:?}");
            }
        }
        for (stay, session) in stage.playing() {
            require!(session.stats().bad_messages == 0, "{} could not read a message", stay.id);
            require!(!session.has_unacknowledged(), "{} has unacknowledged messages", stay.id);
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage.add("messages_delivered", self.delivered);
    }
}

impl Reliable {
    fn queue(&mut self, stream: Stream) -> &mut VecDeque<Parcel> {
        let key = (stream.entity, stream.stay, stream.flow, stream.channel as u8);
        &mut self.under_way.entry(key).or_insert((stream, VecDeque::new())).1
    }

    fn deliver(&mut self, stream: Stream, parcel: Parcel) -> Verdict {
        let queue = self.queue(stream);
        let Some(place) = queue.iter().position(|&posted| posted == parcel) else {
            return Err(format!("{parcel} arrived twice, or was never sent, on {stream:?}"));
        };
        let in_order = place == 0 || stream.channel != Channel::Ordered;
        require!(in_order, "{parcel} overtook {} on {stream:?}", queue[0]);
        queue.remove(place);
        self.delivered += 1;
        Ok(())
    }
}
