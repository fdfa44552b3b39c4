//! One line of an import, checked against the world.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use throng_codec::quantise::{metres, units};
use throng_content::key_of;
use throng_core::{Choices, Game};
use throng_realm::ledger::Goods;
use throng_realm::{Ban, Immigrant};

/// The stacks of one holder.
const MAX_STACKS: usize = 1000;

/// In the year 5138. What is later is meant as milliseconds.
const MAX_UNTIL_S: u64 = 100_000_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Account {
    /// The version of this format.
    format: Option<u32>,
    id: String,
    name: Option<String>,
    ban: Option<Banned>,
    #[serde(default)]
    currencies: BTreeMap<String, u64>,
    #[serde(default)]
    items: Vec<Item>,
    #[serde(default)]
    characters: Vec<Character>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Banned {
    reason: String,
    until_s: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Character {
    name: String,
    class: Option<String>,
    race: Option<String>,
    appearance: BTreeMap<String, String>,
    level: Option<u8>,
    experience: u64,
    map: Option<String>,
    at_m: Option<[f32; 2]>,
    currencies: BTreeMap<String, u64>,
    items: Vec<Item>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Item {
    template: String,
    count: Option<u32>,
    #[serde(default)]
    version: u16,
    #[serde(default, with = "hex")]
    data: Vec<u8>,
}

pub(super) fn read(line: &[u8], game: &Game) -> Result<Immigrant> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let malformed = |error: serde_json::Error| {
        anyhow!(
            "{}; write one account as a JSON object, in UTF-8",
            error.to_string().replace("line 1 ", "")
        )
    };
    serde_json::from_slice::<serde::de::IgnoredAny>(line).map_err(malformed)?;
    let account: Account = serde_path_to_error::deserialize(
        &mut serde_json::Deserializer::from_slice(line),
    )
    .map_err(|error| {
        anyhow!(
            "{}; docs/start/migrating.md lists the keys",
            error.to_string().replace("line 1 ", "")
        )
    })?;
    let until_s = account.ban.as_ref().and_then(|it| it.until_s);
    ensure!(
        until_s.is_none_or(|it| it < MAX_UNTIL_S),
        "ban.until_s is too far away; give seconds, or leave it out for ever"
    );
    ensure!(
        account.format.is_none_or(|it| it == 1),
        "this release knows only the format 1; update Throng"
    );
    let mut immigrant = Immigrant::default();
    (immigrant.external, immigrant.name) = (account.id, account.name);
    immigrant.ban = account.ban.map(|Banned { reason, until_s }| Ban { reason, until_s });
    immigrant.goods = goods(account.currencies, account.items, game)?;
    for character in account.characters {
        let name = character.name.clone();
        let made = state(&character, game).and_then(|state| {
            Ok((character.name, state, goods(character.currencies, character.items, game)?))
        });
        immigrant.characters.push(made.with_context(|| format!("the character {name:?}"))?);
    }
    Ok(immigrant)
}

fn state(character: &Character, game: &Game) -> Result<Vec<u8>> {
    let (book, level) = (game.rulebook(), character.level.unwrap_or(1));
    let most = book.rules().levels.max;
    ensure!((1..=most).contains(&level), "the level cannot be {level}; use 1 to {most}");
    let cost = f64::from(book.rules().levels.first_cost)
        * book.rules().levels.growth.powi(i32::from(level) - 1);
    ensure!(
        character.experience as f64 <= cost.ceil(),
        "level {level} costs {cost:.0} experience; give only what it has towards the next level"
    );
    let appearance =
        Vec::from_iter(character.appearance.iter().map(|(id, option)| (&id[..], &option[..])));
    let mut choices = Choices::default();
    (choices.class, choices.race) = (character.class.as_deref(), character.race.as_deref());
    (choices.appearance, choices.progress) = (&appearance, Some((level, character.experience)));
    choices.place = match (&character.map, character.at_m) {
        (None, None) => None,
        (Some(name), Some(at_m)) => {
            let map = game.map_named(name).with_context(|| {
                format!("the world has no map {name:?}; name one, or leave it out")
            })?;
            let size_m = game.level(map).outline().extent().map(metres);
            ensure!(
                (0..2).all(|axis| (0.0..size_m[axis]).contains(&at_m[axis])),
                "{at_m:?} is not on the map; keep within {size_m:?}"
            );
            Some((name, at_m.map(units)))
        }
        _ => bail!("map and at_m go together; give both, or neither"),
    };
    Ok(book.create(&choices)?)
}

/// A count is cut into as many stacks as it takes.
fn goods(currencies: BTreeMap<String, u64>, items: Vec<Item>, game: &Game) -> Result<Vec<Goods>> {
    let amounts = currencies.into_iter().filter(|&(_, amount)| amount > 0);
    let mut goods =
        Vec::from_iter(amounts.map(|(currency, amount)| Goods::Currency { currency, amount }));
    for Item { template, count, version, data } in items {
        let known = game.rulebook().rules().items.get(key_of(&template));
        let stack = u32::from(
            known
                .with_context(|| {
                    format!("the world has no item {template:?}; add it, or name another")
                })?
                .stack,
        );
        let total = count.unwrap_or(1);
        for given in (0..total).step_by(stack as usize) {
            ensure!(
                goods.len() < MAX_STACKS,
                "that is more than {MAX_STACKS} stacks; give it fewer"
            );
            goods.push(Goods::NewItem {
                template: template.clone(),
                count: stack.min(total - given),
                version,
                data: data.clone(),
            });
        }
    }
    Ok(goods)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::setup::Setup;

    #[test]
    fn a_mutated_line_is_within_the_limits_or_is_refused_with_a_cure() {
        let page = include_str!("../../../../docs/start/migrating.md");
        let sound = page.lines().find(|it| it.starts_with("{\"id\"")).unwrap();
        let game = Setup::new(&Config::default()).unwrap().game;
        assert_eq!(read(sound.as_bytes(), &game).unwrap().characters.len(), 1);
        for line in crate::mutations::of(sound) {
            match read(line.as_bytes(), &game) {
                Ok(it) => {
                    assert!(it.characters.iter().all(|it| it.2.len() <= MAX_STACKS), "{line}")
                }
                Err(error) => assert!(format!("{error:#}").contains("; "), "{line}: {error:#}"),
            }
        }
    }
}
