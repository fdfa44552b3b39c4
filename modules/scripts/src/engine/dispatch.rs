//! Passes what happens to entities to the handlers that want it.

use mlua::Value;
use throng_core::module::codec::Key;
use throng_core::module::codec::play::{Custom, Denial, Status};
use throng_core::module::{Event, Hook, Me, Outcome};

use super::{Engine, Stage, encode, failure};
use crate::api::Cause;
use crate::deals::{Done, Proposal};
use crate::triggers::{self, Occurrence, Trigger};
use crate::variables::Commit;
use crate::{Scripts, values};

impl Engine {
    pub(super) fn take_event(
        &mut self,
        module: &Scripts,
        me: &mut Me<'_>,
        event: &mut Event<'_>,
    ) -> Outcome {
        // Nothing real may come of an extra.
        if me.status().is(Status::EXTRA) {
            return Ok(());
        }
        let is_waiting = self.sandbox.is_some() && !self.variables.is_whole;
        let mut pass =
            |me: &mut Me<'_>, id, it: Occurrence<'_>| self.pass(module, me, id, it, &mut 0.0);
        match *event {
            // No handler runs until the variables have come, and a timer that is taken is gone.
            Event::Timer { .. } if is_waiting => me.wake_in(100),
            Event::Timer { .. } => {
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
            Occurrence::Event(&Event::Completed { transaction, .. }) => {
                Some(Cause { transaction, deals: Vec::new() })
            }
            _ => None,
        };
        for (script, handler) in handlers {
            let ran = self.run(
                module,
                &mut Stage::Entity(me),
                (script, &handler),
                (&this, &table),
                cause.as_mut(),
            );
            if matches!(trigger, Trigger::Hook(Hook::Damage | Hook::Healing)) {
                match table.raw_get::<f64>("amount").ok().filter(|it| !it.is_nan()) {
                    Some(new) => *amount = new.clamp(0.0, u32::MAX.into()),
                    None => self.scripts[script]
                        .complain(me, "has set event.amount to what is no number"),
                }
                // A script may have frozen it.
                let _ = table.raw_set("amount", *amount);
            }
            let Some((result, effects)) = ran else { continue };
            if !effects.is_empty() {
                me.call(&Commit::new("", 0, &encode(&effects)))?;
            }
            if result == Value::Boolean(false) && trigger.can_be_vetoed() {
                return Err(Denial::VETOED.into());
            }
        }
        Ok(true)
    }
}
