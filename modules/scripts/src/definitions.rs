//! The type definitions that `throng init` writes for the Luau language server.

use std::collections::BTreeMap;

use crate::api::{FUNCTIONS, Function, METHODS};
use crate::triggers::Trigger;

const TYPES: &str = r#"-- What Throng gives scripts, for the Luau language server. The server does not run this file.

-- An entity as it was last shown. `health` runs from 0 to 1.
export type Other = {
	id: number, kind: string, level: number, health: number,
	x: number, y: number, z: number, distance: number,
}

export type Goods = { gold: number?, items: { [string]: number }?, currencies: { [string]: number }? }

export type Terms = {
	-- The event "dealt" comes under this name.
	name: string?,
	-- A character makes a deal with this key only once.
	once: string?,
	take: Goods?,
	give: Goods?,
	experience: number?,
	-- Counts towards the character's objectives of type "task", by the ids of their texts.
	tasks: { [string]: number }?,
	-- A variable that must be nil, and that gets the character's name.
	claim: string?,
	-- Variables that change in the same transaction.
	set: { [string]: any }?,
	add: { [string]: number }?,
}

-- Either `every_s`, or `at` in UTC with any of the days "mon" to "sun".
export type Times = { every_s: number?, at: string?, days: { string }?, late_s: number? }
"#;

pub(crate) fn text() -> String {
    let methods = METHODS.iter().map(|it| {
        let rest = &it.signature[1..];
        entry(it, &format!("(self: Me{}{rest}", if rest.starts_with(')') { "" } else { ", " }))
    });
    let functions = FUNCTIONS.iter().map(|it| entry(it, it.signature));
    let (methods, functions) = (String::from_iter(methods), String::from_iter(functions));
    let names = Vec::from_iter(Trigger::all().map(|it| format!("{:?}", it.name()))).join("\n\t| ");
    let fields = event_fields();
    format!(
        "{TYPES}
-- The entity that a handler runs for.
export type Me = {{
{methods}}}

export type EventName = {names}

-- Each field is there in the events that are named above it.
export type Event = {{
{fields}}}

export type Handler = (me: Me, event: Event) -> ...any

declare throng: {{
	-- Handles an event, or only those with that id. Call it at the top level of a script.
	on: (event: EventName, id: string | Handler, handler: Handler?) -> (),
	-- Handles a calendar event, once for the whole realm. Call it at the top level of a script.
	calendar: (name: string, times: Times, handler: (time: number) -> ()) -> (),
{functions}}}
"
    )
}

fn entry<F>(Function { name, docs, .. }: &Function<F>, signature: &str) -> String {
    String::from_iter(docs.iter().map(|line| format!("\t--{line}\n")))
        + &format!("\t{name}: {signature},\n")
}

/// There is one type for all events, since Luau infers no parameter of a function that is passed to an overload.
fn event_fields() -> String {
    let mut fields = BTreeMap::<_, (&str, Vec<_>)>::new();
    for trigger in Trigger::all() {
        for (name, kind) in trigger.fields().split(", ").filter_map(|it| it.split_once(": ")) {
            let (widest, events) = fields.entry(name).or_default();
            *widest = kind.max(widest);
            events.push(trigger.name());
        }
    }
    let line = |(name, (kind, events)): (_, (_, Vec<_>))| {
        format!("\t-- {}\n\t{name}: {kind},\n", events.join(", "))
    };
    fields.into_iter().map(line).collect()
}
