//! The messages that a server sends.

use std::collections::VecDeque;

use throng_codec::messages::{FieldName, Name, Pong, Queued, TerrainChunk, Transfer, Welcome};
use throng_codec::snapshot::Snapshot;
use throng_codec::{Channel, DecodeError, Envelope, Message, SymbolReader};
use throng_netio::ConnectToken;

use crate::dealings::Dealings;
use crate::fetch::Fetcher;
use crate::game::{FieldNumbers, Hero};
use crate::play::Play;
use crate::templates::Templates;
use crate::{Event, Stats};

/// What the server has said.
#[derive(Default)]
pub(crate) struct Inbox {
    pub play: Option<Play>,
    pub fetcher: Fetcher,
    pub field_names: Vec<(u8, String)>,
    pub field_numbers: FieldNumbers,
    symbols: SymbolReader,
    pub dealings: Dealings,
    pub hero: Hero,
    pub templates: Templates,
    pub events: VecDeque<Event>,
    pub stats: Stats,
    pub passes_all_on: bool,
    /// The token for the node that the player is to go on at.
    pub transfer: Option<ConnectToken>,
}

impl Inbox {
    /// Forgets what belonged to a connection that has ended.
    pub fn interrupt(&mut self) {
        if let Some(mut play) = self.play.take() {
            play.view.clear(&mut self.events);
        }
        (self.fetcher, self.field_names, self.symbols) = Default::default();
        (self.field_numbers, self.hero) = Default::default();
        self.stats.in_view = 0;
        self.templates.interrupt();
        self.dealings.interrupt();
    }

    pub fn take(
        &mut self,
        now_us: u64,
        channel: Channel,
        envelope: Envelope<'_>,
    ) -> Result<(), DecodeError> {
        if self.passes_all_on
            && ![Snapshot::TAG, TerrainChunk::TAG, Transfer::TAG].contains(&envelope.tag)
        {
            self.events.push_back(Event::Message(channel, envelope.tag, envelope.body.into()));
        }
        match (envelope.tag, &mut self.play) {
            (Snapshot::TAG, Some(play)) => {
                play.take_snapshot(
                    now_us,
                    self.stats.rtt_us,
                    &envelope.decode()?,
                    &self.field_numbers,
                    &mut self.events,
                    &mut self.stats,
                )?;
            }
            (TerrainChunk::TAG, Some(play)) => {
                self.fetcher.take(&envelope.decode()?, &mut play.map)?
            }
            // The welcome was lost and is on its way again.
            (Snapshot::TAG | TerrainChunk::TAG, None) => {}
            (Welcome::TAG, None) => self.play = Some(Play::new(&envelope.decode()?)?),
            (Welcome::TAG, Some(play)) => {
                play.arrive(&envelope.decode()?, &mut self.events)?;
                (self.fetcher, self.stats.in_view) = (Fetcher::default(), 0);
            }
            (Queued::TAG, _) => {
                self.events.push_back(Event::Queued(envelope.decode::<Queued>()?.place));
            }
            (Transfer::TAG, _) => {
                self.transfer =
                    Some(ConnectToken::from_bytes(envelope.decode::<Transfer>()?.token)?);
            }
            (FieldName::TAG, _) => {
                let FieldName { field, name, .. } = envelope.decode()?;
                self.field_names.retain(|&(number, _)| number != field);
                self.field_names.push((field, name.into()));
                self.field_numbers = FieldNumbers::new(&self.field_names);
            }
            (Name::TAG, _) => {
                let Name { entity, name, .. } = envelope.decode()?;
                self.events.push_back(Event::Name(entity, self.symbols.resolve(name)?.into()));
            }
            (Pong::TAG, _) => self
                .events
                .push_back(Event::Pong(channel, envelope.decode::<Pong>()?.payload.into())),
            _ if Dealings::handles(envelope) => {
                self.events.extend(self.dealings.take(now_us, envelope)?)
            }
            (tag, _) if Templates::handles(tag) => {
                self.events.extend(self.templates.take(envelope)?)
            }
            (tag, _) => {
                let unknown = || Event::Message(channel, tag, envelope.body.into());
                let event = self.hero.take(now_us, envelope)?;
                self.events.extend(event.or_else(|| (!self.passes_all_on).then(unknown)));
            }
        }
        Ok(())
    }
}
