//! The realm's variables. The realm changes them, and each shard reads a copy.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use throng_core::module::codec::{Envelope, Key, List, Message, Refusal, wire_structs};
use throng_core::module::{Deal, Outcome, Stop, tables};

use crate::limits::{MAX_DEPTH, MAX_VALUE_BYTES, MAX_VARIABLES};
use crate::sandbox::Answer;
use crate::values;

/// Begins the variable that has the last time of a calendar event. No script's can begin so.
pub(crate) const CALENDAR: &str = "calendar/";

tables! {
    struct Variable in "scripts_variables" key 1, index REALM realm {
        name: String,
        /// Always zero, so that one look-up finds all rows.
        realm: u64,
        json: String,
    }
}

wire_structs! {
    /// From a shard that has started.
    pub(crate) struct AskForAll = 1 {}

    /// From a shard: what one run of a handler has done.
    pub(crate) struct Commit<'a> = 2 {
        /// The calendar event that it has run for, if any, and the time of that.
        occasion: &'a str,
        time: u64,
        /// A list of [`Effect`]s, as JSON.
        effects: &'a str,
    }

    pub(crate) struct Pair<'a> {
        name: &'a str,
        json: &'a str,
    }

    /// To shards.
    pub(crate) struct Values<'a> = 3 {
        is_all: bool,
        pairs: List<'a, Pair<'a>>,
    }

    /// To the first shard.
    pub(crate) struct Spawn = 4 {
        creature: Key,
        place: Key,
        lifetime_ms: u64,
    }
}

#[derive(Deserialize, Serialize)]
pub(crate) enum Effect {
    Set(String, Json),
    Add(String, f64),
    Announce(String),
    Spawn { creature: u32, place: u32, lifetime_ms: u64 },
}

/// A shard's copy.
#[derive(Default)]
pub(crate) struct Replica {
    pub values: BTreeMap<String, Json>,
    pub is_whole: bool,
}

impl Replica {
    pub fn take(&mut self, Values { is_all, pairs, .. }: Values<'_>) {
        if is_all {
            *self = Self { values: BTreeMap::new(), is_whole: true };
        }
        for Pair { name, json, .. } in pairs.iter() {
            match serde_json::from_str(json).unwrap_or_default() {
                Json::Null => self.values.remove(name),
                value => self.values.insert(name.into(), value),
            };
        }
    }

    /// Whether it may add to that one.
    pub fn check_sum(&self, name: &str) -> Answer<()> {
        if self.values.get(name).is_some_and(|it| !it.is_number()) {
            return Err(format!("the variable {name:?} is no number"));
        }
        self.check(name)
    }

    /// Whether a script may change that variable.
    pub fn check(&self, name: &str) -> Answer<()> {
        if self.values.len() >= MAX_VARIABLES && !self.values.contains_key(values::name(name)?) {
            return Err(format!("a realm can have {MAX_VARIABLES} variables; set some to nil"));
        }
        values::name(name).map(drop)
    }
}

pub(crate) fn decide(deal: &mut Deal<'_>, shard: u8, call: Envelope<'_>) -> Outcome {
    if call.tag == AskForAll::TAG {
        let rows: Vec<Variable> = deal.rows_by(Variable::REALM, 0u64)?;
        let pairs = Vec::from_iter(rows.iter().map(|it| Pair::new(&it.name, &it.json)));
        deal.publish(Some(shard), &Values::new(true, pairs[..].into()));
        return Ok(());
    }
    let Commit { occasion, time, effects, .. } = call.decode()?;
    if !occasion.is_empty() {
        let name = format!("{CALENDAR}{occasion}");
        if let Some(last) = get(deal, &name)?.as_u64().filter(|&last| last >= time) {
            return set(deal, &name, &last.into());
        }
        set(deal, &name, &time.into())?;
    }
    let effects: Vec<_> = serde_json::from_str(effects).map_err(|_| Refusal::MALFORMED)?;
    effects.into_iter().try_for_each(|effect| match effect {
        Effect::Set(name, value) => set(deal, &name, &value),
        Effect::Add(name, amount) => add(deal, &name, amount),
        Effect::Announce(text) => deal.announce(&text),
        Effect::Spawn { creature, place, lifetime_ms } => {
            deal.publish(Some(0), &Spawn::new(Key(creature), Key(place), lifetime_ms));
            Ok(())
        }
    })
}

pub(crate) fn obey(deal: &mut Deal<'_>, command: &str, arguments: &[String]) -> Outcome {
    match (command, arguments) {
        ("list", []) => {
            let mut rows: Vec<Variable> = deal.rows_by(Variable::REALM, 0u64)?;
            rows.sort_by(|one, other| one.name.cmp(&other.name));
            deal.answer(
                Vec::from_iter(rows.iter().map(|it| format!("{} {}", it.name, it.json))).join("\n"),
            );
            Ok(())
        }
        ("set", [name, json]) => {
            let cure = format!(
                "write JSON of up to {MAX_VALUE_BYTES} bytes and {MAX_DEPTH} levels, such as 3 or '\"a\"'"
            );
            let value =
                values::parse(json).ok_or(Stop::Invalid(format!("that is no value; {cure}")))?;
            if !name.starts_with(CALENDAR) || get(deal, name)?.is_null() {
                values::name(name).map_err(|problem| Stop::Invalid(problem + ", or see `list`"))?;
            }
            set(deal, name, &value)
        }
        _ => Err(Stop::Invalid("write `list` or `set NAME JSON`".into())),
    }
}

pub(crate) fn get(deal: &mut Deal<'_>, name: &str) -> Outcome<Json> {
    let row = deal.row::<Variable>(name.to_owned())?;
    Ok(row.and_then(|it| serde_json::from_str(&it.json).ok()).unwrap_or_default())
}

pub(crate) fn set(deal: &mut Deal<'_>, name: &str, value: &Json) -> Outcome {
    let row = Variable { name: name.into(), realm: 0, json: value.to_string() };
    deal.publish(None, &Values::new(false, [Pair::new(name, &row.json)][..].into()));
    if value.is_null() { deal.remove(row) } else { deal.put(row) }
}

/// It changes nothing if the variable has become something else meanwhile, or if no number can hold the sum.
pub(crate) fn add(deal: &mut Deal<'_>, name: &str, amount: f64) -> Outcome {
    let before = get(deal, name)?;
    let sum = if before.is_null() { Some(amount) } else { before.as_f64().map(|it| it + amount) };
    sum.and_then(|it| values::number(it).ok()).map_or(Ok(()), |sum| set(deal, name, &sum))
}
