//! The task that sends and receives all of a node's messages. Each node has a subject of its own,
//! and one is for all.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use async_nats::Subscriber;
use async_nats::connection::State;
use futures_util::stream::{Select, select};
use futures_util::{FutureExt, StreamExt};
use rkyv::{Archive, Deserialize, Serialize};
use throng_realm::cluster::{Frame, Segment, Unreadable, Versioned};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{MissedTickBehavior, interval};

use super::Cluster;
use super::calls::{CallId, Calls};
use super::limits::BEACON;

/// How often open calls are looked at.
const CALL_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Archive, Serialize, Deserialize)]
enum Packet {
    /// A [`Member`](super::Member) as JSON, which is also how operators get it.
    Beacon(String),
    Frame(Frame),
    Call(CallId, Segment),
}

/// What the rest of the node asks of the bus.
pub(super) enum Wish {
    Announce,
    Send(u64, Frame),
    /// The sender is dropped if there will be no answer.
    Call(u64, Vec<u8>, oneshot::Sender<Vec<u8>>),
    Answer(CallId, Vec<u8>),
}

pub(super) struct Bus {
    cluster: Arc<Cluster>,
    prefix: String,
    messages: Select<Subscriber, Subscriber>,
    frames: mpsc::Sender<Frame>,
    calls: Calls,
}

impl Bus {
    pub async fn open(
        cluster: Arc<Cluster>,
        prefix: &str,
        frames: mpsc::Sender<Frame>,
    ) -> Result<Self> {
        let all = cluster.client.subscribe(subject(prefix, None)).await?;
        let own = cluster.client.subscribe(subject(prefix, Some(cluster.run))).await?;
        let calls = Calls::new(cluster.run);
        Ok(Self { cluster, prefix: prefix.into(), messages: select(all, own), frames, calls })
    }

    pub async fn run(mut self, mut wishes: mpsc::Receiver<Wish>) {
        let [mut beacons, mut calls] = [BEACON, CALL_INTERVAL].map(interval);
        beacons.set_missed_tick_behavior(MissedTickBehavior::Delay);
        calls.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                Some(message) = self.messages.next() => {
                    if let Err(cause) = self.take(&message.payload) {
                        self.cluster.roster().ignore(cause);
                    }
                }
                Some(wish) = wishes.recv() => self.grant(wish),
                _ = beacons.tick() => {
                    self.cluster.roster().forget_the_gone();
                    self.calls.tidy(|run| self.cluster.roster().hears(run));
                    self.grant(Wish::Announce);
                }
                _ = calls.tick(), if self.calls.has_any() => self.calls.stir(),
            }
            for (to, id, segment) in self.calls.poll(self.cluster.segment_bytes()) {
                self.publish(Some(to), &Packet::Call(id, segment));
            }
        }
    }

    fn take(&mut self, bytes: &[u8]) -> Result<(), Unreadable> {
        match Packet::decode(bytes)? {
            Packet::Beacon(json) => {
                let member = serde_json::from_str(&json).or(Err(Unreadable::Damaged))?;
                self.cluster.roster().hear(member);
            }
            Packet::Frame(frame) => _ = self.frames.try_send(frame),
            Packet::Call(id, segment) => {
                if let Some(question) = self.calls.receive(id, &segment) {
                    let cluster = Arc::clone(&self.cluster);
                    tokio::spawn(async move {
                        let answer = cluster.answer(&question).await;
                        cluster.wishes.send(Wish::Answer(id, answer)).await.is_ok()
                    });
                }
            }
        }
        Ok(())
    }

    fn grant(&mut self, wish: Wish) {
        match wish {
            Wish::Announce => {
                let json = serde_json::json!(self.cluster.roster().own).to_string();
                self.publish(None, &Packet::Beacon(json));
            }
            Wish::Send(to, frame) => self.publish(Some(to), &Packet::Frame(frame)),
            Wish::Call(to, question, reply) => self.calls.begin(to, &question, reply),
            Wish::Answer(id, answer) => self.calls.answer(id, &answer),
        }
    }

    /// It never waits. The library would keep a message until NATS is back, when it is stale.
    fn publish(&self, to: Option<u64>, packet: &Packet) {
        let client = &self.cluster.client;
        if client.connection_state() == State::Connected {
            let publish = client.publish(subject(&self.prefix, to), packet.encode().into());
            let _ = tokio::task::unconstrained(publish).now_or_never();
        }
    }
}

fn subject(prefix: &str, run: Option<u64>) -> String {
    run.map_or_else(|| format!("{prefix}.all"), |run| format!("{prefix}.node.{run:016x}"))
}
