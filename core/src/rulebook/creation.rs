//! Turns a player's choices into a character's first save.

use throng_codec::play::Look;
use throng_codec::{Key, List, Wire};
use throng_content::limits::MAX_KNOWN_SPELLS;
use throng_content::schema::{Class, Place, Race};
use throng_content::{Entry, Ref, Table};

use super::Rulebook;
use crate::keeping::{read, trimmed};
use crate::realm::words::GRANTED;
use crate::realm::{Kept, State};
use crate::rules::{KEPT_VERSION, Progress};

/// What a player chooses for a new character, by id. What is left out is the first that is possible.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Choices<'a> {
    /// Its class.
    pub class: Option<&'a str>,
    /// Its race.
    pub race: Option<&'a str>,
    /// The place that it starts at.
    pub start: Option<&'a str>,
    /// Features, each with an option.
    pub appearance: &'a [(&'a str, &'a str)],
    /// For one that comes from another server: its level, and its experience within that.
    pub progress: Option<(u8, u64)>,
    /// For such a one: its map, and where it is there in units.
    pub place: Option<(&'a str, [i32; 2])>,
}

/// A choice that the world does not offer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the {what} cannot be {chosen:?}; choose from {offered:?}")]
pub struct ChoiceError {
    what: String,
    chosen: String,
    offered: Vec<String>,
}

impl ChoiceError {
    fn new<'a>(what: &str, chosen: &str, offered: impl Iterator<Item = &'a String>) -> Self {
        Self {
            what: what.into(),
            chosen: chosen.chars().take(64).collect(),
            offered: offered.cloned().collect(),
        }
    }
}

impl Rulebook {
    /// The encoded [`State`] of a new character.
    pub fn create(&self, choices: &Choices<'_>) -> Result<Vec<u8>, ChoiceError> {
        let (look, start) = self.choose(choices)?;
        let mut progress = Progress::new(start);
        if let Some((level, experience)) = choices.progress {
            (progress.level, progress.experience) = (level.into(), experience);
        }
        let kept =
            [("look", bytemuck::bytes_of(&look)), ("progress", bytemuck::bytes_of(&progress))];
        let kept = kept.map(|(name, bytes)| Kept::new(name, KEPT_VERSION, trimmed(bytes)));
        let to = self.destination(start);
        let map = to.map_or("", |to| self.content.maps[usize::from(to.instance.map.0)].name());
        let position =
            to.and_then(|to| to.position.map(|[x, y]| [x, y, to.height.unwrap_or(i32::MIN)]));
        let (map, position) =
            choices.place.map_or((map, position), |(map, [x, y])| (map, Some([x, y, i32::MIN])));
        Ok(State::new(map, position, kept[..].into()).to_bytes())
    }

    /// The look and the level of a saved character.
    pub fn describe(state: &State<'_>) -> Option<(Look, u8)> {
        let bytes = |name| {
            Some(state.kept.iter().find(|it| (it.name, it.version) == (name, KEPT_VERSION))?.bytes)
        };
        Some((read(bytes("look")?, true)?, read::<Progress>(bytes("progress")?, true)?.level as u8))
    }

    /// The number of the last [`Grant`](crate::realm::words::Grant) that a save has the effect of.
    pub fn granted<'a>(kept: List<'a, Kept<'a>>) -> u64 {
        let kept = kept.iter().find(|it| (it.name, it.version) == (GRANTED, KEPT_VERSION));
        kept.and_then(|it| read(it.bytes, true)).unwrap_or(0)
    }

    /// Whether a save has that spell in its spellbook.
    pub fn has_learnt<'a>(kept: List<'a, Kept<'a>>, spell: Key) -> bool {
        let kept = kept.iter().find(|it| (it.name, it.version) == ("spellbook", KEPT_VERSION));
        let spells = kept.and_then(|it| read::<[Key; 2 * MAX_KNOWN_SPELLS]>(it.bytes, true));
        spells.is_some_and(|spells| spells.contains(&spell))
    }

    /// The look of a character that is made without choices.
    pub fn default_look(&self) -> Look {
        self.choose(&Choices::default()).expect("nothing is chosen").0
    }

    /// Returns the look and the start.
    pub(crate) fn choose(&self, choices: &Choices<'_>) -> Result<(Look, Key), ChoiceError> {
        let rules = self.rules();
        let allows = |race: &Race, class: u32| {
            race.classes.is_empty() || race.classes.iter().any(|it| it.key() == class)
        };
        let class = choices.class.map(Key::of).filter(|_| choices.race.is_none());
        let class = class.filter(|&class| rules.classes.get(class).is_some());
        let race = pick("race", choices.race, &rules.races, |race| {
            class.is_none_or(|class| allows(&race.value, class.0))
        })?;
        let fits = |class: &Entry<Class>| race.is_none_or(|race| allows(&race.value, class.key));
        let class = pick("class", choices.class, &rules.classes, fits)?;
        let starts: &[Ref<Place>] = race.map_or(&[], |race| &race.value.starts);
        let is_start = |place: &Entry<Place>| starts.iter().any(|start| start.key() == place.key);
        let start = match choices.start {
            None => starts.first().map(|start| start.key()),
            chosen => pick("start", chosen, &rules.places, is_start)?.map(|place| place.key),
        };

        let mut appearance = [0; _];
        for &(id, option) in choices.appearance {
            let Some(feature) = pick("feature", Some(id), &rules.features, |_| true)? else {
                continue;
            };
            let options = &feature.value.options;
            let place = options.iter().position(|it| it == option);
            let place =
                place.ok_or_else(|| ChoiceError::new(&feature.id, option, options.iter()))?;
            appearance[usize::from(feature.value.slot)] = place as u8;
        }
        let [race, class, start] =
            [race.map(|it| it.key), class.map(|it| it.key), start].map(|key| Key(key.unwrap_or(0)));
        Ok((Look::new(race, class, appearance), start))
    }
}

fn pick<'a, T>(
    what: &str,
    chosen: Option<&str>,
    table: &'a Table<T>,
    is_offered: impl Fn(&Entry<T>) -> bool,
) -> Result<Option<&'a Entry<T>>, ChoiceError> {
    let offered = || table.entries().iter().filter(|entry| is_offered(entry));
    let Some(chosen) = chosen else { return Ok(offered().next()) };
    let found = offered().find(|entry| entry.id == chosen);
    found.map(Some).ok_or_else(|| ChoiceError::new(what, chosen, offered().map(|entry| &entry.id)))
}
