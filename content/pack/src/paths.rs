//! The paths that a pack may hold: those that mean one file inside a folder on every system.

use std::collections::BTreeSet;

use crate::limits::PATH_BYTES;
use crate::{Error, Result};

pub(crate) fn check<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
    let mut folded = BTreeSet::new();
    for path in paths.clone() {
        let refuse = |problem| Err(Error::Path(path.chars().take(200).collect(), problem));
        if let Some(problem) = path.split('/').find_map(problem_of) {
            return refuse(problem);
        } else if path.len() > PATH_BYTES {
            return refuse("is too long");
        } else if !folded.insert(path.to_lowercase()) {
            return refuse("is there twice, apart from its letter case");
        }
    }
    let is_in_a_file = |path: &&str| {
        path.match_indices('/').any(|(end, _)| folded.contains(&path[..end].to_lowercase()))
    };
    let inside = paths.into_iter().find(is_in_a_file);
    inside.map_or(Ok(()), |path| Err(Error::Path(path.into(), "has a folder that is also a file")))
}

fn problem_of(part: &str) -> Option<&'static str> {
    let stem = part.split('.').next().unwrap_or(part).trim_end().to_ascii_lowercase();
    let device = stem.trim_end_matches(|it: char| it.is_numeric());
    if matches!(part, "" | "." | "..") {
        Some("leaves its folder")
    } else if part.contains(|it: char| it.is_control() || r#"\:*?"<>|"#.contains(it)) {
        Some("has a character that Windows forbids")
    } else if part.ends_with(['.', ' '])
        || matches!(&stem[..], "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || matches!(device, "com" | "lpt") && stem.chars().count() == 4
    {
        Some("has a name that Windows reserves")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn only_paths_that_stay_inside_on_every_system_pass() {
        check(["a/b.c", "a/.d", "common.txt", "com10", "größe 1"].into_iter()).expect("they do");
        for paths in [
            "../a",
            "a/../../b",
            "/etc/a",
            "a//b",
            "",
            "a/",
            "..\\a",
            "C:a",
            "a\0",
            "a./b",
            "x/NUL.txt",
            "com1",
            "a,A",
            "a/b,A",
        ] {
            assert!(check(paths.split(',')).is_err(), "{paths}");
        }
    }
}
