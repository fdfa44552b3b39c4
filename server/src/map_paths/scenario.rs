//! The `.scen` format of the Moving AI benchmarks: a version, then a problem a line.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

const ROW_CURE: &str = "write bucket, map, width, height, start x, start y, goal x, goal y and length, with tabs or spaces between them";

pub(super) struct Problem {
    pub line: usize,
    /// The start and the goal, which are on the map.
    pub ends: [[i32; 2]; 2],
}

/// Reads the problems for a map of `cells`.
pub(super) fn load(file: &Path, cells: [u32; 2]) -> Result<Vec<Problem>> {
    let name = file.display();
    let bytes = std::fs::read(file).map_err(|error| {
        anyhow!("{name}: cannot read the scenario: {error}; check the path and its permissions")
    })?;
    ensure!(!bytes.contains(&0), "{name}: the text is not UTF-8; save the file as UTF-8");
    // Only a map's name can be more than ASCII, and it is not used.
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    let rows = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    let rows = rows.map(|(line, row)| (line, row.split_whitespace().collect::<Vec<_>>()));
    let mut rows = rows.filter(|(_, fields)| !fields.is_empty()).peekable();
    ensure!(rows.peek().is_some(), "{name}: the scenario is empty; begin it with `version 1`");
    if let Some((line, fields)) =
        rows.next_if(|(_, fields)| fields[0].eq_ignore_ascii_case("version"))
    {
        let is_known = matches!(fields[1..], [version] if version.parse() == Ok(1.0));
        ensure!(
            is_known,
            "{name}:{line}: the version is not 1; write `version 1` on a line of its own"
        );
    }
    rows.map(|(line, fields)| {
        Ok(Problem { line, ends: ends(&fields, cells).with_context(|| format!("{name}:{line}"))? })
    })
    .collect()
}

fn ends(fields: &[&str], cells: [u32; 2]) -> Result<[[i32; 2]; 2]> {
    // Counted from the end, because a map's name may hold spaces.
    let [_bucket, _map, .., width, height, start_x, start_y, goal_x, goal_y, length] = *fields
    else {
        bail!("the row has {} of 9 fields; {ROW_CURE}", fields.len());
    };
    let number = |name: &str, text: &str| {
        text.parse::<i64>()
            .map_err(|_| anyhow!("the {name} {} is not a whole number; {ROW_CURE}", quoted(text)))
    };
    let size = [number("width", width)?, number("height", height)?];
    let [columns, rows] = cells.map(i64::from);
    ensure!(
        size == [columns, rows],
        "the row is for a map of {} x {} cells, but this one has {columns} x {rows}; give the map that the scenario was made for",
        size[0],
        size[1]
    );
    let cell = |name: &str, x: &str, y: &str| {
        let [x, y] = [number(&format!("{name} x"), x)?, number(&format!("{name} y"), y)?];
        ensure!(
            (0..columns).contains(&x) && (0..rows).contains(&y),
            "the {name} ({x}, {y}) is off the map; use x from 0 to {} and y from 0 to {}",
            columns - 1,
            rows - 1
        );
        Ok([x as i32, y as i32])
    };
    let ends = [cell("start", start_x, start_y)?, cell("goal", goal_x, goal_y)?];
    // It is not used, so a decimal comma does no harm.
    let is_number = length.replace(',', ".").parse::<f64>().is_ok();
    ensure!(is_number, "the length {} is not a number; {ROW_CURE}", quoted(length));
    Ok(ends)
}

fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

#[test]
fn a_mutated_scenario_stays_on_the_map_or_is_refused_with_a_cure() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in
        crate::mutations::of("version 1\n0\ta b.map\t9\t7\t1\t2\t8\t6\t8.6\r\n0 a 9 7 0 0 1 1 1\n")
    {
        std::fs::write(&file, &text).unwrap();
        let is_on_map = |&[x, y]: &[i32; 2]| (0..9).contains(&x) && (0..7).contains(&y);
        match load(file.path(), [9, 7]) {
            Ok(all) => assert!(all.iter().flat_map(|it| &it.ends).all(is_on_map), "{text:?}"),
            Err(error) => assert!(format!("{error:#}").contains("; "), "{text:?}: {error:#}"),
        }
    }
}
