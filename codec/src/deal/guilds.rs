//! Guilds, their banks and their wars.

/// The bits of what a rank may do. The master may do everything.
#[derive(Clone, Copy, Debug)]
pub struct Permissions;

impl Permissions {
    /// Speak in the guild's chat.
    pub const SPEAK: u32 = 1;
    /// Invite characters.
    pub const INVITE: u32 = 1 << 1;
    /// Remove members of a lower rank.
    pub const KICK: u32 = 1 << 2;
    /// Promote and demote them, among the ranks below its own.
    pub const PROMOTE: u32 = 1 << 3;
    /// Change the notice.
    pub const NOTICE: u32 = 1 << 4;
    /// Put gold and items in the bank.
    pub const DEPOSIT: u32 = 1 << 5;
    /// Take them out, within the rank's daily limits.
    pub const WITHDRAW: u32 = 1 << 6;
    /// Declare, accept and end wars.
    pub const WAR: u32 = 1 << 7;
    /// All of these.
    pub const ALL: u32 = (1 << 8) - 1;
}
