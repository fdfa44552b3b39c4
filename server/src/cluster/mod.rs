//! One node of a cluster: its connection to NATS, what it knows of the others, and its calls to them.
//!
//! Leases, placement and transfers are decided in [`throng_realm::cluster`]. This is their I/O.

mod bus;
mod calls;
pub(crate) mod http;
mod limits;
pub(crate) mod member;
pub(crate) mod mirror;
mod nats;
mod roster;
mod settings;
pub(crate) mod uplink;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::Result;
use arc_swap::ArcSwap;
use axum::Router;
use throng_realm::cluster::{Entrances, Frame};
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use self::bus::{Bus, Wish};
use self::limits::{WAITING_FRAMES, WAITING_WISHES};
use self::member::Member;
pub(crate) use self::roster::{Roster, View};
pub(crate) use self::settings::{Role, check};
use crate::config::Config;

pub(crate) struct Cluster {
    /// Its address on the bus. It is new at each start.
    pub run: u64,
    /// A realm's.
    pub entrances: ArcSwap<Entrances>,
    roster: Mutex<Roster>,
    client: async_nats::Client,
    wishes: mpsc::Sender<Wish>,
    frames: Mutex<mpsc::Receiver<Frame>>,
    /// By [`Service`](http::Service).
    services: [OnceLock<(Router, Handle)>; 3],
}

impl Cluster {
    /// Connects, and goes on on threads of its own, so that nothing else can keep it from the bus.
    pub async fn join(config: &Config, own: Member) -> Result<Arc<Self>> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .enable_all()
            .worker_threads(1)
            .thread_name("cluster")
            .build()?;
        // It lasts as long as the process.
        let runtime: &_ = Box::leak(Box::new(runtime));
        let client = runtime.spawn(nats::connect(config.clone(), own.name.clone())).await??;
        let (wishes, wished) = mpsc::channel(WAITING_WISHES);
        let (frames, framed) = mpsc::channel(WAITING_FRAMES);
        let cluster = Arc::new(Self {
            run: own.run,
            entrances: ArcSwap::default(),
            roster: Roster::new(own).into(),
            client,
            wishes,
            frames: framed.into(),
            services: Default::default(),
        });
        runtime.spawn(Bus::open(Arc::clone(&cluster), &config.cluster, frames).await?.run(wished));
        // Until all have spoken once, it would take a part of the cluster for the whole.
        tokio::time::sleep(limits::BEACON.mul_f32(1.2)).await;
        Ok(cluster)
    }

    pub fn roster(&self) -> MutexGuard<'_, Roster> {
        self.roster.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes what the node says of itself, and says it at once.
    pub fn announce(&self, change: impl FnOnce(&mut Member)) {
        change(&mut self.roster().own);
        let _ = self.wishes.try_send(Wish::Announce);
    }

    /// Tells the others that the node is about to end, so that they do not take it for lost.
    pub async fn leave(&self) {
        self.announce(|own| own.entry = member::LEFT.into());
        tokio::time::sleep(limits::FAREWELL).await;
    }

    /// The messages and the bytes that it has sent.
    pub fn traffic(&self) -> [u64; 2] {
        let counts = self.client.statistics();
        [&counts.out_messages, &counts.out_bytes]
            .map(|it| it.load(std::sync::atomic::Ordering::Relaxed))
    }

    /// What NATS takes in one message, less the envelope.
    pub fn segment_bytes(&self) -> usize {
        self.client.max_payload().clamp(limits::LEAST_PAYLOAD_BYTES, limits::MOST_PAYLOAD_BYTES)
            - 256
    }

    /// Those that there is no room for are lost, as on the way.
    pub fn send(&self, frames: Vec<(u64, Frame)>) {
        frames.into_iter().for_each(|(to, frame)| _ = self.wishes.try_send(Wish::Send(to, frame)));
    }

    pub fn receive(&self, take: impl FnMut(Frame)) {
        let mut frames = self.frames.lock().unwrap_or_else(PoisonError::into_inner);
        std::iter::from_fn(|| frames.try_recv().ok()).take(WAITING_FRAMES).for_each(take);
    }
}
