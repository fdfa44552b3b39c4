//! One shard's scripts: loads them, passes events to their handlers, and unloads one that passes a limit.

use std::collections::BTreeMap;

use mlua::{Function, IntoLuaMulti, MultiValue, Value};
use throng_core::module::codec::play::{Custom, Denial};
use throng_core::module::codec::{Envelope, Key, Message, wire_structs};
use throng_core::module::{Event, Me, Newcomer, Outcome, Region, Scope, Stop};

use crate::api::{FUNCTIONS, METHODS, Run, Summoned};
use crate::calendar::Occasion;
use crate::deals::{Done, Proposal};
use crate::library::Library;
use crate::sandbox::{Crossing, Limits, Mishap, Sandbox};
use crate::triggers::{self, Occurrence, Trigger};
use crate::variables::{AskForAll, CALENDAR, Commit, Effect, Replica, Spawn, Values};
use crate::{Config, Scripts, values};

/// The realm is asked again after this.
const RETRY_MS: u64 = 5000;

/// A calendar event whose handler has failed is tried again after this.
const REPAIR_MS: u64 = 60_000;

/// Each shard logs one error of a script in this time, and so many of its printed lines.
const QUIET_MS: u64 = 10_000;
const PRINTED_LINES: u32 = 20;

wire_structs! {
    /// To all shards, from the one on which a script has passed a limit.
    struct Unload = 7 {
        print: Key,
    }
}

struct Script {
    path: String,
    print: Key,
    is_loaded: bool,
    quiet_until_ms: u64,
    unlogged_errors: u64,
    printing_since_ms: u64,
    printed_lines: u32,
}

/// What a handler runs for.
enum Stage<'a, 'w> {
    Entity(&'a mut Me<'w>),
    Calendar(&'a mut Scope<'w>),
}

