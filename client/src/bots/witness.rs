//! A bot that runs the whole SDK, and keeps what it saw for checking against the server.

use throng_codec::snapshot::State;
use throng_codec::{Body, Channel, EntityId, Input};
use throng_netio::Close;

use super::errands::Errands;
use super::fighter::Fighter;
use super::shared::Shared;
use super::trader::Trader;
use super::walker::Walker;
use crate::{Client, Event, Stats};

const PING_US: u64 = 500_000;
const JUMP_US: u64 = 7_000_000;

/// The samples that a swarm keeps until they are taken. Later ones are not recorded.
const MAX_SAMPLES: usize = 1 << 20;

/// A ghost's state is a little older than its snapshot. Later snapshots are not searched for samples.
const MAX_SAMPLE_AGE_TICKS: u64 = 6;

/// Where a witness was told that a moving entity was.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The tick that the state is from.
    pub tick: u64,
    /// The entity.
    pub id: EntityId,
    /// Its state.
    pub state: State,
}

/// All that one witness believes.
#[derive(Clone, Debug)]
pub struct Testimony {
    /// Its own entity.
    pub id: EntityId,
    /// Its own predicted state.
    pub body: Body,
    /// The newest state of each entity in its view.
    pub view: Vec<(EntityId, State)>,
}

pub(super) struct Witness {
    client: Client,
    walker: Walker,
    trader: Trader,
    player: Option<Box<(Fighter, Errands)>>,
    counted: Stats,
    ping_at_us: u64,
    jump_at_us: u64,
    queued: bool,
    away: Option<(u64, Close)>,
}

impl Witness {
    pub fn new(client: Client, errands: Option<Errands>, random: &mut fastrand::Rng) -> Self {
        let (ping_at_us, jump_at_us) = (random.u64(..PING_US), random.u64(..JUMP_US));
        Self {
            client,
            walker: Walker::default(),
            trader: Trader::default(),
            player: errands.map(|errands| (Fighter::default(), errands).into()),
            counted: Stats::default(),
            ping_at_us,
            jump_at_us,
            queued: false,
            away: None,
        }
    }

    pub fn frame(&mut self, now_us: u64, shared: &mut Shared) {
        let mut input = self.walker.input(now_us, shared.still, &mut shared.random);
        if let Some((fighter, errands)) = self.player.as_deref_mut().filter(|_| !shared.still) {
            input = errands.frame(now_us, &mut self.client, shared).unwrap_or_else(|| {
                fighter.frame(now_us, &mut self.client, &mut shared.random, &mut shared.tally)
            });
        } else if now_us >= self.jump_at_us && !shared.still {
            (input.buttons, self.jump_at_us) = (Input::JUMP, now_us + JUMP_US);
        }
        if now_us >= self.ping_at_us
            && self.client.ping(Channel::Ordered, &now_us.to_le_bytes()).is_ok()
        {
            self.ping_at_us = now_us + PING_US;
        }
        while let Some(gift) = self.trader.next_gift(now_us, self.client.character(), shared) {
            self.trader.asked(now_us, self.client.give(&gift).ok(), shared);
        }
        if let Some(line) = self.trader.next_line(now_us, shared) {
            shared.tally.lines += u64::from(self.client.request(None, &line).is_ok());
        }
        if self.client.is_interrupted()
            && let Some((returns, character)) = shared.returns.as_mut().zip(self.client.character())
            && let Some(token) = returns.token(character.id)
        {
            if shared.follows_tokens {
                self.client.head_for(token);
            } else {
                let server = shared.server(&token);
                self.client.resume(token, server, shared.random.u64(..));
            }
        }
        self.client.update(input);
        if let Some((_, body)) = self.client.my_body() {
            self.walker.keep_to(shared.pen, body.position, now_us, &mut shared.random);
        }
        while let Some(event) = self.client.next_event() {
            if let Some((fighter, errands)) = self.player.as_deref_mut() {
                errands.take(now_us, &event, shared);
                fighter.take(now_us, &event, &self.client, &mut shared.tally);
            }
            self.take(now_us, event, shared);
        }
        self.count(shared);
    }

    fn take(&mut self, now_us: u64, event: Event, shared: &mut Shared) {
        match event {
            Event::Queued(_) => {
                shared.tally.queued += u64::from(!std::mem::replace(&mut self.queued, true))
            }
            Event::Joined(_) => shared.tally.arrive(now_us, self.away.take()),
            Event::Interrupted(close) if self.away.is_none() => {
                self.away = Some((now_us, close));
                shared.tally.interrupted += 1;
            }
            Event::Outcome(request, outcome) => {
                self.trader.settle(now_us, request, outcome.is_ok(), shared)
            }
            Event::Letter(letter) => shared.tally.hear(&letter),
            Event::Closed(close) => shared.tally.fail(close),
            Event::Pong(_, payload) => match payload.try_into().map(u64::from_le_bytes) {
                Ok(sent_us) => shared.tally.reply_times_us += now_us.saturating_sub(sent_us),
                Err(_) => shared.tally.bad_messages += 1,
            },
            Event::Enter(id) | Event::Update(id) => {
                if let Some(every) = shared.sample_every_ticks
                    && self.client.stats().snapshot_tick % every <= MAX_SAMPLE_AGE_TICKS
                    && let Some((tick, state)) =
                        self.client.entity(id).map(|entity| entity.latest())
                    && tick.is_multiple_of(every)
                    && state.velocity != [0; 3]
                    && shared.samples.len() < MAX_SAMPLES
                {
                    shared.samples.push(Sample { tick, id, state });
                }
            }
            _ => {}
        }
    }

    fn count(&mut self, Shared { tally, .. }: &mut Shared) {
        let (now, before) = (*self.client.stats(), self.counted);
        let snapshots = now.snapshots - before.snapshots;
        tally.inputs += now.inputs - before.inputs;
        tally.snapshots += snapshots;
        tally.bytes_in += now.bytes_in - before.bytes_in;
        tally.witnessed_snapshots += snapshots;
        tally.witnessed_updates += now.updates - before.updates;
        tally.witnessed_update_bytes += now.update_bytes - before.update_bytes;
        tally.witnessed_in_view += snapshots * now.in_view as u64;
        tally.corrections += now.corrections - before.corrections;
        tally.bad_messages += now.bad_messages - before.bad_messages;
        if snapshots > 0 {
            tally.input_delays_us += now.input_delay_us;
        }
        self.counted = now;
    }

    pub fn testimony(&self) -> Option<Testimony> {
        let (id, body) = self.client.my_body()?;
        let view = self.client.entities().map(|entity| (entity.id(), entity.latest().1)).collect();
        Some(Testimony { id, body, view })
    }
}
