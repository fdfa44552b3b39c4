//! The junk of `throng bench flood`. It goes only to the benchmark's own server, on loopback.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use fastrand::Rng;
use throng_codec::{Channel, ConnectionId, Flags, Header};
use throng_netio::udp::{Portable, bind};
use throng_netio::{Claims, Dialer, Host, SendBatch, Settings, TokenKey};

pub(super) const DATAGRAMS_PER_S: u64 = 200_000;

/// So many that no limit for one source holds the flood back.
const SOURCES: usize = 800;

const BURST_DATAGRAMS: usize = 20;

/// What a source sends.
#[derive(Clone, Copy)]
enum Junk {
    Noise,
    /// A live connection's id, and a wrong tag.
    Forgery,
    Hello,
    /// A valid cookie, and a token of another key.
    Connect,
}

struct Source {
    socket: UdpSocket,
    burst: Vec<u8>,
}

pub(super) struct Flood {
    /// The flood ends once this is dropped.
    leash: mpsc::Sender<()>,
    thread: JoinHandle<io::Result<u64>>,
}

impl Flood {
    /// `players` tells which connection ids are live.
    pub fn start(server: SocketAddr, players: u64) -> io::Result<Self> {
        assert!(server.ip().is_loopback());
        let mut random = Rng::with_seed(1);
        let kinds = [Junk::Noise, Junk::Forgery, Junk::Hello, Junk::Connect].into_iter().cycle();
        let source = |(index, junk): (u32, _)| {
            let socket = bind((Ipv4Addr::from_bits(0x7ff8_0000 + index), 0).into())?;
            let burst = burst(junk, &socket, server, players as u32, &mut random)?;
            Ok(Source { socket, burst })
        };
        let sources: Vec<_> =
            (1..).zip(kinds).take(SOURCES).map(source).collect::<io::Result<_>>()?;
        let (leash, collar) = mpsc::channel();
        let thread = thread::Builder::new()
            .name("flood".into())
            .spawn(move || pour(&sources, server, &collar))?;
        Ok(Self { leash, thread })
    }

    /// Returns the datagrams that it sent in a second.
    pub fn stop(self) -> io::Result<u64> {
        drop(self.leash);
        self.thread.join().unwrap_or_else(|_| Err(io::Error::other("the flood panicked")))
    }
}

fn pour(sources: &[Source], server: SocketAddr, collar: &mpsc::Receiver<()>) -> io::Result<u64> {
    // The bots may share this core. If they had to wait for the flood, the server would be blamed.
    rustix::process::setpriority_process(Some(rustix::thread::gettid()), 19)?;
    let (start, mut io, mut sent) = (Instant::now(), Portable::default(), 0);
    let mut turns = sources.iter().cycle();
    while collar.recv_timeout(Duration::from_micros(500)) == Err(RecvTimeoutError::Timeout) {
        let due = (start.elapsed().as_secs_f64() * DATAGRAMS_PER_S as f64) as usize;
        for Source { socket, burst } in turns.by_ref().take((due - sent) / BURST_DATAGRAMS) {
            io.send_burst(socket, server, burst, (burst.len() / BURST_DATAGRAMS) as u16)?;
            sent += BURST_DATAGRAMS;
        }
    }
    Ok((sent as f64 / start.elapsed().as_secs_f64()) as u64)
}

fn burst(
    junk: Junk,
    socket: &UdpSocket,
    server: SocketAddr,
    players: u32,
    random: &mut Rng,
) -> io::Result<Vec<u8>> {
    let len = random.usize(30..=1200);
    let mut burst: Vec<_> =
        std::iter::repeat_with(|| random.u8(..)).take(len * BURST_DATAGRAMS).collect();
    match junk {
        Junk::Noise => {}
        Junk::Forgery => {
            for datagram in burst.chunks_mut(len) {
                let (connection, sequence) =
                    (ConnectionId::new(random.u32(..players)), random.u64(..));
                let header = Header {
                    connection,
                    route: 0,
                    channel: Channel::Unreliable,
                    flags: Flags::SEALED,
                    sequence,
                };
                datagram[..Header::BYTES].copy_from_slice(&header.to_bytes());
            }
        }
        Junk::Hello | Junk::Connect => {
            burst = greeting(junk, socket, server, random)?.repeat(BURST_DATAGRAMS)
        }
    }
    Ok(burst)
}

fn greeting(
    junk: Junk,
    socket: &UdpSocket,
    server: SocketAddr,
    random: &mut Rng,
) -> io::Result<Vec<u8>> {
    let token =
        TokenKey::new([0; 32]).mint("", &Claims::new(0, [0; 16], 0, 0, None, None), [0; 56]);
    let mut dialer = Dialer::new(token, server.into(), random.u64(..), 0, 0);
    let (host, mut out, mut answer) =
        (Host::new(Settings::default()), SendBatch::default(), [0; 1200]);
    dialer.flush(0, &host, &mut out);
    if let Junk::Connect = junk {
        socket.set_nonblocking(false)?;
        socket.set_read_timeout(Some(Duration::from_secs(5)))?;
        socket.send_to(out.datagrams()[0].bytes(), server)?;
        let len = socket.recv(&mut answer)?;
        dialer
            .receive(0, &answer[..len])
            .map_err(|_| io::Error::other("the challenge is damaged"))?;
        out.clear();
        dialer.flush(0, &host, &mut out);
    }
    Ok(out.datagrams()[0].bytes().into())
}
