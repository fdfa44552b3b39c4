//! Parties and guilds.

use super::Draft;
use crate::world::problem::Report;
use crate::world::schema::Permission;

const LIMITS: [&str; 2] = ["gold_per_day", "stacks_per_day"];

pub(super) fn check(draft: &Draft, report: &mut Report) {
    let (key, parties) = (draft.table("parties"), &draft.rules.parties);
    if parties.raid_size < parties.size && key.trusts(&["size", "raid_size"]) {
        let cure = format!("write {} or more", parties.size);
        key.get("raid_size").blame(report, "is less than a party's size", cure);
    }

    let (key, ranks) = (draft.table("guilds").get("ranks"), &draft.rules.guilds.ranks);
    if !key.is_sound() {
        return;
    }
    if ranks.len() == 1 {
        key.blame(report, "has only the master's rank", "add one for the other members");
    }
    for (index, rank) in ranks.iter().enumerate() {
        let key = key.item(index);
        let is_named = !rank.name.trim().is_empty() && !rank.name.contains(char::is_control);
        if !is_named && key.has("name") && key.trusts(&["name"]) {
            key.get("name").blame(report, "cannot name a rank", "write one line of text");
        }
        if index == 0 {
            let names = ["permissions", LIMITS[0], LIMITS[1]];
            key.forbid(report, &names, "for the master, who may do everything", "remove it");
        } else if !rank.permissions.contains(&Permission::Withdraw) && key.trusts(&["permissions"])
        {
            key.forbid(report, &LIMITS, "without withdraw", "permit that, or remove this");
        }
    }
}
