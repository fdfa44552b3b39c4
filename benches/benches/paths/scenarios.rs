//! Every problem of every scenario file in a folder, solved by both sides and checked.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use throng_content::Map;
use throng_navigation::{Atlas, Pathfinder};

use crate::peer::Grid;
use crate::{terrain_of, timed_us};

struct Problem {
    ends: [[i32; 2]; 2],
    length: f64,
}

pub fn report(folder: &Path) -> Result<()> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|it| it == "scen"));
    files.sort();
    println!(
        "\n| Scenario | Paths | `pathfinding`, µs | Throng, µs | Times as fast | With smoothing, µs |"
    );
    println!("|---|---|---|---|---|---|");
    files.iter().try_for_each(|file| compare(file).with_context(|| file.display().to_string()))
}

fn compare(file: &Path) -> Result<()> {
    let map = Map::load(&file.with_extension(""))?;
    let (terrain, problems) = (terrain_of(&map)?, problems(&fs::read_to_string(file)?)?);
    let grid = Grid::new(&terrain);
    let [mut plain, mut smoothing] = [(); 2].map(|()| (Pathfinder::default(), Atlas::of(&terrain)));
    let middle = |cell| {
        let [x, y] = terrain.centre_of(cell);
        [x, y, 0]
    };
    let solve = |solver: &mut dyn FnMut([[i32; 2]; 2]) -> Option<f64>| {
        for Problem { ends, length } in &problems {
            assert!(solver(*ends).is_some_and(|found| (found - length).abs() < 0.01), "{ends:?}");
        }
    };
    let mut peer = || solve(&mut |[from, to]| grid.length(from, to));
    let mut ours = || {
        solve(&mut |ends| {
            let [from, to] = ends.map(middle);
            plain.0.length(&mut plain.1, &terrain, from, to, &mut { u32::MAX }).ok()
        });
    };
    let mut smoothed = || {
        for [from, to] in problems.iter().map(|problem| problem.ends.map(middle)) {
            assert!(
                black_box(
                    smoothing.0.find(&mut smoothing.1, &terrain, from, to, &mut { u32::MAX })
                )
                .is_ok()
            );
        }
    };
    let [peer, ours, smoothed] = timed_us(problems.len(), [&mut peer, &mut ours, &mut smoothed]);
    let (name, count, ratio) = (map.name(), problems.len(), peer / ours);
    println!("| `{name}` | {count} | {peer:.1} | {ours:.2} | {ratio:.1} | {smoothed:.2} |");
    Ok(())
}

fn problems(text: &str) -> Result<Vec<Problem>> {
    let problem = |row: &str| {
        let fields: Vec<_> = row.split_whitespace().collect();
        ensure!(fields.len() >= 9, "{row:?} has too few fields");
        let fields = &fields[fields.len() - 5..];
        let cell = |at: usize| anyhow::Ok([fields[at].parse()?, fields[at + 1].parse()?]);
        Ok(Problem { ends: [cell(0)?, cell(2)?], length: fields[4].parse()? })
    };
    text.lines().skip(1).filter(|row| !row.trim().is_empty()).map(problem).collect()
}
