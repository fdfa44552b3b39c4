//! One Luau state, and the limits on what runs in it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, IntoLuaMulti, Lua, LuaOptions, MultiValue, StdLib, Table, Value, VmState};

use crate::api::{FUNCTIONS, METHODS};

const PRELUDE: &str = "prelude";

/// A step counts for at least this, so that a loop also ends by a stopwatch that stands still.
const LEAST_STEP_NS: u64 = 10;

/// No step counts for more than this share of the limit, since the thread may have been off its core.
const SLOW_STEPS: u64 = 4;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub script_memory_mb: u32,
    pub shard_memory_mb: u32,
    pub stopwatch: fn() -> u64,
}

/// Why a script has not got to its end. Each text begins with a file and a line, if that is known.
pub(crate) enum Mishap {
    Error(String),
    /// It has passed a limit, and must be unloaded.
    Breach(String),
}

/// What a script has called, as the prelude numbers it.
#[derive(Clone, Copy)]
pub(crate) enum Crossing {
    On,
    Calendar,
    Require,
    Function(usize),
    Method(usize),
    Print,
}

/// What a call comes to, or the error that it raises.
pub(crate) type Answer<T = MultiValue> = Result<T, String>;

/// Watches the run in progress. Only its shard touches it, but Lua's callbacks must own what they use.
struct Watch {
    limits: Limits,
    script: AtomicUsize,
    limit_ns: AtomicU64,
    last_ns: AtomicU64,
    spent_ns: AtomicU64,
    /// The size of the heap up to which the script cannot have too much.
    harmless_bytes: AtomicUsize,
}

/// Once this is in a state's app data, every step of the run fails, whatever catches that.
struct Breach(String);

pub(crate) struct Sandbox {
    pub lua: Lua,
    watch: Arc<Watch>,
    run: Function,
    environment: Function,
    /// The first argument of handlers.
    pub me: Table,
}

impl Sandbox {
    pub fn new(limits: Limits, seed: i32) -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8;
        let libraries = libraries | StdLib::BIT | StdLib::MATH | StdLib::VECTOR | StdLib::BUFFER;
        let lua =
            Lua::new_with(libraries | StdLib::DEBUG, LuaOptions::new().catch_rust_panics(false))?;
        let (script, limit_ns, last_ns, spent_ns, harmless_bytes) = Default::default();
        let watch = Arc::new(Watch { limits, script, limit_ns, last_ns, spent_ns, harmless_bytes });

        let exhaust =
            lua.create_function(move |lua, ()| Err::<(), _>(breach(lua, limits.memory())))?;
        let functions = Vec::from_iter(FUNCTIONS.iter().map(|it| it.name));
        let methods = Vec::from_iter(METHODS.iter().map(|it| it.name));
        let prelude = lua.load(include_str!("prelude.luau")).set_name(format!("={PRELUDE}"));
        let (run, environment, me, randomseed): (_, _, _, Function) =
            prelude.set_compiler(compiler()).call((functions, methods, exhaust))?;
        randomseed.call::<()>(seed)?;
        lua.sandbox(true)?;
        let watcher = Arc::clone(&watch);
        lua.set_interrupt(move |lua| watcher.step(lua));
        Ok(Self { lua, watch, run, environment, me })
    }

    /// The globals of a further script.
    pub fn environment(&self) -> mlua::Result<Table> {
        self.watch.begin(&self.lua, 0, u32::MAX);
        self.environment.call(())
    }

    /// Calls `work` within the limits, as the script of that number. What that calls goes to `bridge`.
    pub fn run(
        &self,
        (script, limit_ms): (usize, u32),
        work: &Function,
        arguments: impl IntoLuaMulti,
        mut bridge: impl FnMut(Crossing, MultiValue) -> Answer,
    ) -> Result<Value, Mishap> {
        let Self { lua, watch, .. } = self;
        let ended = lua.scope(|scope| {
            let bridge =
                scope.create_function_mut(|lua, (group, index, arguments): (u8, usize, _)| {
                    if lua.app_data_ref::<Breach>().is_some() {
                        return Err(breach(lua, String::new()));
                    }
                    let crossing = match (group, index) {
                        (0, 1) => Crossing::On,
                        (0, 2) => Crossing::Calendar,
                        (0, _) => Crossing::Require,
                        (1, _) => Crossing::Function(index - 1),
                        (2, _) => Crossing::Method(index - 1),
                        _ => Crossing::Print,
                    };
                    match bridge(crossing, arguments) {
                        Ok(results) => (true, results).into_lua_multi(lua),
                        Err(problem) => (false, whereabouts(lua) + &problem).into_lua_multi(lua),
                    }
                })?;
            let arguments = (bridge, work, arguments).into_lua_multi(lua)?;
            watch.begin(lua, script + 1, limit_ms);
            let ended = self.run.call::<(bool, Value)>(arguments);
            // It may have passed the limit after its last step.
            let ended = ended.and_then(|it| watch.weigh(lua).map(|()| it));
            lua.set_memory_limit(0)?;
            charge(lua, 0);
            ended
        });
        match (lua.remove_app_data(), ended) {
            (Some(Breach(text)), _) => Err(Mishap::Breach(text)),
            (_, Err(mlua::Error::MemoryError(_))) => Err(Mishap::Breach(watch.limits.memory())),
            (_, Err(error)) => Err(Mishap::Error(error.to_string())),
            (_, Ok((true, result))) => Ok(result),
            (_, Ok((false, problem))) => {
                let text = problem.as_string().map(|it| it.to_string_lossy());
                Err(Mishap::Error(text.unwrap_or_else(|| "it has failed".into())))
            }
        }
    }

    /// The time that the last run has taken.
    pub fn spent_ns(&self) -> u64 {
        self.watch.spent_ns.load(Relaxed)
    }

    pub fn function(&self, path: &str, bytecode: &[u8], globals: Table) -> mlua::Result<Function> {
        let chunk = self.lua.load(bytecode).set_mode(ChunkMode::Binary);
        chunk.set_name(format!("@{path}")).set_environment(globals).into_function()
    }
}

