//! The numbers that operators have set. The realm keeps them, and tells all shards.

use throng_core::module::codec::{Key, List, wire_structs};
use throng_core::module::{Deal, Outcome, Stop, tables};

use crate::{MAX_COUNT, templates};

tables! {
    struct Quota in "population_quotas" key 2 {
        /// Always zero, so that one look-up finds all rows.
        realm: u64,
        zone: String,
        count: u32,
    }
}

wire_structs! {
    /// From a shard that has started.
    pub(crate) struct AskForQuotas = 1 {}

    pub(crate) struct Headcount {
        zone: Key,
        count: u32,
    }

    /// All of them.
    pub(crate) struct Quotas<'a> = 2 {
        quotas: List<'a, Headcount>,
    }
}

pub(crate) fn publish(deal: &mut Deal<'_>, shard: Option<u8>) -> Outcome {
    let quotas = stored(deal)?.into_iter().map(|it| Headcount::new(Key::of(&it.zone), it.count));
    deal.publish(shard, &Quotas::new(Vec::from_iter(quotas)[..].into()));
    Ok(())
}

pub(crate) fn obey(deal: &mut Deal<'_>, command: &str, arguments: &[String]) -> Outcome {
    let invalid = |problem: String| Err(Stop::Invalid(problem));
    let zones = Vec::from_iter(
        templates::all(deal.content()).iter().map(|it| (it.id.clone(), it.value.count)),
    );
    match (command, arguments) {
        ("set", [zone, _]) if zones.iter().all(|(id, _)| id != zone) => {
            let ids = Vec::from_iter(zones.iter().map(|(id, _)| id));
            return invalid(format!(
                "the world has no [population.{}]; choose from {ids:?}",
                zone.escape_debug()
            ));
        }
        ("set", [zone, count]) => match count.parse() {
            Ok(count @ 0..=MAX_COUNT) => deal.put(Quota { realm: 0, zone: zone.clone(), count })?,
            _ => return invalid(format!("the count cannot be {count:?}; use 0 to {MAX_COUNT}")),
        },
        ("reset", [zone]) => match stored(deal)?.into_iter().find(|it| it.zone == *zone) {
            Some(quota) => deal.remove(quota)?,
            None => return invalid(format!("no number has been set for {zone:?}; see `list`")),
        },
        ("list", []) => {}
        _ => return invalid("write `list`, `set ZONE COUNT` or `reset ZONE`".into()),
    }
    let quotas = stored(deal)?;
    let line = |(id, count): &(String, u32)| match quotas.iter().find(|it| it.zone == *id) {
        Some(quota) => format!("{id} {} (the world's files say {count})", quota.count),
        None => format!("{id} {count}"),
    };
    deal.answer(Vec::from_iter(zones.iter().map(line)).join("\n"));
    publish(deal, None)
}

fn stored(deal: &mut Deal<'_>) -> Outcome<Vec<Quota>> {
    deal.rows(0u64)
}
