//! Paths in the kernel's formats: a `sockaddr` for the peer and a `pktinfo` control message for
//! our own address. The kernel copies both as bytes, so they are built as bytes.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6};

use crate::Path;

/// Room for a `sockaddr_in6`, rounded up to keep what follows aligned.
pub(super) const NAME_BYTES: usize = 32;

/// Room for one control message that holds an `in6_pktinfo`.
pub(super) const CONTROL_BYTES: usize = 40;

/// A `cmsghdr`: the length as a `usize`, then the level and the type.
const CONTROL_HEADER_BYTES: usize = 16;

const _: () = {
    assert!(size_of::<libc::sockaddr_in6>() <= NAME_BYTES);
    assert!(size_of::<libc::cmsghdr>() == CONTROL_HEADER_BYTES);
    assert!(CONTROL_HEADER_BYTES + size_of::<libc::in6_pktinfo>() <= CONTROL_BYTES);
};

fn field<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

#[inline]
pub(super) fn read_path(name: &[u8], control: &[u8]) -> Option<Path> {
    let port = u16::from_be_bytes(field(name, 2)?);
    let remote = match u16::from_ne_bytes(field(name, 0)?).into() {
        libc::AF_INET => SocketAddr::from((field::<4>(name, 4)?, port)),
        libc::AF_INET6 => {
            let scope = u32::from_ne_bytes(field(name, 24)?);
            SocketAddrV6::new(field::<16>(name, 8)?.into(), port, 0, scope).into()
        }
        _ => return None,
    };
    Some(Path { remote, local: read_local(control) })
}

#[inline]
fn read_local(control: &[u8]) -> Option<IpAddr> {
    let data = control.get(CONTROL_HEADER_BYTES..)?;
    match (i32::from_ne_bytes(field(control, 8)?), i32::from_ne_bytes(field(control, 12)?)) {
        (libc::IPPROTO_IP, libc::IP_PKTINFO) => Some(Ipv4Addr::from(field::<4>(data, 4)?).into()),
        (libc::IPPROTO_IPV6, libc::IPV6_PKTINFO) => {
            Some(Ipv6Addr::from(field::<16>(data, 0)?).into())
        }
        _ => None,
    }
}

/// What a `msghdr` points to besides its data.
#[derive(Clone, Copy)]
pub(super) struct Addressing {
    pub name: [u8; NAME_BYTES],
    pub control: [u8; CONTROL_BYTES],
    pub name_len: usize,
    pub control_len: usize,
}

impl Addressing {
    /// Room for the kernel to fill.
    pub const BLANK: Self = Self {
        name: [0; NAME_BYTES],
        control: [0; CONTROL_BYTES],
        name_len: NAME_BYTES,
        control_len: CONTROL_BYTES,
    };

    #[inline]
    pub fn to(path: Path) -> Self {
        let mut this = Self { control_len: 0, ..Self::BLANK };
        let family;
        (family, this.name_len) = match path.remote {
            SocketAddr::V4(remote) => {
                this.name[4..8].copy_from_slice(&remote.ip().octets());
                (libc::AF_INET, size_of::<libc::sockaddr_in>())
            }
            SocketAddr::V6(remote) => {
                this.name[8..24].copy_from_slice(&remote.ip().octets());
                this.name[24..28].copy_from_slice(&remote.scope_id().to_ne_bytes());
                (libc::AF_INET6, size_of::<libc::sockaddr_in6>())
            }
        };
        this.name[..2].copy_from_slice(&(family as u16).to_ne_bytes());
        this.name[2..4].copy_from_slice(&path.remote.port().to_be_bytes());

        // The interface index stays zero, which leaves the choice to the routing table.
        match path.local {
            Some(IpAddr::V4(local)) => {
                let data = this.set_control(
                    libc::IPPROTO_IP,
                    libc::IP_PKTINFO,
                    size_of::<libc::in_pktinfo>(),
                );
                data[4..8].copy_from_slice(&local.octets());
            }
            Some(IpAddr::V6(local)) => {
                let data = this.set_control(
                    libc::IPPROTO_IPV6,
                    libc::IPV6_PKTINFO,
                    size_of::<libc::in6_pktinfo>(),
                );
                data[..16].copy_from_slice(&local.octets());
            }
            None => {}
        }
        this
    }

    /// Makes this the one control message, and returns its data to fill.
    pub fn set_control(&mut self, level: i32, kind: i32, data_len: usize) -> &mut [u8] {
        self.control_len = CONTROL_HEADER_BYTES + data_len;
        self.control[..8].copy_from_slice(&self.control_len.to_ne_bytes());
        self.control[8..12].copy_from_slice(&level.to_ne_bytes());
        self.control[12..16].copy_from_slice(&kind.to_ne_bytes());
        &mut self.control[CONTROL_HEADER_BYTES..][..data_len]
    }
}

/// One message's pointers, with the memory that they point to.
#[derive(Clone, Copy)]
pub(super) struct Parcel {
    pub addressing: Addressing,
    data: libc::iovec,
}

impl Parcel {
    pub const BLANK: Self = Self {
        addressing: Addressing::BLANK,
        data: libc::iovec { iov_base: std::ptr::null_mut(), iov_len: 0 },
    };

    /// A header that is valid while `self` and `data` stay where they are.
    #[inline]
    pub fn header(&mut self, addressing: Addressing, data: *const [u8]) -> libc::msghdr {
        *self = Self {
            addressing,
            data: libc::iovec { iov_base: data.cast_mut().cast(), iov_len: data.len() },
        };
        let mut header = blank_header();
        header.msg_name = self.addressing.name.as_mut_ptr().cast();
        header.msg_namelen = self.addressing.name_len as _;
        header.msg_control = self.addressing.control.as_mut_ptr().cast();
        header.msg_controllen = self.addressing.control_len as _;
        header.msg_iov = &raw mut self.data;
        header.msg_iovlen = 1;
        header
    }
}

#[inline]
pub(super) fn blank_header() -> libc::msghdr {
    // SAFETY: a `msghdr` holds only integers and raw pointers, for which zero is valid.
    unsafe { std::mem::zeroed() }
}
