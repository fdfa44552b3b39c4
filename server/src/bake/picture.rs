//! A baked map from above: green to white by height, orange where floors lie above each other, a
//! dark line along each edge that is too high to step up, and black where nothing is.

use anyhow::Result;
use throng_content::Map;

/// A cell is a whole number of pixels, or a pixel one of several cells.
const SIDE_PIXELS: [usize; 2] = [1024, 4096];

/// Half a metre.
const STEP: u16 = 16;

const LOW: [f32; 3] = [58.0, 112.0, 72.0];
const HIGH: [f32; 3] = [232.0, 226.0, 204.0];
const LAYERED: [f32; 3] = [240.0, 150.0, 50.0];

pub(super) fn draw(size @ [width, height]: [usize; 2], planes: &[Vec<i16>]) -> Result<Vec<u8>> {
    let floors = |[x, y]: [usize; 2]| {
        planes
            .iter()
            .step_by(2)
            .map(move |it| it[y * width + x])
            .take_while(|&it| it != Map::BLOCKED)
    };
    let all = planes.iter().step_by(2).flatten().filter(|&&it| it != Map::BLOCKED);
    let [lowest, highest] = [all.clone().min(), all.max()].map(|it| f32::from(*it.unwrap_or(&0)));
    let side = width.max(height);
    let (zoom, skip) = ((SIDE_PIXELS[0] / side).max(1), side.div_ceil(SIDE_PIXELS[1]));
    let colour = |pixel: [usize; 2]| {
        let cell = pixel.map(|it| it * skip / zoom);
        let Some(top) = floors(cell).last() else { return [0; 3] };
        let before = |axis: usize| {
            std::array::from_fn(|it| cell[it].saturating_sub(usize::from(it == axis)))
        };
        let rises =
            [0, 1].map(|axis| floors(before(axis)).last().map_or(0, |it| top.saturating_sub(it)));
        let is_edge = (0..2)
            .any(|axis| rises[axis].unsigned_abs() > STEP && pixel[axis] % zoom < zoom.div_ceil(4));
        let light = if is_edge {
            0.35
        } else {
            1.0 + f32::from(rises[0].clamp(-16, 16) + rises[1].clamp(-16, 16)) / 128.0
        };
        let (share, is_layered) =
            ((f32::from(top) - lowest) / (highest - lowest).max(1.0), floors(cell).count() > 1);
        std::array::from_fn(|it| {
            (light * if is_layered { LAYERED[it] } else { LOW[it] + (HIGH[it] - LOW[it]) * share })
                as u8
        })
    };
    let [across, down] = size.map(|it| (it * zoom).div_ceil(skip));
    let pixels = Vec::from_iter(
        (0..across * down).flat_map(|it| -> [u8; 3] { colour([it % across, it / across]) }),
    );
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, across as u32, down as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}
