//! Turns the objects that mark warps and spawns into them. Property names are The Mana World's.

use super::document::{Files, Value};
use super::layers::Layers;
use super::object::{Fields, Objects};
use super::tileset::Tilesets;
use crate::error::MapError;
use crate::limits::MAX_SPAWN_COUNT;
use crate::marker::{Area, Spawn, Warp};

pub(super) fn collect(
    layers: &Layers,
    tilesets: &Tilesets,
    files: &mut Files,
) -> Result<(Vec<Warp>, Vec<Spawn>), MapError> {
    let mut objects = Objects::new(tilesets, files);
    let (mut warps, mut spawns) = (Vec::new(), Vec::new());
    let mut creatures = 0;
    for &(element, offset) in &layers.objects {
        let object = objects.resolve(element)?;
        let is = |class| object.fields.class().is_some_and(|value| value.is(class));
        let area = || {
            let position = [offset[0] + element.number("x")?, offset[1] + element.number("y")?];
            Ok(layers.grid.area(object.bounds(position)?))
        };
        if is("warp") {
            warps.push(warp(&object.fields, area()?)?);
        } else if is("spawn") {
            let area = if object.is_sizeless()? { layers.grid.size.whole_area() } else { area()? };
            let spawn = spawn(&object.fields, area)?;
            creatures += spawn.count;
            if creatures > MAX_SPAWN_COUNT {
                let cause = format!("the spawns are past the limit of {MAX_SPAWN_COUNT} creatures");
                return Err(element.place.error(cause, "lower their max_beings"));
            }
            spawns.push(spawn);
        }
    }
    Ok((warps, spawns))
}

fn warp(fields: &Fields, area: Area) -> Result<Warp, MapError> {
    let text = |name| fields.get(name).map_or(Ok(""), Value::short_text).map(str::to_owned);
    let cell = |name| fields.get(name).map(Value::unsigned).transpose();
    Ok(Warp {
        name: text("name")?,
        area,
        destination_map: text("dest_map")?,
        destination_x: cell("dest_x")?,
        destination_y: cell("dest_y")?,
        destination_height: fields.get("dest_height").map(Value::height).transpose()?,
        height: fields.height.as_ref().map(Value::height).transpose()?,
        private: fields.get("private").map_or(Ok(false), Value::boolean)?,
    })
}

fn spawn(fields: &Fields, area: Area) -> Result<Spawn, MapError> {
    let creature = fields.get("name").or(fields.get("monster_id"));
    let count =
        fields.get("max_beings").map_or(Ok(1), |count| count.whole(0, MAX_SPAWN_COUNT.into()))?;
    Ok(Spawn {
        creature: creature.map_or(Ok("creature"), Value::short_text)?.to_owned(),
        area,
        count: count as u32,
        height: fields.height.as_ref().map(Value::height).transpose()?,
    })
}
