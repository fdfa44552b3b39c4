//! The methods of `me`.

use mlua::Value;
use throng_core::module::codec::play::{CueKind, Custom, Status};
use throng_core::module::codec::{metres, units};
use throng_core::module::{Presence, distance_m};

use super::*;
use crate::deals::{Proposal, Terms};
use crate::limits::{MAX_NEAR, MAX_NEAR_M};
use crate::triggers::id;
use crate::values;

/// A summoned creature appears this far off.
const SUMMONING_M: f32 = 2.0;

pub(crate) const METHODS: &[Function<OfEntity>] = functions! { |run, me|
    /// Its entity's id.
    id "() -> number" () { me.id().0 }

    /// The id of the creature or the object that it is, or "player".
    kind "() -> string" () { me.id_of(me.kind()) }

    /// The id of its character, if it has one.
    character "() -> number?" () { me.character() }

    /// Its level.
    level "() -> number" () { me.status().level }

    /// Its health, and the most that it can have.
    health "() -> (number, number)" () { (me.vitals().health, me.max_vitals().health) }

    /// Its mana, and the most that it can have.
    mana "() -> (number, number)" () { (me.vitals().mana, me.max_vitals().mana) }

    /// Whether it is in a fight.
    is_fighting "() -> boolean" () { me.status().is(Status::FIGHTING) }

    /// Where it is, in metres east, south and up.
    position "() -> (number, number, number)" () { <(f32, f32, f32)>::from(me.position().map(metres)) }

    /// The ids of its map and its zone.
    whereabouts "() -> (string?, string?)" () {
        let rules = &me.content().rules;
        (id(&rules.maps, me.map()), id(&rules.zones, me.zone_at(me.position())))
    }

    /// What it attacks or casts at.
    target "() -> Other?" () {
        me.find(me.presence().target).map(|it| other(run.lua, me, &it)).transpose().map_err(text)?
    }

    /// An entity that is near enough to be seen.
    find "(entity: number) -> Other?" (entity: u64) {
        me.find(EntityId(entity)).map(|it| other(run.lua, me, &it)).transpose().map_err(text)?
    }

    /// The others within that distance, nearest first, or only those of one kind.
    near "(metres: number, kind: string?) -> { Other }" (radius_m: f32, kind: Option<String>) {
        if !(0.0..=MAX_NEAR_M).contains(&radius_m) {
            return Err(format!("it can look 0 to {MAX_NEAR_M} metres"));
        }
        let rules = &me.content().rules;
        if let Some(kind) = kind.as_ref().filter(|&it| it != "player") {
            known(&rules.objects, "", kind).or_else(|_| known(&rules.creatures, "creature or object", kind))?;
        }
        let (here, mut found) = (me.position(), Vec::new());
        me.near(here, radius_m, |it| {
            let is_wanted = kind.as_ref().is_none_or(|kind| kind == me.id_of(it.kind));
            if is_wanted && it.id != me.id() && !it.status.is(Status::EXTRA) {
                found.push(it);
            }
        });
        found.sort_by_key(|it| (distance_m(here, it.position).to_bits(), it.id));
        let others = found.iter().take(MAX_NEAR).map(|it| other(run.lua, me, it));
        others.collect::<mlua::Result<Vec<_>>>().map_err(text)?
    }

    /// What has been `set` under a key.
    get "(key: string) -> any" (key: String) {
        values::to_lua(run.lua, &run.module.memory.state.get(me, &key)).map_err(text)?
    }

    /// Keeps a value on it for as long as it is in the world, across shards and reloads.
    set "(key: string, value: any) -> ()" (key: String, value: Value) {
        run.module.memory.state.set(me, values::name(&key)?, values::to_json(&value)?)?
    }

    /// What has been `save`d under a key.
    saved "(key: string) -> any" (key: String) {
        values::to_lua(run.lua, &run.module.memory.saved.get(me, &key)).map_err(text)?
    }

    /// Keeps a value with its character. A crash can lose the last five seconds, so guard a reward with `once`.
    save "(key: string, value: any) -> ()" (key: String, value: Value) {
        run.module.memory.saved.set(me, values::name(&key)?, values::to_json(&value)?)?
    }

    /// Gives it the event "timer" with that name, in place of any such that it waits for.
    after "(seconds: number, name: string) -> ()" (seconds: f64, name: String) {
        run.module.memory.set_timer(me, Key::of(values::name(&name)?), Some(milliseconds(seconds)?))?
    }

    /// Takes a timer back.
    cancel "(name: string) -> ()" (name: String) {
        run.module.memory.set_timer(me, Key::of(values::name(&name)?), None)?
    }

    /// Says a line to the players nearby.
    say "(text: string) -> (boolean, string?)" (line: String) {
        run.post()?;
        verdict(me.say(values::line(&line)?))?
    }

    /// Shows a player a line that nobody else sees.
    notify "(text: string) -> (boolean, string?)" (line: String) { verdict(me.notify(values::line(&line)?))? }

    /// Sends a player's client a custom message.
    send "(name: string, value: any) -> (boolean, string?)" (name: String, value: Value) {
        verdict(me.tell(&Custom::new(values::name(&name)?, &values::to_json(&value)?.to_string())))?
    }

    /// Plays an emote.
    emote "(emote: string) -> ()" (emote: String) {
        let emote = known(&me.content().rules.emotes, "emote", &emote)?;
        me.show(CueKind::EMOTE, emote)
    }

    /// Begins a cast by the ordinary rules, at another or at itself.
    cast "(spell: string, target: number?) -> (boolean, string?)" (spell: String, target: Option<u64>) {
        let spell = known(&me.content().rules.spells, "spell", &spell)?;
        verdict(me.cast(spell, target.map(EntityId)))?
    }

    /// Gives it a spell's effects at once, from nobody.
    undergo "(spell: string) -> ()" (spell: String) {
        let spell = known(&me.content().rules.spells, "spell", &spell)?;
        me.undergo(spell)
    }

    /// Takes health from it. No armour or resistance counts.
    hurt "(amount: number) -> ()" (amount: u32) { me.hurt(amount) }

    /// Gives it health.
    heal "(amount: number) -> ()" (amount: u32) { me.heal(amount) }

    /// Adds threat, so that a creature attacks that entity.
    provoke "(entity: number, threat: number) -> ()" (entity: u64, threat: f64) {
        me.provoke(entity_id(entity)?, threat)
    }

    /// Takes a player or a creature to a place.
    travel "(place: string) -> (boolean, string?)" (place: String) {
        let to = me.place(known(&me.content().rules.places, "place", &place)?);
        verdict(me.travel(to.ok_or("that place is on no map")?))?
    }

    /// Has a creature appear beside it, for 300 seconds unless told otherwise. Gives its id, unless there
    /// are too many.
    summon "(creature: string, seconds: number?) -> number?" (creature: String, seconds: Option<f64>) {
        let creature = known(&me.content().rules.creatures, "creature", &creature)?;
        let (south, east) = (me.random().f32() * std::f32::consts::TAU).sin_cos();
        let ([x, y, z], by) = (me.position(), |share: f32| units(share * SUMMONING_M));
        let newcomer = Newcomer::at(creature, [x + by(east), y + by(south), z + by(1.0)]);
        let newcomer = newcomer.lasting(milliseconds(seconds.unwrap_or(LIFETIME_S))?);
        run.summoned.spawn(me, newcomer).ok().map(|it| it.0)
    }

    /// Removes it, unless it is a player. One of a map's spawns comes back.
    despawn "() -> ()" () { me.despawn() }

    /// Asks the ledger for all of a deal or none. The event "dealt" brings the outcome of one with a name.
    deal "(terms: Terms) -> (boolean, string?)" (value: Value) {
        let terms: Terms = values::read(&value)?;
        terms.check(me.content(), run.variables)?;
        let (name, mut once) = (terms.name.map_or(Key::NONE, |it| Key::of(&it)), terms.once);
        if let Some(Cause { transaction, deals }) = run.cause.as_mut().filter(|_| once.is_none()) {
            if deals.contains(&[run.path, name]) {
                return Err("a script's deals for one completion need different names".into());
            }
            deals.push([run.path, name]);
            once = Some(format!("completed/{transaction}/{:x}/{:x}", run.path.0, name.0));
        }
        run.post()?;
        let json = values::to_json(&value)?.to_string();
        verdict(me.report_once(&once.unwrap_or_default(), &Proposal::new(name, &json)))?
    }
};

fn other(lua: &Lua, me: &Me<'_>, it: &Presence) -> mlua::Result<mlua::Table> {
    let (table, [x, y, z]) = (lua.create_table_with_capacity(0, 8)?, it.position.map(metres));
    let (health, distance) =
        (f32::from(it.status.health) / 255.0, distance_m(me.position(), it.position));
    for (key, value) in [("x", x), ("y", y), ("z", z), ("distance", distance), ("health", health)] {
        table.raw_set(key, value)?;
    }
    table.raw_set("id", it.id.0)?;
    table.raw_set("kind", me.id_of(it.kind))?;
    table.raw_set("level", it.status.level)?;
    Ok(table)
}
