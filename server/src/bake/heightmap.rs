//! The ground's heights.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use throng_content::limits::MAX_SIDE_CELLS;

/// Engines export a power of two and one.
const MAX_SIDE: usize = MAX_SIDE_CELLS as usize + 1;

pub(super) struct Heightmap {
    samples: Vec<u16>,
    sides: [usize; 2],
    /// Those of the samples 0 and 65,535.
    heights_m: [f32; 2],
    samples_per_cell: f32,
}

impl Heightmap {
    pub fn load(path: &Path, heights_m: [f32; 2], samples_per_cell: f32) -> Result<Self> {
        let file = File::open(path)
            .map_err(|error| anyhow!("cannot read it ({error}); check --heightmap"))?;
        let (samples, sides) =
            match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("png") => read_png(file)?,
                Some("r16" | "raw") => read_raw(file)?,
                _ => bail!("the extension names no heightmap format; use .png, .r16 or .raw"),
            };
        Ok(Self { samples, sides, heights_m, samples_per_cell })
    }

    /// In cells.
    pub fn size(&self) -> [usize; 2] {
        self.sides.map(|it| (it as f32 / self.samples_per_cell).round() as usize)
    }

    /// At a cell's middle, in metres. A sample lies in the middle of its pixel.
    pub fn at(&self, cell: [usize; 2]) -> f32 {
        let [(west, east, across), (north, south, down)] = [0, 1].map(|axis| {
            let last = self.sides[axis] - 1;
            let at =
                ((cell[axis] as f32 + 0.5) * self.samples_per_cell - 0.5).clamp(0.0, last as f32);
            (at as usize, (at as usize + 1).min(last), at.fract())
        });
        let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
        let sample =
            |x, y: usize| f32::from(self.samples[y * self.sides[0] + x]) / f32::from(u16::MAX);
        let row = |y| mix(sample(west, y), sample(east, y), across);
        mix(self.heights_m[0], self.heights_m[1], mix(row(north), row(south), down))
    }
}

fn read_png(file: File) -> Result<(Vec<u16>, [usize; 2])> {
    let damaged = |error| anyhow!("it is no whole PNG ({error}); export it again");
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info().map_err(damaged)?;
    let &png::Info { width, height, bit_depth, color_type, .. } = reader.info();
    ensure!(
        (bit_depth, color_type) == (png::BitDepth::Sixteen, png::ColorType::Grayscale),
        "it is {color_type:?} of {} bits; export it as 16-bit grey without alpha",
        bit_depth as u8
    );
    let sides = [width, height].map(|it| it as usize);
    ensure!(
        sides.iter().all(|&it| it <= MAX_SIDE),
        "it is {width} x {height}; scale it to at most {MAX_SIDE} a side"
    );
    let mut bytes = vec![0; 2 * sides[0] * sides[1]];
    reader.next_frame(&mut bytes).map_err(damaged)?;
    Ok((bytes.as_chunks().0.iter().map(|&it| u16::from_be_bytes(it)).collect(), sides))
}

fn read_raw(file: File) -> Result<(Vec<u16>, [usize; 2])> {
    let mut bytes = Vec::new();
    file.take(2 * MAX_SIDE.pow(2) as u64 + 1).read_to_end(&mut bytes)?;
    let side = (bytes.len() / 2).isqrt();
    ensure!(
        side > 0 && 2 * side * side == bytes.len(),
        "it is no square of 16-bit samples with a side of up to {MAX_SIDE}; export one, or a PNG"
    );
    Ok((bytes.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it)).collect(), [side; 2]))
}
