//! One shard's scripts: loads them, runs their handlers, and unloads one that passes a limit.

mod canary;
mod dates;
mod dispatch;
mod script;

use std::collections::BTreeMap;

use mlua::{Function, IntoLuaMulti, MultiValue, Value};
use throng_core::module::codec::{Envelope, Key, Message, wire_structs};
use throng_core::module::content::Content;
use throng_core::module::{Hook, Me, Newcomer, Outcome, Region, Scope, Stop};

pub use self::canary::Engines;
use self::script::Script;
use crate::api::{Cause, FUNCTIONS, METHODS, Run, Summoned};
use crate::calendar::Occasion;
use crate::library::Library;
use crate::limits::{LOADING_MS, MAX_MS_A_SECOND};
use crate::sandbox::{Crossing, Limits, Mishap, Sandbox};
use crate::triggers::Trigger;
use crate::variables::{AskForAll, Effect, Replica, Spawn, Values};
use crate::{Config, Scripts, values};

/// The realm is asked again after this.
const RETRY_MS: u64 = 5000;

wire_structs! {
    /// To all shards, from the one on which a script has passed a limit.
    struct Unload = 7 {
        print: Key,
    }
}

/// What a handler runs for.
enum Stage<'a, 'w> {
    Entity(&'a mut Me<'w>),
    Calendar(&'a mut Scope<'w>),
}

/// The scripts of one version of the content.
#[derive(Default)]
struct Engine {
    /// There is none in a world without scripts.
    sandbox: Option<Sandbox>,
    scripts: Vec<Script>,
    /// With the numbers of their scripts. Those for any id are under none.
    handlers: BTreeMap<(Trigger, Key), Vec<(usize, Function)>>,
    occasions: Vec<Occasion>,
    variables: Replica,
    ask_ms: u64,
    summoned: Summoned,
}

impl<'w> Stage<'_, 'w> {
    fn scope(&mut self) -> &mut Scope<'w> {
        match self {
            Self::Entity(me) => me,
            Self::Calendar(scope) => scope,
        }
    }
}

/// Loading.
impl Engine {
    fn load(&mut self, module: &Scripts, scope: &mut Scope<'_>, content: &Content) -> Outcome {
        (self.sandbox, self.scripts, self.handlers, self.occasions) = Default::default();
        let Config { run_ms, script_memory_mb, shard_memory_mb } = module.config;
        let limits = Limits { script_memory_mb, shard_memory_mb, stopwatch: scope.stopwatch() };
        let library = content.addition::<Library>().filter(|it| it.scripts().next().is_some());
        if let Some(library) = library {
            self.sandbox = Some(Sandbox::new(limits, scope.random().i32(..)).map_err(failure)?);
            for script @ (number, file) in library.scripts().enumerate() {
                self.scripts.push(Script::new(file));
                let sandbox = self.sandbox.as_ref().expect("it is made");
                match library.load(sandbox, script, LOADING_MS.max(run_ms), |_, _| None) {
                    Ok(wishes) => {
                        for (trigger, key, handler) in wishes.handlers {
                            self.handlers
                                .entry((trigger, key))
                                .or_default()
                                .push((number, handler));
                        }
                        self.occasions.extend(wishes.occasions);
                        wishes.printed.inspect(|line| scope.log(line));
                    }
                    Err(Mishap::Error(text) | Mishap::Breach(text)) => {
                        self.expel(module, scope, number, &text)
                    }
                }
            }
        }
        self.ask_for_variables(scope)
    }

    /// No handler runs before the variables are known.
    fn hooks(&self) -> impl Iterator<Item = Hook> {
        let triggers = self.handlers.keys().filter(|_| self.variables.is_whole);
        triggers.filter_map(|it| if let Trigger::Hook(hook) = it.0 { Some(hook) } else { None })
    }

    fn ask_for_variables(&mut self, scope: &mut Scope<'_>) -> Outcome {
        if self.variables.is_whole || self.sandbox.is_none() || scope.now_ms() < self.ask_ms {
            return Ok(());
        }
        self.ask_ms = scope.now_ms() + RETRY_MS;
        scope.call(&AskForAll::new())
    }

    /// Unloads a script here and on all other shards.
    fn expel(&mut self, module: &Scripts, scope: &mut Scope<'_>, script: usize, cause: &str) {
        let Script { ref path, print, .. } = self.scripts[script];
        scope.warn(&format!("{path} is unloaded until the content changes: {cause}"));
        scope.count(module.unloads, 1);
        scope.count_error();
        for shard in 0..scope.shards() {
            // One that does not hear this finds out for itself.
            let _ = scope.post(shard, &Unload::new(print));
        }
        self.unload(scope, script);
    }

