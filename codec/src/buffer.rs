//! A reader and a writer over borrowed bytes. Neither allocates.

/// Why bytes from a peer could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The data ends in the middle of a value.
    #[error("the data ends in the middle of a value")]
    Truncated,
    /// A value is outside its range.
    #[error("a value is outside its range")]
    OutOfRange,
    /// Text is not UTF-8.
    #[error("text is not UTF-8")]
    NotUtf8,
    /// Compressed data is corrupt, or not of the size that it claims.
    #[error("compressed data is corrupt or not of the size that it claims")]
    BadCompression,
}

/// A [`Writer`] ran out of room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the value does not fit its buffer")]
pub struct Overflow;

/// Maps small numbers of either sign to small unsigned ones: 0, -1, 1, -2 become 0, 1, 2, 3.
#[inline]
pub const fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

/// The inverse of [`zigzag`].
#[inline]
pub const fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

/// The bytes that [`Writer::varint`] takes for `value`.
#[inline]
pub const fn varint_len(value: u64) -> usize {
    (value | 1).ilog2() as usize / 7 + 1
}

/// Appends little-endian values to a fixed buffer.
///
/// A write that does not fit is dropped and remembered, so callers check once, with
/// [`finish`](Self::finish).
#[derive(Debug)]
pub struct Writer<'a> {
    buffer: &'a mut [u8],
    len: usize,
    overflowed: bool,
}

impl<'a> Writer<'a> {
    /// Starts writing at the beginning of `buffer`.
    #[inline]
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, len: 0, overflowed: false }
    }

    /// Adds whatever `body` writes to the end of `bytes`, which grows only if it lacks the capacity.
    pub fn append(bytes: &mut Vec<u8>, body: impl Fn(&mut Writer<'_>)) {
        let (start, mut room) = (bytes.len(), 128);
        loop {
            bytes.resize(start + room, 0);
            let mut writer = Writer::new(&mut bytes[start..]);
            if writer.attempt(&body) {
                let end = start + writer.written();
                return bytes.truncate(end);
            }
            room *= 4;
        }
    }

    /// The bytes written so far.
    #[inline]
    pub fn written(&self) -> usize {
        self.len
    }

    /// The bytes that still fit.
    #[inline]
    pub fn room(&self) -> usize {
        self.buffer.len() - self.len
    }

    /// Returns what was written, unless something did not fit.
    #[inline]
    pub fn finish(self) -> Result<&'a mut [u8], Overflow> {
        if self.overflowed { Err(Overflow) } else { Ok(&mut self.buffer[..self.len]) }
    }

    /// Appends raw bytes.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        match self.buffer.get_mut(self.len..self.len + bytes.len()) {
            Some(target) => {
                target.copy_from_slice(bytes);
                self.len += bytes.len();
            }
            None => self.overflowed = true,
        }
    }

    /// Appends one byte.
    #[inline]
    pub fn u8(&mut self, value: u8) {
        self.bytes(&[value]);
    }

    /// Appends two bytes.
    #[inline]
    pub fn u16(&mut self, value: u16) {
        self.bytes(&value.to_le_bytes());
    }

    /// Appends four bytes.
    #[inline]
    pub fn u32(&mut self, value: u32) {
        self.bytes(&value.to_le_bytes());
    }

    /// Appends eight bytes.
    #[inline]
    pub fn u64(&mut self, value: u64) {
        self.bytes(&value.to_le_bytes());
    }

    /// Appends seven bits a byte, lowest first (LEB128).
    #[inline]
    pub fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.u8(value as u8 | 0x80);
            value >>= 7;
        }
        self.u8(value as u8);
    }

    /// Appends bytes after their length.
    #[inline]
    pub fn prefixed(&mut self, bytes: &[u8]) {
        self.varint(bytes.len() as u64);
        self.bytes(bytes);
    }

    /// Appends whatever `body` writes, after its length.
    #[inline]
    pub fn prefixed_with<R>(&mut self, body: impl FnOnce(&mut Self) -> R) -> R {
        // Most bodies are short, so guess a one-byte length and move the body if that was wrong.
        let prefix = self.len;
        self.u8(0);
        let start = self.len;
        let result = body(self);
        let len = self.len - start;
        let extra = varint_len(len as u64) - 1;
        if self.overflowed || extra > self.room() {
            self.overflowed = true;
            return result;
        }
        if extra > 0 {
            self.buffer.copy_within(start..self.len, start + extra);
            self.len += extra;
        }
        Writer::new(&mut self.buffer[prefix..]).varint(len as u64);
        result
    }

    /// Appends whatever `body` writes, keeping the last `spare` bytes of the room from it.
    #[inline]
    pub fn limited<R>(&mut self, spare: usize, body: impl FnOnce(&mut Writer<'_>) -> R) -> R {
        let room = self.room().saturating_sub(spare);
        let mut inner = Writer::new(&mut self.buffer[self.len..][..room]);
        let result = body(&mut inner);
        self.overflowed |= inner.overflowed;
        self.len += inner.len;
        result
    }

    /// Undoes `body` if it does not fit, and says whether it did.
    #[inline]
    pub fn attempt(&mut self, body: impl FnOnce(&mut Self)) -> bool {
        let (len, overflowed) = (self.len, std::mem::replace(&mut self.overflowed, false));
        body(self);
        let fits = !std::mem::replace(&mut self.overflowed, overflowed);
        if !fits {
            self.len = len;
        }
        fits
    }

    /// Lends the next `N` bytes to `fill`, and keeps as many as it returns. Says whether there
    /// was room. One bounds check then covers many small writes.
    #[inline(always)]
    pub(crate) fn window<const N: usize>(
        &mut self,
        fill: impl FnOnce(&mut [u8; N]) -> usize,
    ) -> bool {
        let Some(window) = self.buffer[self.len..].first_chunk_mut() else { return false };
        self.len += fill(window).min(N);
        true
    }
}

