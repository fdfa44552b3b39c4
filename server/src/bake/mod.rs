//! `throng map bake`.
//!
//! Positions are in cells east and south of the map's corner, and in metres up.

mod columns;
mod heightmap;
mod meshes;
mod picture;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::json;
use throng_content::Map;
use throng_content::limits::{MAX_HEIGHT_M, MAX_SIDE_CELLS};

use self::columns::Row;
use self::heightmap::Heightmap;
use self::meshes::Triangle;
use crate::output;
use crate::report::Format;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Flags {
    /// The ground: a 16-bit grey PNG, or a square of raw little-endian samples (.r16, .raw)
    #[arg(long, value_name = "FILE", required_unless_present = "mesh")]
    heightmap: Option<PathBuf>,
    /// The heights of black and of white, in metres
    #[arg(long, num_args = 2, value_names = ["LOW", "HIGH"], default_values_t = [0.0, 100.0], action = clap::ArgAction::Set)]
    heights: Vec<f32>,
    /// The metres from one sample to the next [default: --cell]
    #[arg(long, value_name = "M")]
    spacing: Option<f32>,
    /// Collision meshes (.gltf, .glb), with x east, y up and z south. Repeat it for more
    #[arg(long, value_name = "FILE")]
    mesh: Vec<PathBuf>,
    /// Where the map's north-west corner is among the meshes [default: 0 0 with a heightmap, or else their corner]
    #[arg(long, num_args = 2, value_names = ["X", "Z"], action = clap::ArgAction::Set)]
    origin: Option<Vec<f32>>,
    /// The side of a cell in metres, as the server's cell_m
    #[arg(long, value_name = "M", default_value_t = 1.0)]
    cell: f32,
    /// The least room above a floor, in metres
    #[arg(long, value_name = "M", default_value_t = 1.75)]
    headroom: f32,
    /// The map to write (.grid)
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A PNG of it [default: --out, ending in .grid.png]
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(flags: &Flags) -> Result<()> {
    let picture_file =
        flags.picture.clone().unwrap_or_else(|| flags.out.with_extension("grid.png"));
    check(flags, &picture_file)?;
    let samples_per_cell = flags.cell / flags.spacing.unwrap_or(flags.cell);
    let read = |file: &PathBuf| {
        Heightmap::load(file, [flags.heights[0], flags.heights[1]], samples_per_cell)
            .map_err(|error| anyhow!("{}: {error}", file.display()))
    };
    let ground = flags.heightmap.as_ref().map(read).transpose()?;
    let mut triangles = Vec::new();
    for file in &flags.mesh {
        meshes::load(file, &mut triangles)
            .map_err(|error| anyhow!("{}: {error}", file.display()))?;
    }
    let [width, height] = lay_out(flags, ground.as_ref(), &mut triangles)?;
    let (planes, crowded) = bake([width, height], ground.as_ref(), &mut triangles, flags.headroom)?;
    let layered = planes.get(2).map_or(0, |it| it.iter().filter(|&&it| it != Map::BLOCKED).count());
    let picture = picture::draw([width, height], &planes)?;
    let map = Map::from_planes("baked", width as u32, height as u32, planes)?;
    output::write(&flags.out, &map.to_grid())?;
    output::write(&picture_file, &picture)?;
    flags.format.print(&json!({
        "width": width,
        "height": height,
        "triangles": triangles.len(),
        "walkable": map.walkable(),
        "layered": layered,
        "too_many_floors": crowded,
        "picture": picture_file.to_string_lossy(),
    }))
}

fn check(flags: &Flags, picture: &Path) -> Result<()> {
    let real = |path: &Path| path.canonicalize().ok();
    ensure!(
        real(picture).is_none() || real(picture) != flags.heightmap.as_deref().and_then(real),
        "--picture is the heightmap; name another file"
    );
    output::check_replaceable(picture, b"\x89PNG")?;
    output::check_replaceable(&flags.out, b"THRONGGR")?;
    let lengths = [
        ("--cell", flags.cell),
        ("--spacing", flags.spacing.unwrap_or(1.0)),
        ("--headroom", flags.headroom),
    ];
    if let Some((flag, value)) = lengths.into_iter().find(|it| !(0.1..=100.0).contains(&it.1)) {
        bail!("{flag} cannot be {value}; use 0.1 to 100 metres");
    }
    ensure!(
        flags.heights.iter().all(|it| it.abs() <= MAX_HEIGHT_M.into()),
        "--heights is out of range; use -{MAX_HEIGHT_M} to {MAX_HEIGHT_M} metres"
    );
    ensure!(
        flags.origin.iter().flatten().all(|it| it.is_finite()),
        "--origin is no point; give two numbers"
    );
    ensure!(
        flags.out.extension().is_some_and(|it| it == "grid"),
        "a map's format goes by its name; end --out with .grid"
    );
    Ok(())
}

/// Moves the triangles onto the map, and returns its size.
fn lay_out(
    flags: &Flags,
    ground: Option<&Heightmap>,
    triangles: &mut [Triangle],
) -> Result<[usize; 2]> {
    let origin = [0, 1].map(|axis| match (&flags.origin, ground) {
        (Some(origin), _) => origin[axis],
        (None, Some(_)) => 0.0,
        (None, None) => triangles.iter().map(|it| it.extent(axis)[0]).fold(f32::MAX, f32::min),
    });
    for corner in triangles.iter_mut().flat_map(|it| &mut it.corners) {
        (0..2).for_each(|axis| corner[axis] = (corner[axis] - origin[axis]) / flags.cell);
    }
    let reach =
        |axis| triangles.iter().map(|it| it.extent(axis)[1]).fold(0.0, f32::max).ceil() as usize;
    let size @ [width, height] = ground.map_or_else(|| [0, 1].map(reach), Heightmap::size);
    ensure!(
        size.iter().all(|side| (1..=MAX_SIDE_CELLS as usize).contains(side)),
        "the level is {width} x {height} cells, and a side has 1 to {MAX_SIDE_CELLS}; check that its unit is the metre, and --cell and --origin"
    );
    let is_off = |it: &&Triangle| {
        (0..2).any(|axis| it.extent(axis)[1] < 0.0 || it.extent(axis)[0] > size[axis] as f32)
    };
    if let off @ 1.. = triangles.iter().filter(is_off).count() {
        eprintln!(
            "warning: {off} of {} triangles are off the map; --origin says where its corner is",
            triangles.len()
        );
    }
    Ok(size)
}

/// Sweeps from north to south. Returns the map's planes, and how many cells have lost a floor.
fn bake(
    [width, height]: [usize; 2],
    ground: Option<&Heightmap>,
    triangles: &mut [Triangle],
    headroom_m: f32,
) -> Result<(Vec<Vec<i16>>, usize)> {
    triangles.iter_mut().for_each(columns::draw_in);
    triangles.sort_by(|one, other| one.extent(1)[0].total_cmp(&other.extent(1)[0]));
    let (mut ahead, mut touching) = (triangles.iter().peekable(), Vec::new());
    let (mut planes, mut crowded) = (vec![vec![Map::BLOCKED; width * height]], 0);
    let (mut row, mut values) = (Row::new(width), Vec::new());
    for y in output::progress_bar("baking", height as u64, "{eta} left").wrap_iter(0..height) {
        touching
            .extend(std::iter::from_fn(|| ahead.next_if(|it| it.extent(1)[0] < (y + 1) as f32)));
        touching.retain(|it: &&Triangle| it.extent(1)[1] >= y as f32);
        touching.iter().for_each(|triangle| row.add(triangle, y as f32));
        for x in 0..width {
            let taken = row.take(x, ground.map(|it| it.at([x, y])), headroom_m, &mut values);
            crowded +=
                usize::from(taken.map_err(|error| anyhow!("in column {x} of row {y}, {error}"))?);
            planes.resize_with(planes.len().max(values.len() | 1), || {
                vec![Map::BLOCKED; width * height]
            });
            planes.iter_mut().zip(&values).for_each(|(plane, &value)| plane[y * width + x] = value);
        }
    }
    Ok((planes, crowded))
}
