//! The players that a shard owns. What every tick reads is in columns; the rest is in a
//! [`Session`] and a view, which change shard by pointer.

mod inputs;
mod persona;
mod roster;

use throng_codec::{ConnectionId, EntityId, SymbolWriter};

use throng_netio::{Allowance, Connection};

pub(crate) use self::inputs::{InputQueue, max_credit};
pub(crate) use self::persona::{Name, Persona, Stay};
pub(crate) use self::roster::{Call, Roster, Standing, Who};
use crate::replication::View;
use crate::zone::Seat;

#[repr(C, align(64))]
pub(crate) struct Session {
    pub connection: Connection,
    /// As its home shard has it.
    pub serial: u64,
    pub entity: EntityId,
    pub requests: Allowance,
    pub symbols: SymbolWriter,
    pub persona: Option<Box<Persona>>,
}

/// A player outside the table.
pub(crate) struct Player {
    pub session: Box<Session>,
    pub view: Box<View>,
    pub inputs: InputQueue,
}

/// Where a connection's datagrams go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Unknown,
    Here {
        row: u32,
    },
    /// The client has not learnt its new shard yet. It either does, or times out there.
    Moved {
        shard: u8,
        until_s: u32,
    },
}

pub(crate) struct Players {
    routes: Vec<Route>,

    #[allow(clippy::vec_box, reason = "sessions change shard by pointer")]
    pub sessions: Vec<Box<Session>>,
    #[allow(clippy::vec_box, reason = "views change shard by pointer")]
    pub views: Vec<Box<View>>,
    pub seats: Vec<Seat>,
    pub inputs: Vec<InputQueue>,
    pub snapshot_ticks: Vec<u64>,
    /// When each connection needs a flush.
    pub due_us: Vec<u64>,
    /// When each is saved next.
    pub save_ticks: Vec<u64>,
    /// How many have a persona, and how many of those are absent.
    pub characters: usize,
    pub absent: usize,
}

impl Players {
    /// The columns are reserved, which touches no memory, so that no tick has to move them.
    pub fn new(id_limit: usize, rows: usize) -> Self {
        Self {
            routes: Vec::with_capacity(id_limit),
            sessions: Vec::with_capacity(rows),
            views: Vec::with_capacity(rows),
            seats: Vec::with_capacity(rows),
            inputs: Vec::with_capacity(rows),
            snapshot_ticks: Vec::with_capacity(rows),
            due_us: Vec::with_capacity(rows),
            save_ticks: Vec::with_capacity(rows),
            characters: 0,
            absent: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.sessions.len()
    }

    #[inline]
    pub fn route(&self, id: ConnectionId) -> Route {
        self.routes.get(id.get() as usize).copied().unwrap_or(Route::Unknown)
    }

    #[inline]
    pub fn row(&self, id: ConnectionId) -> Option<usize> {
        if let Route::Here { row } = self.route(id) { Some(row as usize) } else { None }
    }

    /// Adds a player, who gets a snapshot in the next tick.
    pub fn insert(&mut self, Player { session, view, inputs }: Player, seat: Seat) {
        let id = session.connection.id();
        self.routes.resize(self.routes.len().max(id.get() as usize + 1), Route::Unknown);
        self.routes[id.get() as usize] = Route::Here { row: self.len() as u32 };
        let persona = session.persona.as_deref();
        self.characters += usize::from(persona.is_some());
        self.absent += usize::from(persona.is_some_and(|it| it.absent_until_us.is_some()));
        self.save_ticks
            .push(persona.and_then(|it| it.stay).map_or(u64::MAX, |stay| stay.next_save_tick));
        self.sessions.push(session);
        self.views.push(view);
        self.seats.push(seat);
        self.inputs.push(inputs);
        self.snapshot_ticks.push(0);
        self.due_us.push(0);
    }

    /// The stay has it too, so that it survives a hand-off.
    pub fn set_save_tick(&mut self, row: usize, tick: u64) {
        self.save_ticks[row] = tick;
        if let Some(stay) = self.sessions[row].persona.as_mut().and_then(|it| it.stay.as_mut()) {
            stay.next_save_tick = tick;
        }
    }

    /// Makes a character wait.
    pub fn set_absent(&mut self, row: usize, until_us: u64) {
        let persona = self.sessions[row].persona.as_mut().expect("only characters wait");
        self.absent += usize::from(persona.absent_until_us.replace(until_us).is_none());
        (self.due_us[row], self.snapshot_ticks[row]) = (until_us, u64::MAX);
    }

    /// Removes a player by moving the last one into its row. Its datagrams then go by `route`.
    pub fn remove(&mut self, row: usize, route: Route) -> Player {
        let session = self.sessions.swap_remove(row);
        self.routes[session.connection.id().get() as usize] = route;
        if let Some(moved) = self.sessions.get(row) {
            self.routes[moved.connection.id().get() as usize] = Route::Here { row: row as u32 };
        }
        let persona = session.persona.as_deref();
        self.characters -= usize::from(persona.is_some());
        self.absent -= usize::from(persona.is_some_and(|it| it.absent_until_us.is_some()));
        self.save_ticks.swap_remove(row);
        self.seats.swap_remove(row);
        self.snapshot_ticks.swap_remove(row);
        self.due_us.swap_remove(row);
        Player { session, view: self.views.swap_remove(row), inputs: self.inputs.swap_remove(row) }
    }
}