/// Takes little-endian values from bytes that a peer sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    /// Starts reading at the beginning of `bytes`.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    /// Whether everything has been read.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// Takes all that is left.
    #[inline]
    pub fn rest(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.rest)
    }

    /// Takes `len` bytes.
    #[inline]
    pub fn bytes(&mut self, len: usize) -> Result<&'a [u8], DecodeError> {
        self.rest.split_off(..len).ok_or(DecodeError::Truncated)
    }

    /// Takes `N` bytes.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        let (head, rest) = self.rest.split_first_chunk().ok_or(DecodeError::Truncated)?;
        self.rest = rest;
        Ok(*head)
    }

    /// Takes one byte.
    #[inline]
    pub fn u8(&mut self) -> Result<u8, DecodeError> {
        self.array().map(u8::from_le_bytes)
    }

    /// Takes two bytes.
    #[inline]
    pub fn u16(&mut self) -> Result<u16, DecodeError> {
        self.array().map(u16::from_le_bytes)
    }

    /// Takes four bytes.
    #[inline]
    pub fn u32(&mut self) -> Result<u32, DecodeError> {
        self.array().map(u32::from_le_bytes)
    }

    /// Takes eight bytes.
    #[inline]
    pub fn u64(&mut self) -> Result<u64, DecodeError> {
        self.array().map(u64::from_le_bytes)
    }

    /// Takes what [`Writer::varint`] wrote.
    #[inline]
    pub fn varint(&mut self) -> Result<u64, DecodeError> {
        let mut value = 0;
        for shift in (0..63).step_by(7) {
            let byte = self.u8()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        match self.u8()? {
            top @ 0..=1 => Ok(value | u64::from(top) << 63),
            _ => Err(DecodeError::OutOfRange),
        }
    }

    /// Takes a varint that must fit `T`.
    #[inline]
    pub fn varint_as<T: TryFrom<u64>>(&mut self) -> Result<T, DecodeError> {
        self.varint()?.try_into().map_err(|_| DecodeError::OutOfRange)
    }

    /// Takes what [`Writer::prefixed`] wrote.
    #[inline]
    pub fn prefixed(&mut self) -> Result<&'a [u8], DecodeError> {
        let len = self.varint_as()?;
        self.bytes(len)
    }

    /// Reads the next item of a list that runs to the end. An error ends the list.
    #[inline]
    pub fn next_item<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, DecodeError>,
    ) -> Option<Result<T, DecodeError>> {
        if self.is_empty() {
            return None;
        }
        let item = read(self);
        if item.is_err() {
            self.rest = &[];
        }
        Some(item)
    }
}