    /// Only its handlers lead to what a script holds, so all of that is garbage without them.
    fn unload(&mut self, scope: &mut Scope<'_>, script: usize) {
        if std::mem::take(&mut self.scripts[script].is_loaded) {
            self.handlers.values_mut().for_each(|handlers| handlers.retain(|it| it.0 != script));
            self.handlers.retain(|_, handlers| !handlers.is_empty());
            self.occasions.retain(|it| it.script != script);
            if let Some(Err(error)) = self.sandbox.as_ref().map(|it| it.lua.gc_collect()) {
                scope.warn(&error.to_string());
            }
        }
    }
}

/// The whole shard.
impl Engine {
    fn hear(&mut self, scope: &mut Scope<'_>, bulletin: Envelope<'_>) -> Outcome {
        match bulletin.tag {
            Values::TAG => self.variables.take(bulletin.decode()?),
            Spawn::TAG => {
                let Spawn { creature, place, lifetime_ms, .. } = bulletin.decode()?;
                let newcomer = scope
                    .place(place)
                    .map(|to| Newcomer::bound_for(creature, to).lasting(lifetime_ms));
                if let Some(Err(stop)) = newcomer.map(|it| self.summoned.spawn(scope, it)) {
                    scope.warn(&format!("a creature of throng.spawn has not appeared: {stop:?}"));
                }
            }
            _ => {
                let Unload { print } = bulletin.decode()?;
                if let Some(script) = self.scripts.iter().position(|it| it.print == print) {
                    self.unload(scope, script);
                }
            }
        }
        Ok(())
    }

    fn attend(&mut self, module: &Scripts, region: &mut Region<'_>) -> Outcome {
        region.show(module.heap, self.sandbox.as_ref().map_or(0, |it| it.lua.used_memory() as u64));
        self.summoned.forget_the_gone(region);
        if region.shard() == 0 {
            let loaded = self.scripts.iter().filter(|it| it.is_loaded).count();
            region.show(module.loaded, loaded as u64);
            region.show(module.unloaded, (self.scripts.len() - loaded) as u64);
            let mut occasions = std::mem::take(&mut self.occasions);
            let kept = occasions.iter_mut().try_for_each(|it| self.keep_date(module, region, it));
            occasions.retain(|it| self.scripts[it.script].is_loaded);
            self.occasions = occasions;
            kept?;
        }
        self.ask_for_variables(region)
    }
}

/// Running.
impl Engine {
    /// Gives a handler's result and its effects, if it ends well.
    fn run(
        &mut self,
        module: &Scripts,
        stage: &mut Stage<'_, '_>,
        (number, handler): (usize, &Function),
        arguments: impl IntoLuaMulti,
        cause: Option<&mut Cause>,
    ) -> Option<(Value, Vec<Effect>)> {
        let Self { sandbox, scripts, variables, summoned, .. } = self;
        let script = &mut scripts[number];
        let sandbox = sandbox.as_ref().filter(|_| script.is_loaded)?;
        script.renew(stage.scope().now_ms());
        let (lua, path, messages) = (&sandbox.lua, script.key, script.messages);
        let mut run =
            Run { lua, module, variables, summoned, effects: Vec::new(), cause, path, messages };
        stage.scope().count(module.runs, 1);
        let ended = sandbox.run(
            (number, module.config.run_ms),
            handler,
            arguments,
            |crossing, arguments| match (crossing, &mut *stage) {
                (Crossing::Function(index), stage) => {
                    (FUNCTIONS[index].call)(&mut run, stage.scope(), arguments)
                }
                (Crossing::Method(index), Stage::Entity(me)) => {
                    (METHODS[index].call)(&mut run, me, arguments)
                }
                (Crossing::Method(_), _) => Err("a calendar event has no entity".into()),
                (Crossing::Print, stage) => {
                    script.print(stage.scope(), &values::printed(run.lua, &arguments));
                    Ok(MultiValue::new())
                }
                _ => {
                    Err("a handler cannot call this; move it to the top level of the script".into())
                }
            },
        );
        (script.messages, script.spent_ns) = (run.messages, script.spent_ns + sandbox.spent_ns());
        let most_ms = MAX_MS_A_SECOND.max(2 * module.config.run_ms);
        match ended {
            Ok(_) | Err(Mishap::Error(_)) if script.spent_ns > u64::from(most_ms) * 1_000_000 => {
                let cause = format!("its handlers have taken more than {most_ms} ms of one second");
                self.expel(module, stage.scope(), number, &cause);
            }
            Ok(result) => return Some((result, run.effects)),
            Err(Mishap::Error(text)) => {
                stage.scope().count(module.errors, 1);
                stage.scope().count_error();
                script.report(stage.scope(), &text);
            }
            Err(Mishap::Breach(text)) => self.expel(module, stage.scope(), number, &text),
        }
        None
    }
}

fn encode(effects: &[Effect]) -> String {
    serde_json::to_string(effects).expect("effects are JSON")
}

fn failure(error: mlua::Error) -> Stop {
    Stop::Failed(error.to_string())
}