/// What one shard keeps.
#[derive(Default)]
pub struct Engine {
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
    pub(crate) fn load(&mut self, module: &Scripts, scope: &mut Scope<'_>) -> Outcome {
        (self.sandbox, self.scripts, self.handlers, self.occasions) = Default::default();
        let Config { run_ms, script_memory_mb, shard_memory_mb } = module.config;
        let limits =
            Limits { run_ms, script_memory_mb, shard_memory_mb, stopwatch: scope.stopwatch() };
        let library =
            scope.content().addition::<Library>().filter(|it| it.scripts().next().is_some());
        if let Some(library) = library {
            self.sandbox = Some(Sandbox::new(limits, scope.random().i32(..)).map_err(failure)?);
            for script @ (number, file) in library.scripts().enumerate() {
                let (path, print) = (file.path.clone(), file.print);
                let (quiet_until_ms, unlogged_errors, printing_since_ms, printed_lines) =
                    Default::default();
                self.scripts.push(Script {
                    path,
                    print,
                    is_loaded: true,
                    quiet_until_ms,
                    unlogged_errors,
                    printing_since_ms,
                    printed_lines,
                });
                match library.load(self.sandbox.as_ref().expect("it is made"), script, |_, _| None)
                {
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
        self.listen(scope);
        self.ask_for_variables(scope)
    }

    /// No handler runs before the variables are known.
    fn listen(&self, scope: &mut Scope<'_>) {
        let hooks = self
            .handlers
            .keys()
            .filter_map(|it| if let Trigger::Hook(hook) = it.0 { Some(hook) } else { None });
        scope.listen(&Vec::from_iter(hooks.filter(|_| self.variables.is_whole)));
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
            self.listen(scope);
            if let Some(Err(error)) = self.sandbox.as_ref().map(|it| it.lua.gc_collect()) {
                scope.warn(&error.to_string());
            }
        }
    }
}

/// The whole shard.
impl Engine {
    pub(crate) fn hear(&mut self, scope: &mut Scope<'_>, bulletin: Envelope<'_>) -> Outcome {
        match bulletin.tag {
            Values::TAG => {
                let was_whole = self.variables.is_whole;
                self.variables.take(bulletin.decode()?);
                if !was_whole {
                    self.listen(scope);
                }
            }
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

    pub(crate) fn attend(&mut self, module: &Scripts, region: &mut Region<'_>) -> Outcome {
        region.show(module.heap, self.sandbox.as_ref().map_or(0, |it| it.lua.used_memory() as u64));
        self.summoned.forget_the_gone(region);
        if region.shard() == 0 {
            region
                .show(module.loaded, self.scripts.iter().filter(|it| it.is_loaded).count() as u64);
            let mut occasions = std::mem::take(&mut self.occasions);
            let kept = occasions.iter_mut().try_for_each(|it| self.keep_date(module, region, it));
            occasions.retain(|it| self.scripts[it.script].is_loaded);
            self.occasions = occasions;
            kept?;
        }
        self.ask_for_variables(region)
    }

    fn keep_date(&mut self, module: &Scripts, scope: &mut Scope<'_>, it: &mut Occasion) -> Outcome {
        let last =
            self.variables.values.get(&format!("{CALENDAR}{}", it.name)).and_then(|it| it.as_u64());
        if it.pending.take_if(|pending| last >= Some(pending.0)).is_some() {
            it.next_try_ms = 0;
        }
        let (now_ms, now_s) = (scope.now_ms(), scope.now_ms() / 1000);
        let time = it.times.latest(now_s);
        if !self.variables.is_whole || last >= Some(time) || now_ms < it.next_try_ms {
            return Ok(());
        }
        if it.pending.is_none() {
            // A new event begins with its next time.
            let ran = if last.is_none() || now_s - time > it.times.late_s {
                Some((Value::Nil, Vec::new()))
            } else {
                self.run(
                    module,
                    &mut Stage::Calendar(scope),
                    (it.script, &it.handler),
                    time,
                    &mut None,
                )
            };
            it.pending = ran.map(|(_, effects)| (time, encode(&effects)));
        }
        it.next_try_ms = now_ms + if it.pending.is_some() { RETRY_MS } else { REPAIR_MS };
        it.pending
            .iter()
            .try_for_each(|(time, effects)| scope.call(&Commit::new(&it.name, *time, effects)))
    }
}

/// Entities.
impl Engine {
    pub(crate) fn take_event(
        &mut self,
        module: &Scripts,
        me: &mut Me<'_>,
        event: &mut Event<'_>,
    ) -> Outcome {
        let mut pass =
            |me: &mut Me<'_>, id, it: Occurrence<'_>| self.pass(module, me, id, it, &mut 0.0);
        match *event {
            Event::Timer => {
                while let Some(name) = module.memory.take_due(me) {
                    pass(me, (Trigger::Timer, name), Occurrence::Timer)?;
                }
            }
            Event::Word(word) => {
                pass(me, (Trigger::Dealt, word.decode::<Done>()?.name), Occurrence::Dealt(None))?;
            }
            Event::Declined(deed, refusal) => {
                pass(
                    me,
                    (Trigger::Dealt, deed.decode::<Proposal>()?.name),
                    Occurrence::Dealt(Some(refusal)),
                )?;
            }
            Event::Message(message) => {
                let Custom { name, json, .. } = message.decode().map_err(|_| Denial::UNKNOWN)?;
                let value = values::parse(json).ok_or(Denial::UNKNOWN)?;
                if !pass(me, (Trigger::Message, Key::of(name)), Occurrence::Message(&value))? {
                    return Err(if self.variables.is_whole {
                        Denial::UNKNOWN
                    } else {
                        Denial::BUSY
                    }
                    .into());
                }
            }
            _ => return self.take_hook(module, me, event),
        }
        Ok(())
    }

    fn take_hook(&mut self, module: &Scripts, me: &mut Me<'_>, event: &mut Event<'_>) -> Outcome {
        let Some(hook) = event.hook() else { return Ok(()) };
        let (id, before, mut unused) =
            ((Trigger::Hook(hook), triggers::key_of(event, me)), *event, 0.0);
        let amount = match event {
            Event::Damage { blow, .. } | Event::Healing { blow, .. } => &mut blow.amount,
            _ => &mut unused,
        };
        let is_handled = self.pass(module, me, id, Occurrence::Event(&before), amount)?;
        if let Event::Command { is_taken, .. } = event {
            *is_taken |= is_handled;
        }
        Ok(())
    }

    /// Runs the handlers for that id, and then those for any, until one vetoes. They share one table,
    /// whose `amount` is given back. Says whether there was any.
    fn pass(
        &mut self,
        module: &Scripts,
        me: &mut Me<'_>,
        (trigger, key): (Trigger, Key),
        occurrence: Occurrence<'_>,
        amount: &mut f64,
    ) -> Outcome<bool> {
        let keys = Some(key).filter(|&it| it != Key::NONE).into_iter().chain([Key::NONE]);
        let handlers = Vec::from_iter(
            keys.filter_map(|key| self.handlers.get(&(trigger, key))).flatten().cloned(),
        );
        let is_wanted = self.variables.is_whole && !handlers.is_empty();
        let Some(sandbox) = self.sandbox.as_ref().filter(|_| is_wanted) else { return Ok(false) };
        let (this, table) = (
            sandbox.me.clone(),
            occurrence.table(&sandbox.lua, &me.content().rules).map_err(failure)?,
        );
        let mut cause = match occurrence {
            Occurrence::Event(&Event::Completed { transaction, .. }) => Some((transaction, 0)),
            _ => None,
        };
        for (script, handler) in handlers {
            let ran = self.run(
                module,
                &mut Stage::Entity(me),
                (script, &handler),
                (&this, &table),
                &mut cause,
            );
            let Some((result, effects)) = ran else { continue };
            if !effects.is_empty() {
                me.call(&Commit::new("", 0, &encode(&effects)))?;
            }
            if result == Value::Boolean(false) && trigger.can_be_vetoed() {
                return Err(Denial::VETOED.into());
            }
        }
        *amount = table
            .raw_get("amount")
            .ok()
            .filter(|it: &f64| it.is_finite())
            .unwrap_or(*amount)
            .max(0.0);
        Ok(true)
    }

    /// Gives a handler's result and its effects, if it ends well.
    fn run(
        &mut self,
        module: &Scripts,
        stage: &mut Stage<'_, '_>,
        (number, handler): (usize, &Function),
        arguments: impl IntoLuaMulti,
        cause: &mut Option<(u64, u32)>,
    ) -> Option<(Value, Vec<Effect>)> {
        let Self { sandbox, scripts, variables, summoned, .. } = self;
        let script = &mut scripts[number];
        let sandbox = sandbox.as_ref().filter(|_| script.is_loaded)?;
        let mut run =
            Run { lua: &sandbox.lua, module, variables, summoned, effects: Vec::new(), cause };
        stage.scope().count(module.runs, 1);
        let ended = sandbox.run(number, handler, arguments, |crossing, arguments| {
            match (crossing, &mut *stage) {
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
            }
        });
        match ended {
            Ok(result) => return Some((result, run.effects)),
            Err(Mishap::Error(text)) => {
                stage.scope().count(module.errors, 1);
                script.report(stage.scope(), &text);
            }
            Err(Mishap::Breach(text)) => self.expel(module, stage.scope(), number, &text),
        }
        None
    }
}

impl Script {
    fn report(&mut self, scope: &Scope<'_>, error: &str) {
        if scope.now_ms() < self.quiet_until_ms {
            self.unlogged_errors += 1;
            return;
        }
        self.quiet_until_ms = scope.now_ms() + QUIET_MS;
        match std::mem::take(&mut self.unlogged_errors) {
            0 => scope.warn(error),
            more => {
                scope.warn(&format!("{error} ({more} errors of {} were not logged)", self.path))
            }
        }
    }

    fn print(&mut self, scope: &Scope<'_>, line: &str) {
        if scope.now_ms() >= self.printing_since_ms + QUIET_MS {
            (self.printing_since_ms, self.printed_lines) = (scope.now_ms(), 0);
        }
        if self.printed_lines < PRINTED_LINES {
            self.printed_lines += 1;
            scope.log(line);
        }
    }
}

fn encode(effects: &[Effect]) -> String {
    serde_json::to_string(effects).expect("effects are JSON")
}

fn failure(error: mlua::Error) -> Stop {
    Stop::Failed(error.to_string())
}
