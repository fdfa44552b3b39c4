//! Why a connection ended or was refused.

use std::fmt;

use throng_codec::{DecodeError, Reader, Wire, Writer, wire_structs};

/// The cause of a [`Close`]. Later versions may add reasons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CloseReason(pub u8);

macro_rules! reasons {
    ($($code:literal $name:ident $text:literal,)*) => {
        impl CloseReason {
            $(#[doc = concat!("Reads \"", $text, "\".")] pub const $name: Self = Self($code);)*
        }

        impl fmt::Display for CloseReason {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.0 {
                    $($code => formatter.write_str($text),)*
                    code => write!(formatter, "reason {code}"),
                }
            }
        }
    };
}

reasons! {
    0 LEFT "the player left",
    1 TIMED_OUT "the other side did not answer in time",
    2 UPDATE_REQUIRED "update required",
    3 INVALID_TOKEN "the connect token is not for this run of this server",
    4 EXPIRED_TOKEN "the connect token has expired",
    5 SPENT_TOKEN "the connect token has been used",
    6 SERVER_FULL "the server is full",
    7 SHUTTING_DOWN "the server is shutting down",
    8 REPLACED "the player connected from elsewhere",
    9 PROTOCOL_VIOLATION "the protocol was violated",
    10 EXHAUSTED "the connection ran out of sequence numbers",
    11 BACKLOG "messages piled up unacknowledged",
    12 GAME_FAULT "the game failed on a message of the player's",
    13 BANNED "the account is banned",
    14 KICKED "an operator has ended the connection",
    15 MAINTENANCE "the realm is closed for maintenance",
    16 TRANSFERRED "the player goes on at another node",
    17 CUT_OFF "the node has lost touch with the realm",
}

impl Wire<'_> for CloseReason {
    fn write(&self, writer: &mut Writer<'_>) {
        writer.u8(self.0);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.u8().map(Self)
    }
}

wire_structs! {
    /// The end of a connection, or the refusal of one.
    pub struct Close {
        /// Why.
        reason: CloseReason,
        /// How long to wait before connecting again, or zero for no advice.
        retry_after_s: u16,
    }
}

impl From<CloseReason> for Close {
    fn from(reason: CloseReason) -> Self {
        Self::new(reason, 0)
    }
}

impl fmt::Display for Close {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.retry_after_s {
            0 => write!(formatter, "{}", self.reason),
            seconds => write!(formatter, "{}; try again in {seconds} s", self.reason),
        }
    }
}

impl std::error::Error for Close {}
