//! Why a datagram was dropped.

use throng_codec::DecodeError;

macro_rules! drop_reasons {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        /// Why a datagram was dropped.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum DropReason {
            $($(#[$doc])* $variant,)*
        }

        impl DropReason {
            /// Every reason, each at the index that it casts to.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name under which the reason is reported.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

drop_reasons! {
    /// It is longer than any datagram may be.
    Oversized "oversized",
    /// It does not follow the protocol.
    Malformed "malformed",
    /// Its tag or proof does not verify.
    Forged "forged",
    /// Its sequence was seen before, or is too old to tell.
    Replayed "replayed",
    /// It names a connection that does not exist or has closed.
    UnknownConnection "unknown_connection",
    /// Its connection sends too fast.
    ConnectionRate "connection_rate",
    /// Its source sends too many handshakes, or datagrams for connections that are elsewhere.
    SourceRate "source_rate",
    /// A handshake's CRC32C is wrong.
    BadChecksum "bad_checksum",
    /// A handshake comes from another protocol version or an old build.
    Outdated "outdated",
    /// A handshake's cookie is stale or belongs to another address.
    BadCookie "bad_cookie",
    /// Its token is forged, expired, spent, or for another shard or run.
    BadToken "bad_token",
    /// A fragment's index or size is wrong, or it does not continue its message.
    BadFragment "bad_fragment",
    /// A compressed message is corrupt or claims a wrong size.
    BadCompression "bad_compression",
    /// There is no room to hold, answer or forward it.
    NoRoom "no_room",
    /// It was forwarded between shards too often.
    HopLimit "hop_limit",
}

impl From<DecodeError> for DropReason {
    #[inline]
    fn from(error: DecodeError) -> Self {
        if error == DecodeError::BadCompression { Self::BadCompression } else { Self::Malformed }
    }
}
