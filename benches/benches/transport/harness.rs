//! Runs a server and its clients on a core each, and measures the server's CPU time.
//!
//! In each tick the clients run, and then the server wakes once and finds all that they sent. If
//! both ran at once, a server that polls until its socket is empty would chase the clients datagram
//! by datagram, and be billed for their pace.
//!
//! A tick that overruns delays the next. A player-second is therefore always sixty ticks of the
//! same messages, even for a transport that cannot carry them in a second.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::time::{ClockId, clock_gettime};
use throng_benches::{client_ip, on_two_cores};
use throng_netio::udp::bind;

use crate::workload::{CLIENTS, Inbox, SNAPSHOT_HZ, Side, TICK_HZ, Tick};

const WARM_UP_TICKS: usize = TICK_HZ;
const MEASURED_SECONDS: usize = 3;

/// Enough for the last measured messages to arrive.
const COOL_DOWN_TICKS: usize = 3;

/// A transport that has not finished by then fails.
const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub struct Measurement {
    pub cpu_us_per_player_s: f64,
    /// The share of the clients' messages that reached the server.
    pub delivered_in: f64,
    /// The share of the server's messages that reached the clients.
    pub delivered_out: f64,
    /// The ticks in a second of real time.
    pub tick_hz: f64,
}

/// Loopback sockets, all non-blocking and with the same buffer sizes.
pub struct Sockets {
    pub server: UdpSocket,
    pub clients: Vec<UdpSocket>,
    pub server_address: SocketAddr,
}

impl Sockets {
    pub fn bind() -> Result<Self> {
        let server = bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let clients = (0..CLIENTS as u16).map(|client| bind((client_ip(client), 0).into()));
        let clients = clients.collect::<Result<_, _>>().context("cannot bind a client's socket")?;
        Ok(Self { server_address: server.local_addr()?, server, clients })
    }
}

/// Measures one transport. Each side is made on the thread that runs it, as io_uring requires.
pub fn measure<S: Side, C: Side>(
    server: impl FnOnce() -> Result<S> + Send,
    clients: impl FnOnce() -> Result<C> + Send,
) -> Result<Measurement> {
    let ((orders, ticks), (replies, reports)) = (channel(), channel());
    let conduct = move || {
        let (clients, start) = (clients()?, Instant::now());
        let (inbox, tick) = Default::default();
        Conductor { clients, inbox, orders, reports, start, due: start, tick }.measure()
    };
    let ((), measurement) = on_two_cores(move || serve(server()?, &ticks, &replies), conduct)?;
    Ok(measurement)
}

/// The server's state after a tick.
struct Report {
    cpu: Duration,
    inbox: Inbox,
    /// Counting takes some transports a while, so it is left out of measured ticks.
    connected: Option<usize>,
}

fn serve(mut server: impl Side, ticks: &Receiver<Tick>, replies: &Sender<Report>) -> Result<()> {
    let mut inbox = Inbox::default();
    for tick in ticks {
        server.tick(&tick, &mut inbox)?;
        let connected = (!tick.measured).then(|| server.connected());
        let cpu = clock_gettime(ClockId::ThreadCPUTime).try_into()?;
        // If the clients have failed, theirs is the error to report.
        let _ = replies.send(Report { cpu, inbox, connected });
    }
    Ok(())
}

/// Runs the clients, and tells the server when to tick.
struct Conductor<C> {
    clients: C,
    inbox: Inbox,
    orders: Sender<Tick>,
    reports: Receiver<Report>,
    start: Instant,
    due: Instant,
    tick: Tick,
}

impl<C: Side> Conductor<C> {
    fn measure(mut self) -> Result<Measurement> {
        while !self.all_connected().context("not all clients connected")? {}
        let (before, began) = (self.run(WARM_UP_TICKS, false)?, self.tick.now);
        let (after, ended) = (self.run(MEASURED_SECONDS * TICK_HZ, true)?, self.tick.now);
        let at_server = self.run(COOL_DOWN_TICKS, false)?.inbox;
        ensure!(self.all_connected()?, "some clients were disconnected");

        let player_seconds = (CLIENTS * MEASURED_SECONDS) as f64;
        let share = |inbox: Inbox, hz: usize| inbox.delivered as f64 / player_seconds / hz as f64;
        Ok(Measurement {
            cpu_us_per_player_s: (after.cpu - before.cpu).as_secs_f64() * 1e6 / player_seconds,
            delivered_in: share(at_server, TICK_HZ),
            delivered_out: share(self.inbox, SNAPSHOT_HZ),
            tick_hz: (MEASURED_SECONDS * TICK_HZ) as f64 / (ended - began).as_secs_f64(),
        })
    }

    /// Runs a tick, and asks both sides.
    fn all_connected(&mut self) -> Result<bool> {
        Ok(self.step(false)?.connected == Some(CLIENTS) && self.clients.connected() == CLIENTS)
    }

    fn run(&mut self, ticks: usize, measured: bool) -> Result<Report> {
        for _ in 1..ticks {
            self.step(measured)?;
        }
        self.step(measured)
    }

    fn step(&mut self, measured: bool) -> Result<Report> {
        // Lost time is not made up for: ticks back to back would find warmer caches.
        self.due = Instant::now().max(self.due + Duration::from_secs(1) / TICK_HZ as u32);
        std::thread::sleep(self.due.saturating_duration_since(Instant::now()));
        let now = self.start.elapsed();
        let time_left = TIME_LIMIT.checked_sub(now).context("the time limit has passed")?;

        self.tick =
            Tick { number: self.tick.number + 1, now, elapsed: now - self.tick.now, measured };
        self.clients.tick(&self.tick, &mut self.inbox)?;
        self.orders.send(self.tick).context("the server has stopped")?;
        self.reports.recv_timeout(time_left).context("the server did not finish its tick")
    }
}
