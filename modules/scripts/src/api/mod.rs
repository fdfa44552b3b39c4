//! What handlers can call. The prelude and the type definitions are both made from these tables.

/// Each entry is the docs, the name, the signature in Luau, and the arguments and the body in Rust.
macro_rules! functions {
    (|$run:ident, $target:ident| $(
        $(#[doc = $doc:literal])*
        $name:ident $signature:literal ($($argument:ident: $type:ty),*) $body:block
    )*) => {
        &[$(Function {
            name: stringify!($name),
            signature: $signature,
            docs: &[$($doc),*],
            #[allow(unused_variables, reason = "not each needs both")]
            call: |$run, $target, arguments| {
                let ($($argument,)*): ($($type,)*) = mlua::FromLuaMulti::from_lua_multi(arguments, $run.lua)
                    .map_err(|_| concat!("wrong arguments; it is ", stringify!($name), $signature, ", where ids and amounts are whole and not negative"))?;
                let result = $body;
                mlua::IntoLuaMulti::into_lua_multi(result, $run.lua).map_err(text)
            },
        }),*]
    };
}

mod entity;
mod realm;

use mlua::{Lua, MultiValue};
use throng_core::module::codec::play::Denial;
use throng_core::module::codec::{EntityId, Key};
use throng_core::module::content::Table;
use throng_core::module::{Me, Newcomer, Outcome, Scope, Stop};

pub(crate) use self::entity::METHODS;
pub(crate) use self::realm::FUNCTIONS;
use crate::Scripts;
use crate::limits::{MAX_MESSAGES_A_SECOND, MAX_SUMMONED, MAX_WAIT_S};
use crate::sandbox::Answer;
use crate::variables::{Effect, Replica};

/// A creature that a script has spawned goes after this, unless the script says otherwise.
const LIFETIME_S: f64 = 300.0;

pub(crate) struct Function<F> {
    pub name: &'static str,
    pub signature: &'static str,
    pub docs: &'static [&'static str],
    pub call: F,
}

type OfRealm = fn(&mut Run<'_>, &mut Scope<'_>, MultiValue) -> Answer;
type OfEntity = fn(&mut Run<'_>, &mut Me<'_>, MultiValue) -> Answer;

/// One run of a handler.
pub(crate) struct Run<'a> {
    pub lua: &'a Lua,
    pub module: &'a Scripts,
    pub variables: &'a Replica,
    pub summoned: &'a mut Summoned,
    /// What goes to the realm if it ends well.
    pub effects: Vec<Effect>,
    pub cause: Option<&'a mut Cause>,
    /// The key of its script's path.
    pub path: Key,
    /// Those of that script in this second.
    pub messages: u32,
}

/// An event that a crash can repeat.
pub(crate) struct Cause {
    pub transaction: u64,
    /// The scripts and the names of the deals that have been made for it.
    pub deals: Vec<[Key; 2]>,
}

impl Run<'_> {
    /// Messages share their queues with the players', so a script gets only so many.
    fn post(&mut self) -> Answer<()> {
        self.messages += 1;
        if self.messages > MAX_MESSAGES_A_SECOND {
            return Err(format!("a script can send {MAX_MESSAGES_A_SECOND} messages a second"));
        }
        Ok(())
    }
}

/// The creatures that this shard's scripts have spawned, and when.
#[derive(Default)]
pub(crate) struct Summoned(Vec<(EntityId, u64)>);

impl Summoned {
    pub fn spawn(&mut self, scope: &mut Scope<'_>, newcomer: Newcomer) -> Outcome<EntityId> {
        if self.0.len() >= MAX_SUMMONED {
            return Err(Denial::BUSY.into());
        }
        scope.spawn(newcomer, |_| {}).inspect(|&id| self.0.push((id, scope.now_ms())))
    }

    pub fn forget_the_gone(&mut self, scope: &Scope<'_>) {
        self.0.retain(|&(id, at_ms)| at_ms == scope.now_ms() || scope.exists(id));
    }
}

/// What the rules may deny gives `true`, or `false` and the reason.
fn verdict(outcome: Outcome) -> Answer<(bool, Option<&'static str>)> {
    match outcome {
        Ok(()) => Ok((true, None)),
        Err(Stop::Denied(denial)) => Ok((false, Some(denial.name()))),
        Err(Stop::Failed(text)) => Err(text),
        Err(other) => Err(format!("{other:?}")),
    }
}

fn known<T>(table: &Table<T>, what: &str, id: &str) -> Answer<Key> {
    let shown = || String::from_iter(id.chars().take(64));
    table
        .entry(Key::of(id))
        .map(|it| Key(it.key))
        .ok_or_else(|| format!("the world has no {what} {:?}", shown()))
}

fn milliseconds(seconds: f64) -> Answer<u64> {
    if !(0.0..=MAX_WAIT_S).contains(&seconds) {
        return Err(format!("{seconds} seconds cannot be waited for; use 0 to {MAX_WAIT_S}"));
    }
    Ok((seconds * 1000.0) as u64)
}

fn text(error: mlua::Error) -> String {
    error.to_string()
}

/// Lua holds each id exactly, and the shards' own addresses are larger.
fn entity_id(number: u64) -> Answer<EntityId> {
    if number < 1 << 53 { Ok(EntityId(number)) } else { Err(format!("{number} is no entity")) }
}
