//! Datagrams on their way to a socket.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use throng_codec::limits::MAX_DATAGRAM_BYTES;

/// The two ends of a datagram's journey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path {
    /// The peer.
    pub remote: SocketAddr,
    /// The address that the peer wrote to, where the socket listens on several.
    pub local: Option<IpAddr>,
}

impl From<SocketAddr> for Path {
    #[inline]
    fn from(remote: SocketAddr) -> Self {
        Self { remote, local: None }
    }
}

/// One datagram with its path.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Datagram {
    path: Path,
    len: usize,
    buffer: [u8; MAX_DATAGRAM_BYTES],
}

impl Datagram {
    /// Where it goes, or where it came from.
    #[inline]
    pub fn path(&self) -> Path {
        self.path
    }

    /// Its bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    /// Its bytes, to be opened in place.
    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.buffer[..self.len]
    }
}

/// Datagrams to send. It keeps its memory when cleared, so it allocates only to grow.
#[derive(Debug, Default)]
pub struct SendBatch {
    slots: Vec<Datagram>,
    len: usize,
}

impl SendBatch {
    /// An empty batch with room for `capacity` datagrams.
    pub fn with_capacity(capacity: usize) -> Self {
        Self { slots: Vec::with_capacity(capacity), len: 0 }
    }

    /// The number of datagrams.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The datagrams, oldest first.
    #[inline]
    pub fn datagrams(&self) -> &[Datagram] {
        &self.slots[..self.len]
    }

    /// The datagrams, oldest first.
    #[inline]
    pub fn datagrams_mut(&mut self) -> &mut [Datagram] {
        &mut self.slots[..self.len]
    }

    /// Forgets the datagrams.
    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds a copy of `bytes`.
    ///
    /// # Panics
    /// If they are longer than [`MAX_DATAGRAM_BYTES`].
    pub fn push(&mut self, path: Path, bytes: &[u8]) {
        self.push_with(path, |buffer| {
            buffer[..bytes.len()].copy_from_slice(bytes);
            bytes.len()
        });
    }

    /// Adds the datagram that `fill` writes and whose length it returns.
    #[inline]
    pub(crate) fn push_with(
        &mut self,
        path: Path,
        fill: impl FnOnce(&mut [u8; MAX_DATAGRAM_BYTES]) -> usize,
    ) {
        if self.len == self.slots.len() {
            self.grow();
        }
        let slot = &mut self.slots[self.len];
        slot.path = path;
        slot.len = fill(&mut slot.buffer);
        self.len += 1;
    }

    #[cold]
    fn grow(&mut self) {
        let path = SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0)).into();
        self.slots.push(Datagram { path, len: 0, buffer: [0; MAX_DATAGRAM_BYTES] });
    }
}
