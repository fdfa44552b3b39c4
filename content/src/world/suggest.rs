//! Guesses at what was meant.

use crate::error::quoted;
use crate::limits::MAX_LABEL_BYTES;

/// The most options that a suggestion lists.
const LISTED: usize = 24;

/// The option that `word` is most likely a slip for.
pub(super) fn nearest<'a>(word: &str, options: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_LABEL_BYTES {
        return None;
    }
    let word = word.to_lowercase();
    let allowed = (word.len() / 3).clamp(1, 3);
    let distance = |option: &str| {
        // A key without its unit, as `range` for `range_m`.
        if option.strip_prefix(&word).is_some_and(|rest| matches!(rest, "_m" | "_s" | "_m_per_s")) {
            return Some(0);
        }
        (option.len().abs_diff(word.len()) <= allowed)
            .then(|| strsim::osa_distance(&word, &option.to_lowercase()))
            .filter(|&distance| distance <= allowed)
    };
    options.filter_map(|option| Some((distance(option)?, option))).min().map(|(_, option)| option)
}

pub(super) fn did_you_mean(option: &str) -> String {
    format!("did you mean {option:?}?")
}

/// The nearest option, or else all of them.
pub(super) fn one_of<'a>(word: &str, options: impl Iterator<Item = &'a str> + Clone) -> String {
    nearest(word, options.clone()).map_or_else(|| format!("use {}", listed(options)), did_you_mean)
}

/// What to do about an id that `table` lacks.
pub(super) fn define<'a>(table: &str, id: &str, ids: impl Iterator<Item = &'a str>) -> String {
    nearest(id, ids).map_or_else(
        || match id {
            "" => format!("name one of the {table}"),
            _ => format!("define it as [{table}.{}], or correct the id", key(id)),
        },
        did_you_mean,
    )
}

/// A key as a file has to write it.
pub(super) fn key(name: &str) -> String {
    let bare = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    if (1..=64).contains(&name.len()) && name.chars().all(bare) {
        name.into()
    } else {
        quoted(name)
    }
}

pub(super) fn listed<'a>(options: impl Iterator<Item = &'a str>) -> String {
    let options: Vec<_> = options.take(LISTED + 1).collect();
    match options.as_slice() {
        [] => "nothing".into(),
        [only] => (*only).into(),
        many if many.len() > LISTED => format!("{} or another", many[..LISTED].join(", ")),
        [most @ .., last] => format!("{} or {last}", most.join(", ")),
    }
}
