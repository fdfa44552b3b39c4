//! Runs the [calendar](crate::calendar).

use mlua::Value;
use throng_core::module::{Outcome, Scope};

use super::{Engine, RETRY_MS, Stage, encode};
use crate::Scripts;
use crate::calendar::Occasion;
use crate::variables::{CALENDAR, Commit};

/// An event whose handler has failed is tried again after this.
const REPAIR_MS: u64 = 60_000;

impl Engine {
    pub(super) fn keep_date(
        &mut self,
        module: &Scripts,
        scope: &mut Scope<'_>,
        it: &mut Occasion,
    ) -> Outcome {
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
            let ran = if last.is_none_or(|last| !it.times.is_owed(time, last, now_s)) {
                Some((Value::Nil, Vec::new()))
            } else {
                self.run(module, &mut Stage::Calendar(scope), (it.script, &it.handler), time, None)
            };
            it.pending = ran.map(|(_, effects)| (time, encode(&effects)));
        }
        it.next_try_ms = now_ms + if it.pending.is_some() { RETRY_MS } else { REPAIR_MS };
        it.pending
            .iter()
            .try_for_each(|(time, effects)| scope.call(&Commit::new(&it.name, *time, effects)))
    }
}
