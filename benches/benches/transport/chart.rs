//! The results, as the bar chart in `docs/performance.md`.

use crate::table::Row;

const ROW_PX: usize = 30;
const LABELS_PX: usize = 250;
const LONGEST_PX: f64 = 400.0;

pub fn draw(rows: &[Row]) -> String {
    let most = rows.iter().map(|row| row.measurement.cpu_us_per_player_s).fold(0.0, f64::max);
    let bar = |(index, Row { name, encrypted, measurement }): (usize, &Row)| {
        let (cpu_us, y) = (measurement.cpu_us_per_player_s, (index + 2) * ROW_PX);
        let colour = if name.starts_with("Throng") { "#2563eb" } else { "#9ca3af" };
        let (width, note) =
            (LONGEST_PX * cpu_us / most, if *encrypted { "" } else { " (not encrypted)" });
        format!(
            r#"<g transform="translate({LABELS_PX} {y})"><text x="-10" text-anchor="end">{name}{note}</text><rect y="-16" width="{width:.0}" height="22" fill="{colour}"/><text x="{width:.0}" dx="8">{cpu_us:.0}</text></g>
"#
        )
    };
    let (bars, height) =
        (String::from_iter(rows.iter().enumerate().map(bar)), (rows.len() + 2) * ROW_PX);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" font-family="sans-serif" font-size="14">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="26" font-weight="bold">Server CPU, µs per player-second (less is better)</text>
{bars}</svg>
"##
    )
}
