//! One public port, served by one socket per shard.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::os::fd::AsRawFd;

use socket2::{Domain, Protocol, SockRef, Socket, Type};
use throng_codec::Header;

/// A tenth of a second of 10,000 players' inputs, as the kernel doubles it. It also caps it at
/// `net.core.rmem_max` and `wmem_max`.
const WANTED_BUFFER_BYTES: usize = 32 << 20;

/// Binds a non-blocking socket with large buffers. A wildcard IPv6 address serves IPv4 too.
pub fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    bind_member(address, false).map(Into::into)
}

/// Binds `count` sockets to one address. A datagram goes to the socket whose index is its route
/// byte, for as long as all of them stay open. Any other route picks a socket by hash.
///
/// It fails with [`AddrInUse`](io::ErrorKind::AddrInUse) if anyone has the port, even another
/// group of the same user.
pub fn bind_group(address: SocketAddr, count: usize) -> io::Result<Vec<UdpSocket>> {
    // The first socket binds exclusively and only then opens the port to the others. socket(7) asks
    // for the option before the bind, but Linux makes the group when the second socket joins.
    let first = bind(address)?;
    let address = first.local_addr()?;
    let mut sockets = vec![first];
    if count > 1 {
        SockRef::from(&sockets[0]).set_reuse_port(true)?;
        for _ in 1..count {
            sockets.push(bind_member(address, true)?.into());
        }
        steer_by_route(&sockets[0])?;
    }
    for socket in &sockets {
        // A process with CAP_NET_ADMIN may ask for more than the cap. Any other keeps what it has.
        for option in [libc::SO_RCVBUFFORCE, libc::SO_SNDBUFFORCE] {
            let _ = set_option(socket, libc::SOL_SOCKET, option, &(WANTED_BUFFER_BYTES as i32));
        }
    }
    Ok(sockets)
}

/// The receive buffer that the kernel granted.
pub fn receive_buffer_bytes(socket: &UdpSocket) -> io::Result<usize> {
    SockRef::from(socket).recv_buffer_size()
}

fn bind_member(address: SocketAddr, share_port: bool) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, Some(Protocol::UDP))?;
    socket.set_nonblocking(true)?;
    socket.set_reuse_port(share_port)?;
    socket.set_recv_buffer_size(WANTED_BUFFER_BYTES)?;
    socket.set_send_buffer_size(WANTED_BUFFER_BYTES)?;
    // On a wildcard address, learn which address each client wrote to, so as to reply from it.
    if address.ip().is_unspecified() {
        if address.is_ipv6() {
            socket.set_only_v6(false)?;
            set_option(&socket, libc::IPPROTO_IPV6, libc::IPV6_RECVPKTINFO, &1)?;
        } else {
            set_option(&socket, libc::IPPROTO_IP, libc::IP_PKTINFO, &1)?;
        }
    }
    socket.bind(&address.into())?;
    Ok(socket)
}

/// Attaches the classic BPF program `return payload[ROUTE_OFFSET]` to the whole group.
fn steer_by_route(socket: &UdpSocket) -> io::Result<()> {
    let instruction = |code: u32, k| libc::sock_filter { code: code as u16, jt: 0, jf: 0, k };
    let mut code = [
        instruction(libc::BPF_LD | libc::BPF_B | libc::BPF_ABS, Header::ROUTE_OFFSET as u32),
        instruction(libc::BPF_RET | libc::BPF_A, 0),
    ];
    let program = libc::sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
    set_option(socket, libc::SOL_SOCKET, libc::SO_ATTACH_REUSEPORT_CBPF, &program)
}

fn set_option<T>(socket: &impl AsRawFd, level: i32, name: i32, value: &T) -> io::Result<()> {
    let (pointer, len) = (std::ptr::from_ref(value).cast(), size_of::<T>() as libc::socklen_t);
    // SAFETY: the pointer and the length describe `value`, which the kernel only reads.
    match unsafe { libc::setsockopt(socket.as_raw_fd(), level, name, pointer, len) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
