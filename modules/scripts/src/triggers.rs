//! The events that scripts can handle, and the tables that they get of them.

use mlua::{Lua, Table};
use serde_json::Value as Json;
use throng_core::module::codec::deal::*;
use throng_core::module::codec::{EntityId, Envelope, Key, Message, Refusal};
use throng_core::module::content::{self, schema::Rules};
use throng_core::module::{Blow, Event, Hook, Me};

use crate::sandbox::Answer;
use crate::values;

macro_rules! requests {
    ($($name:literal $message:ident $($field:ident)?,)*) => {
        /// The requests that have a name. Any other has only its tag.
        pub(crate) const REQUESTS: &[(&str, u32)] = &[$(($name, $message::TAG)),*];

        /// The quest, item, spell or recipe that a request names.
        fn subject_of(request: Envelope<'_>) -> Option<Key> {
            $($(if request.tag == $message::TAG {
                return request.decode().ok().map(|it: $message| it.$field);
            })?)*
            None
        }
    };
}

requests! {
    "accept_quest" AcceptQuest quest,
    "complete_quest" CompleteQuest quest,
    "abandon_quest" AbandonQuest quest,
    "buy" Buy template,
    "train" Train spell,
    "craft" Craft recipe,
    "talk" Talk,
    "say" Say,
    "sell" Sell,
    "browse" Browse,
    "repair" Repair,
    "equip" Equip,
    "consume" Consume,
    "give" Give,
    "open_loot" OpenLoot,
    "propose_trade" ProposeTrade,
    "send_mail" SendMail,
    "list_auction" ListAuction,
    "invite_to_party" InviteToParty,
    "found_guild" FoundGuild,
}

const BLOW: &str = "source: number?, player: number?, cause: string?, amount: number";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trigger {
    Hook(Hook),
    Timer,
    Message,
    Dealt,
}

/// What the id of a handler names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    None,
    /// The creature or the object that the event happens to, or `player`.
    Me,
    Of(&'static [&'static str]),
    Request,
    /// Something that only scripts name. Such a handler needs an id.
    Name,
}

/// Something that has happened to an entity.
#[derive(Clone, Copy)]
pub(crate) enum Occurrence<'a> {
    Event(&'a Event<'a>),
    Timer,
    Message(&'a Json),
    Dealt(Option<Refusal>),
}

impl Subject {
    pub fn tables(self) -> &'static [&'static str] {
        if let Self::Of(tables) = self { tables } else { &["creatures", "objects"] }
    }
}

impl Trigger {
    pub fn all() -> impl Iterator<Item = Self> {
        Hook::ALL.iter().copied().map(Self::Hook).chain([Self::Timer, Self::Message, Self::Dealt])
    }

    pub fn named(name: &str) -> Answer<Self> {
        let names = || Vec::from_iter(Self::all().map(Self::name)).join(", ");
        let found = Self::all().find(|it| it.name() == name);
        found.ok_or_else(|| format!("{name:?} is no event; choose from {}", names()))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Hook(hook) => hook.name(),
            Self::Timer => "timer",
            Self::Message => "message",
            Self::Dealt => "dealt",
        }
    }

    pub fn subject(self) -> Subject {
        self.describe().0
    }

    /// The fields of its table, as a Luau type.
    pub fn fields(self) -> &'static str {
        self.describe().1
    }

    pub fn can_be_vetoed(self) -> bool {
        use Hook::*;
        matches!(self, Self::Hook(Cast | Damage | Healing | Use | Request) | Self::Message)
    }

    fn describe(self) -> (Subject, &'static str) {
        let hook = match self {
            Self::Hook(hook) => hook,
            Self::Timer => return (Subject::Name, ""),
            Self::Message => return (Subject::Name, "value: any"),
            Self::Dealt => return (Subject::Name, "refusal: string?"),
        };
        match hook {
            Hook::Joined | Hook::Leaving => (Subject::None, ""),
            Hook::EnteredZone => (Subject::Of(&["zones"]), "zone: string?"),
            Hook::Engaged => (Subject::Me, "enemy: number"),
            Hook::Cast | Hook::Released => {
                (Subject::Of(&["spells"]), "spell: string, target: number?")
            }
            Hook::Affected => (Subject::Of(&["spells"]), "spell: string, source: number?"),
            Hook::Damage | Hook::Healing | Hook::Wounded => (Subject::Me, BLOW),
            Hook::Died => (Subject::Me, "killer: number?"),
            Hook::Slew => (
                Subject::Of(&["creatures"]),
                "creature: string, entity: number, has_tagged: boolean",
            ),
            Hook::Use => (Subject::Of(&["objects"]), "object: string"),
            Hook::Used => (Subject::Of(&["objects"]), "object: string, entity: number?"),
            Hook::Request => {
                (Subject::Request, "tag: number, name: string?, subject: string?, with: number?")
            }
            Hook::Talked => (Subject::Of(&["lines"]), "speaker: number, line: string?"),
            Hook::Completed => (Subject::Of(&["quests", "quest_templates"]), "quest: string?"),
            Hook::Command => (Subject::Name, "text: string"),
            Hook::Signal => (Subject::Name, "number: number, text: string"),
            _ => (Subject::Me, ""),
        }
    }
}

