//! Bots without sockets or a clock.

use std::io;

use throng_netio::{Dialer, Host, SendBatch, Settings};

use super::bot::{Bot, Mind};
use super::shared::Shared;
use super::{Mint, Plan, Tally};

/// Bots whose datagrams the caller carries, in a time of its own. None is a witness.
pub struct Rehearsal {
    shared: Shared,
    host: Host,
    first_player: u64,
    members: Vec<Member>,
}

#[allow(clippy::large_enum_variant, reason = "each is a bot for nearly all of its life")]
enum Member {
    Dialing(Dialer),
    Playing(Bot),
    Gone,
}

impl Rehearsal {
    /// It has no bots yet.
    pub fn new(plan: &Plan, mint: Mint) -> Self {
        Self {
            shared: Shared::new(plan, mint),
            host: Host::new(Settings::default()),
            first_player: plan.players.start,
            members: Vec::with_capacity(plan.players.clone().count()),
        }
    }

    /// Has the next player begin its handshake. Bots are numbered from zero, in this order.
    pub fn add_bot(&mut self) -> io::Result<()> {
        let player = self.first_player + self.members.len() as u64;
        let token = self.shared.token(player)?;
        let server = self.shared.server(&token).into();
        self.members.push(Member::Dialing(Dialer::new(
            token,
            server,
            player,
            self.shared.build,
            0,
        )));
        Ok(())
    }

    /// Adds what that bot sends in one tick to `out`.
    pub fn tick(&mut self, bot: usize, now_us: u64, out: &mut SendBatch) {
        let close = match &mut self.members[bot] {
            Member::Dialing(dialer) => {
                dialer.flush(now_us, &self.host, out);
                dialer.failure()
            }
            Member::Playing(bot) => {
                bot.tick(now_us, &mut self.host, &mut self.shared, out);
                bot.connection.closed()
            }
            Member::Gone => None,
        };
        if let Some(close) = close {
            self.shared.tally.fail(close);
            self.members[bot] = Member::Gone;
        }
    }

    /// Gives that bot a datagram.
    pub fn receive(&mut self, bot: usize, now_us: u64, datagram: &mut [u8]) {
        self.shared.tally.bytes_in += datagram.len() as u64;
        match &mut self.members[bot] {
            Member::Dialing(dialer) => {
                if let Ok(Some(connection)) = dialer.receive(now_us, datagram) {
                    self.members[bot] = Member::Playing(Bot::new(connection, Mind::default()));
                }
            }
            Member::Playing(bot) => bot.receive(now_us, datagram, &mut self.host, &mut self.shared),
            Member::Gone => {}
        }
    }

    /// What the bots have counted since the last call.
    pub fn take_tally(&mut self) -> Tally {
        std::mem::take(&mut self.shared.tally)
    }
}
