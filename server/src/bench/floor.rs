//! The floor: what the kernel alone charges for a workload's datagrams.
//!
//! The server is replaced by bare `recvmmsg` and `sendmmsg` in full batches, on the same cores,
//! with the same datagram counts and mean sizes, and as many sockets at the other end. It sleeps
//! whenever it can.

use std::io;
use std::iter::repeat_n;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use rustix::time::ClockId;
use throng_codec::Header;
use throng_netio::SendBatch;
use throng_netio::udp::{BATCH_DATAGRAMS, Portable, bind, bind_group, receive_buffer_bytes};

use super::Placement;
use super::scenario::TICK_HZ;
use crate::admin::stats::cpu_us;
use crate::cores::confine_to;

const WARM_UP: Duration = Duration::from_millis(500);
const LOAD_NAP: Duration = Duration::from_micros(500);
const MIN_SOCKETS: u64 = 64;

/// A nap may fill a quarter of the socket's buffer, of which a small datagram takes about 1 KiB.
const BUFFER_BYTES_PER_NAPPED_DATAGRAM: f64 = 4096.0;

/// More would leave the caches before they are read, and raise the floor.
const MAX_NAPPED_DATAGRAMS: f64 = 2048.0;

/// A socket, and the players who share it.
type Client = (UdpSocket, usize);

/// One direction of the traffic.
#[derive(Clone, Copy)]
pub(super) struct Flow {
    pub datagrams_per_s: f64,
    pub bytes_each: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Traffic {
    pub players: u64,
    /// Those of them who have a socket each.
    pub witnesses: u64,
    pub shards: usize,
    pub inbound: Flow,
    pub outbound: Flow,
    pub duration: Duration,
}

/// The CPU microseconds a second that the traffic costs.
pub(super) fn measure(traffic: Traffic, placement: &Placement) -> Result<f64> {
    let servers = bind_group((Ipv4Addr::LOCALHOST, 0).into(), traffic.shards)?;
    let address = servers[0].local_addr()?;
    let others = traffic.players - traffic.witnesses;
    let burst = (others / MIN_SOCKETS).clamp(1, BATCH_DATAGRAMS as u64);
    let bursts = repeat_n(1, traffic.witnesses as usize)
        .chain(repeat_n(burst as usize, others.div_ceil(burst) as usize));
    let client = |(index, burst): (u32, usize)| {
        Ok((bind((Ipv4Addr::from_bits(0x7f01_0000 + index), 0).into())?, burst))
    };
    let mut clients = (0u32..).zip(bursts).map(client).collect::<io::Result<Vec<Client>>>()?;
    let mut peers = Vec::new();
    for (socket, burst) in &clients {
        peers.extend(repeat_n(socket.local_addr()?, *burst));
    }
    // The server too comes to them in no order.
    let mut random = fastrand::Rng::with_seed(1);
    random.shuffle(&mut clients);
    random.shuffle(&mut peers);

    let (start, peers) = (Instant::now(), &peers);
    thread::scope(|scope| {
        let parts = clients.chunks(clients.len().div_ceil(placement.bots.len()));
        let loads: Vec<_> = parts
            .map(|part| {
                let share =
                    part.iter().map(|(_, burst)| burst).sum::<usize>() as f64 / peers.len() as f64;
                let datagrams_per_s = traffic.inbound.datagrams_per_s * share;
                scope.spawn(move || {
                    load(part, address, datagrams_per_s, traffic, start).map(|()| 0.0)
                })
            })
            .collect();
        let shards: Vec<_> = (servers.iter().zip(placement.server.iter().cycle()))
            .map(|(socket, &core)| {
                scope.spawn(move || {
                    confine_to(&[core]).and_then(|()| serve(socket, peers, traffic, start))
                })
            })
            .collect();
        let results = loads
            .into_iter()
            .chain(shards)
            .map(|thread| Ok(thread.join().map_err(|_| anyhow!("the floor panicked"))??));
        results.sum()
    })
}

fn serve(
    socket: &UdpSocket,
    peers: &[SocketAddr],
    traffic: Traffic,
    start: Instant,
) -> io::Result<f64> {
    let (mut io, mut batch, tick) =
        (Portable::default(), SendBatch::default(), Duration::from_secs(1) / TICK_HZ.into());
    let [inbound_per_s, outbound_per_s] = [traffic.inbound, traffic.outbound]
        .map(|flow| flow.datagrams_per_s / traffic.shards as f64);
    let napped_datagrams = (receive_buffer_bytes(socket)? as f64
        / BUFFER_BYTES_PER_NAPPED_DATAGRAM)
        .min(MAX_NAPPED_DATAGRAMS);
    let nap = Duration::from_secs_f64(napped_datagrams / inbound_per_s.max(1.0)).min(tick);
    let (payload, mut peers) = (vec![0; traffic.outbound.bytes_each], peers.iter().cycle());

    let (mut ticks, mut sent, mut measured_from) = (0, 0, None);
    while start.elapsed() < WARM_UP + traffic.duration {
        if start.elapsed() >= WARM_UP {
            measured_from.get_or_insert_with(|| (Instant::now(), cpu_us(ClockId::ThreadCPUTime)));
        }
        io.receive(socket, traffic.players as usize, |_| {})?;
        if start.elapsed() >= tick * ticks {
            ticks += 1;
            let due = (outbound_per_s * (tick * ticks).as_secs_f64()) as usize;
            while sent < due {
                peers
                    .by_ref()
                    .take((due - sent).min(BATCH_DATAGRAMS))
                    .for_each(|&peer| batch.push(peer.into(), &payload));
                io.send(socket, batch.datagrams());
                sent += batch.len();
                batch.clear();
            }
        }
        thread::sleep((tick * ticks).saturating_sub(start.elapsed()).min(nap));
    }
    let (since, cpu_then_us) = measured_from.ok_or(io::ErrorKind::TimedOut)?;
    Ok((cpu_us(ClockId::ThreadCPUTime) - cpu_then_us) as f64 / since.elapsed().as_secs_f64())
}

/// Stands in for the bots: each socket in turn takes what has arrived and sends one burst.
fn load(
    clients: &[Client],
    server: SocketAddr,
    datagrams_per_s: f64,
    traffic: Traffic,
    start: Instant,
) -> io::Result<()> {
    let (mut io, bytes_each) = (Portable::default(), traffic.inbound.bytes_each.max(Header::BYTES));
    let (mut bytes, mut turn, mut sent) = (vec![0; BATCH_DATAGRAMS * bytes_each], 0, 0);
    while start.elapsed() < WARM_UP + traffic.duration {
        if sent as f64 >= datagrams_per_s * start.elapsed().as_secs_f64() {
            thread::sleep(LOAD_NAP);
            continue;
        }
        let (socket, burst) = &clients[turn % clients.len()];
        io.receive(socket, 16 * BATCH_DATAGRAMS, |_| {})?;
        bytes[Header::ROUTE_OFFSET] = (turn % traffic.shards) as u8;
        io.send_burst(socket, server, &bytes[..burst * bytes_each], bytes_each as u16)?;
        (turn, sent) = (turn + 1, sent + burst);
    }
    Ok(())
}
