//! What outlasts a run of the world itself: who is dead, and what is open or spent.

use throng_core::realm::{Mark, OrderKind};

use crate::desk::{Decided, Desk};
use crate::rows;

/// A map's name, and which copy of it.
pub(crate) type Instance = (String, u64);

pub(crate) fn remember(
    desk: &mut Desk,
    instance: &Instance,
    Mark { placement, until_ms, .. }: Mark,
) -> Decided<()> {
    // Only a row that has been read can be replaced.
    let id = format!("{}/{placement}", name(instance));
    desk.get::<rows::Mark>(id.clone())?;
    desk.put(rows::Mark {
        id,
        instance: name(instance),
        placement,
        until_ms,
        erase_at: until_ms.div_ceil(1000),
    });
    Ok(())
}

pub(crate) fn recall(desk: &mut Desk, shard: u8, instance: &Instance) -> Decided<()> {
    let rows: Vec<rows::Mark> = desk.all(rows::Mark::INSTANCE, name(instance))?;
    let marks = rows.into_iter().map(|row| Mark::new(row.placement, row.until_ms)).collect();
    desk.order(shard.into(), OrderKind::Marks { map: instance.0.clone(), copy: instance.1, marks });
    Ok(())
}

/// Says whether there may be more to do.
pub(crate) fn expire(desk: &mut Desk) -> Decided<bool> {
    desk.sweep::<rows::Mark>(rows::Mark::ERASE_AT)
}

pub(crate) fn name((map, copy): &Instance) -> String {
    format!("{map}/{copy}")
}
