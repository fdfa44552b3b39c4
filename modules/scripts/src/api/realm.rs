//! The functions of `throng`.

use mlua::Value;

use super::*;
use crate::limits::MAX_EFFECTS;
use crate::values;

pub(crate) const FUNCTIONS: &[Function<OfRealm>] = functions! { |run, scope|
    /// The time of this tick, in seconds since 1970.
    now "() -> number" () { scope.now_ms() as f64 / 1000.0 }

    /// A variable of the realm, as last committed.
    get "(name: string) -> any" (name: String) {
        let value = run.variables.values.get(values::name(&name)?);
        value.map(|it| values::to_lua(run.lua, it)).transpose().map_err(text)?
    }

    /// Replaces one for good, or removes it with nil. All shards see that after the commit.
    set "(name: string, value: any) -> ()" (name: String, value: Value) {
        run.variables.check(&name)?;
        run.push(Effect::Set(name, values::to_json(&value)?))?
    }

    /// Adds to one, so that shards which count at once lose nothing.
    add "(name: string, amount: number) -> ()" (name: String, amount: f64) {
        run.variables.check_sum(&name)?;
        values::number(amount)?;
        run.push(Effect::Add(name, amount))?
    }

    /// Tells everyone who is online.
    announce "(text: string) -> ()" (line: String) {
        run.push(Effect::Announce(values::line(&line)?.into()))?
    }

    /// Has a creature appear at a place, for 300 seconds unless told otherwise.
    spawn "(creature: string, place: string, seconds: number?) -> ()" (creature: String, place: String, seconds: Option<f64>) {
        let rules = &scope.content().rules;
        let creature = known(&rules.creatures, "creature", &creature)?.0;
        let place = known(&rules.places, "place", &place)?.0;
        let lifetime_ms = milliseconds(seconds.unwrap_or(LIFETIME_S))?;
        run.push(Effect::Spawn { creature, place, lifetime_ms })?
    }

    /// Gives any entity a named event, which scripts and modules can handle.
    signal "(entity: number, name: string, number: number?, text: string?) -> (boolean, string?)" (entity: u64, name: String, number: Option<i64>, line: Option<String>) {
        run.post()?;
        let (number, line) = (number.unwrap_or(0), line.unwrap_or_default());
        verdict(scope.signal(entity_id(entity)?, values::name(&name)?, number, &line))?
    }
};

impl Run<'_> {
    fn push(&mut self, effect: Effect) -> Answer<()> {
        if self.effects.len() == MAX_EFFECTS {
            return Err(format!("a handler can set, add, announce and spawn {MAX_EFFECTS} times"));
        }
        self.post().map(|()| self.effects.push(effect))
    }
}