impl Limits {
    fn script_bytes(&self) -> usize {
        (self.script_memory_mb as usize) << 20
    }

    fn memory(&self) -> String {
        let Self { script_memory_mb, shard_memory_mb, .. } = self;
        format!(
            "it needs more than {script_memory_mb} MB, or all scripts more than {shard_memory_mb}"
        )
    }
}

impl Watch {
    fn begin(&self, lua: &Lua, script: usize, limit_ms: u32) {
        self.limit_ns.store(u64::from(limit_ms) * 1_000_000, Relaxed);
        self.script.store(script, Relaxed);
        self.spent_ns.store(0, Relaxed);
        self.last_ns.store((self.limits.stopwatch)(), Relaxed);
        self.harmless_bytes.store(0, Relaxed);
        charge(lua, script);
        // Nothing interrupts one allocation, or the filling of it, so a huge one is refused outright.
        let most = lua.used_memory() + 4 * self.limits.script_bytes();
        let most = most.min((self.limits.shard_memory_mb as usize) << 20);
        lua.set_memory_limit(if script == 0 { 0 } else { most }).expect("the allocator is mlua's");
    }

    /// Luau calls this at each call, return and turn of a loop, and while it matches a pattern.
    fn step(&self, lua: &Lua) -> mlua::Result<VmState> {
        let (now_ns, limit_ns) = ((self.limits.stopwatch)(), self.limit_ns.load(Relaxed));
        let step_ns = now_ns.saturating_sub(self.last_ns.load(Relaxed));
        let spent_ns =
            self.spent_ns.load(Relaxed) + step_ns.clamp(LEAST_STEP_NS, limit_ns / SLOW_STEPS);
        self.last_ns.store(now_ns, Relaxed);
        self.spent_ns.store(spent_ns, Relaxed);
        if spent_ns > limit_ns || lua.app_data_ref::<Breach>().is_some() {
            return Err(breach(
                lua,
                format!("it has run for more than {} ms", limit_ns / 1_000_000),
            ));
        }
        self.weigh(lua).map(|()| VmState::Continue)
    }

    /// Garbage counts until it is collected, so that happens once a script has twice what it may keep.
    fn weigh(&self, lua: &Lua) -> mlua::Result<()> {
        let (script, most) = (self.script.load(Relaxed), self.limits.script_bytes());
        if script == 0 || lua.used_memory() < self.harmless_bytes.load(Relaxed) {
            return Ok(());
        }
        if charge(lua, script) > 2 * most {
            lua.gc_collect()?;
            if charge(lua, script) > most {
                return Err(breach(lua, self.limits.memory()));
            }
        }
        self.harmless_bytes.store(lua.used_memory() + most / 8, Relaxed);
        Ok(())
    }
}

/// Has what the running thread and its further coroutines allocate count for a script, and returns all that
/// does.
#[allow(unsafe_code, reason = "mlua does not show what a category holds")]
fn charge(lua: &Lua, script: usize) -> usize {
    let category = i32::from(u8::try_from(script).expect("a world has fewer scripts"));
    lua.exec_raw_lua(|raw| {
        // SAFETY: The state is locked and alive, and the category is one of its 256. Each call only
        // writes or reads one field, so neither can raise an error.
        unsafe {
            mlua::ffi::lua_setmemcat(raw.state(), category);
            mlua::ffi::lua_totalbytes(raw.state(), category)
        }
    })
}

/// The first breach of a run is the one that is reported.
fn breach(lua: &Lua, text: String) -> mlua::Error {
    if lua.app_data_ref::<Breach>().is_none() {
        lua.set_app_data(Breach(whereabouts(lua) + &text));
    }
    mlua::Error::runtime("the script has passed a limit")
}

/// The file and the line that a script is at, as the start of a message.
pub(crate) fn whereabouts(lua: &Lua) -> String {
    let frames = (0..16).map_while(|level| {
        lua.inspect_stack(level, |frame| {
            let file = frame.source().source?.strip_prefix('@')?.to_owned();
            Some(format!("{file}:{}: ", frame.current_line()?))
        })
    });
    frames.flatten().next().unwrap_or_default()
}

/// The functions that the prelude replaces must not be called past it.
pub(crate) fn compiler() -> Compiler {
    Compiler::new()
        .set_mutable_globals(["pcall", "xpcall"])
        .set_disabled_builtins(["pcall", "xpcall"])
}