pub(crate) fn check_request(name: &str) -> Answer<()> {
    let names = Vec::from_iter(REQUESTS.iter().map(|it| it.0));
    if names.contains(&name) {
        Ok(())
    } else {
        Err(format!("{name:?} is no request; choose from {}", names.join(", ")))
    }
}

/// The id under which a handler gets an event that has a hook.
pub(crate) fn key_of(event: &Event<'_>, me: &Me<'_>) -> Key {
    match *event {
        Event::EnteredZone { zone: key, .. }
        | Event::Cast { spell: key, .. }
        | Event::Released { spell: key, .. }
        | Event::Affected { spell: key, .. }
        | Event::Slew { creature: key, .. }
        | Event::Use { object: key, .. }
        | Event::Used { object: key, .. }
        | Event::Talked { line: key, .. }
        | Event::Completed { quest: key, .. } => key,
        Event::Request { request, .. } => name_of(request).map_or(Key::NONE, Key::of),
        Event::Command { name, .. } => Key::of(name),
        Event::Signal { signal, .. } => Key::of(signal.name),
        _ if me.is_player() => const { Key::of("player") },
        _ => Key(me.kind().0),
    }
}

impl Occurrence<'_> {
    pub fn table(self, lua: &Lua, rules: &Rules) -> mlua::Result<Table> {
        let table = lua.create_table()?;
        match self {
            Self::Event(event) => fill(&table, event, rules)?,
            Self::Message(json) => table.raw_set("value", values::to_lua(lua, json)?)?,
            Self::Dealt(refusal) => table.raw_set("refusal", refusal.map(Refusal::name))?,
            Self::Timer => {}
        }
        Ok(table)
    }
}

fn fill(table: &Table, event: &Event<'_>, rules: &Rules) -> mlua::Result<()> {
    macro_rules! set {
        ($($field:ident = $value:expr),*) => {{ $(table.raw_set(stringify!($field), $value)?;)* }};
    }
    let number = |it: Option<EntityId>| it.map(|it| it.0);
    let Rules { spells, objects, quests, .. } = rules;
    match *event {
        Event::EnteredZone { zone, .. } => set!(zone = id(&rules.zones, zone)),
        Event::Engaged { enemy, .. } => set!(enemy = enemy.0),
        Event::Cast { spell, target, .. } | Event::Released { spell, target, .. } => {
            set!(spell = id(spells, spell), target = number(target))
        }
        Event::Affected { spell, source, .. } => {
            set!(spell = id(spells, spell), source = number(source))
        }
        Event::Damage { blow, .. } | Event::Healing { blow, .. } | Event::Wounded { blow, .. } => {
            let Blow { source, player, cause, amount, .. } = blow;
            let cause = id(spells, cause).or(id(&rules.conditions, cause));
            set!(source = number(source), player = number(player), cause = cause, amount = amount)
        }
        Event::Died { killer, .. } => set!(killer = number(killer)),
        Event::Slew { creature, entity, has_tagged, .. } => {
            set!(
                creature = id(&rules.creatures, creature),
                entity = entity.0,
                has_tagged = has_tagged
            )
        }
        Event::Use { object, .. } => set!(object = id(objects, object)),
        Event::Used { object, entity, .. } => {
            set!(object = id(objects, object), entity = number(entity))
        }
        Event::Request { request, with, .. } => {
            let subject = subject_of(request).and_then(|it| {
                id(quests, it)
                    .or(id(&rules.items, it))
                    .or(id(spells, it))
                    .or(id(&rules.recipes, it))
            });
            set!(tag = request.tag, name = name_of(request), subject = subject, with = number(with))
        }
        Event::Talked { speaker, line, .. } => {
            set!(speaker = speaker.0, line = id(&rules.lines, line))
        }
        Event::Completed { quest, .. } => {
            set!(quest = id(quests, quest).or(id(&rules.quest_templates, quest)))
        }
        Event::Command { text, .. } => set!(text = text),
        Event::Signal { signal, .. } => set!(number = signal.number, text = signal.text),
        _ => {}
    }
    Ok(())
}

pub(crate) fn id<T>(table: &content::Table<T>, key: Key) -> Option<&str> {
    table.entry(key).map(|it| it.id.as_str())
}

fn name_of(request: Envelope<'_>) -> Option<&'static str> {
    REQUESTS.iter().find(|it| it.1 == request.tag).map(|it| it.0)
}
