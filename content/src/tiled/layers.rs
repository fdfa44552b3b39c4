//! Flattens a map's groups and layers into patches of tiles and objects, and finds its extent.
//! Nothing is decoded here, so every size is checked before any tiles take memory.

use super::document::{Element, Place, UNITS_PER_M, Value};
use super::geometry::{Grid, Pixels};
use crate::error::MapError;
use crate::limits::{MAX_GROUP_DEPTH, MAX_LAYER_TILES, MAX_OBJECTS};
use crate::size::Size;

/// 0.25 m.
const DEFAULT_THICKNESS: i16 = UNITS_PER_M / 4;

pub(super) struct Layers<'a> {
    pub grid: Grid,
    pub patches: Vec<Patch<'a>>,
    /// One for each tile layer with a height.
    pub elevations: Vec<Elevation>,
    /// Each object with the offset of its layer and groups.
    pub objects: Vec<(&'a Element, Pixels)>,
}

/// A rectangle of encoded tiles: a whole layer, or one chunk of an infinite map's.
pub(super) struct Patch<'a> {
    /// The element that holds the tiles.
    pub content: &'a Element,
    pub encoding: Option<&'a Value>,
    pub compression: Option<&'a Value>,
    pub is_collision: bool,
    /// Its layer's index in [`Layers::elevations`].
    pub elevation: Option<usize>,
    /// The position of the first tile.
    pub corner: [i64; 2],
    pub size: Size,
}

/// Where a layer lays its floors, in 1/32 m.
pub(super) struct Elevation {
    pub height: i16,
    pub thickness: i16,
    pub place: Place,
}

impl Elevation {
    fn of(layer: &Element) -> Result<Option<Self>, MapError> {
        let Some(height) = layer.property("height") else { return Ok(None) };
        let thickness = layer.property("thickness");
        Ok(Some(Self {
            height: height.height()?,
            thickness: thickness.map_or(Ok(DEFAULT_THICKNESS), |thickness| thickness.metres(0))?,
            place: height.place,
        }))
    }
}

impl<'a> Layers<'a> {
    pub fn collect(map: &'a Element) -> Result<Self, MapError> {
        let tile_side = |name| Ok(map.required(name)?.whole(1, i32::MAX.into())? as f64);
        let is_infinite = map.attribute("infinite").is_some_and(Value::is_true);
        let mut walk = Walk {
            // The size that an infinite map declares means nothing.
            fixed_size: if is_infinite { None } else { Some(declared_size(map)?) },
            tile_size: [tile_side("tilewidth")?, tile_side("tileheight")?],
            patches: Vec::new(),
            elevations: Vec::new(),
            objects: Vec::new(),
            tiles: 0,
        };
        walk.group(map, [0.0; 2], 0)?;

        let (origin, size) = match (walk.fixed_size, walk.patches.as_slice()) {
            (Some(size), _) => ([0; 2], size),
            (None, []) => ([0; 2], declared_size(map)?),
            (None, [first, others @ ..]) => extent(first, others)?,
        };
        let grid = Grid { size, origin, tile_size: walk.tile_size };
        Ok(Self { grid, patches: walk.patches, elevations: walk.elevations, objects: walk.objects })
    }
}

struct Walk<'a> {
    fixed_size: Option<Size>,
    tile_size: Pixels,
    patches: Vec<Patch<'a>>,
    elevations: Vec<Elevation>,
    objects: Vec<(&'a Element, Pixels)>,
    tiles: u64,
}

impl<'a> Walk<'a> {
    fn group(&mut self, group: &'a Element, offset: Pixels, depth: usize) -> Result<(), MapError> {
        if depth > MAX_GROUP_DEPTH {
            let cause = format!("groups are nested past the limit of {MAX_GROUP_DEPTH}");
            return Err(group.place.error(cause, "move the layers out of the inner groups"));
        }
        for layer in group.children() {
            let offset =
                || Ok([offset[0] + layer.number("offsetx")?, offset[1] + layer.number("offsety")?]);
            match layer.tag.as_str() {
                "group" => self.group(layer, offset()?, depth + 1)?,
                "layer" => self.tile_layer(layer, offset()?)?,
                "objectgroup" => self.object_layer(layer, offset()?)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn tile_layer(&mut self, layer: &'a Element, offset: Pixels) -> Result<(), MapError> {
        let data = layer.child("data").ok_or_else(|| {
            layer
                .place
                .error("the layer has no data", "remove the layer, or save the file again in Tiled")
        })?;
        let shift = [0, 1].map(|axis| (offset[axis] / self.tile_size[axis]).round() as i64);
        let (encoding, compression) = (data.attribute("encoding"), data.attribute("compression"));
        let is_collision = layer.is_named("collision");
        let elevation = Elevation::of(layer)?.map(|elevation| {
            self.elevations.push(elevation);
            self.elevations.len() - 1
        });
        let patch = |content, frame: &Element, size| {
            let corner =
                [shift[0] + frame.number("x")? as i64, shift[1] + frame.number("y")? as i64];
            Ok(Patch { content, encoding, compression, is_collision, elevation, corner, size })
        };

        let is_blank = data.text.trim().is_empty() && data.tiles.is_empty();
        if data.child("chunk").is_some() || (is_blank && self.fixed_size.is_none()) {
            return data
                .all("chunk")
                .try_for_each(|chunk| self.add(patch(chunk, chunk, declared_size(chunk)?)?));
        }
        let size = match self.fixed_size {
            Some(size) if layer.attribute("width").is_none() => size,
            _ => declared_size(layer)?,
        };
        self.add(patch(data, layer, size)?)
    }

    fn add(&mut self, patch: Patch<'a>) -> Result<(), MapError> {
        self.tiles += patch.size.cells() as u64;
        if self.tiles > MAX_LAYER_TILES {
            let cause = format!("the layers are past the limit of {MAX_LAYER_TILES} tiles in all");
            return Err(patch.content.place.error(cause, "merge layers or split the map"));
        }
        self.patches.push(patch);
        Ok(())
    }

    fn object_layer(&mut self, layer: &'a Element, offset: Pixels) -> Result<(), MapError> {
        for object in layer.all("object") {
            if self.objects.len() == MAX_OBJECTS {
                let cause = format!("the map is past the limit of {MAX_OBJECTS} objects");
                return Err(object.place.error(cause, "remove objects or split the map"));
            }
            self.objects.push((object, offset));
        }
        Ok(())
    }
}

fn declared_size(element: &Element) -> Result<Size, MapError> {
    let (width, height) = (element.required("width")?, element.required("height")?);
    Size::new(width.unsigned()?.into(), height.unsigned()?.into())
        .map_err(|fault| width.place.blame(fault))
}

/// The corner and size of the rectangle around the patches. The first patch that stretches it
/// past a limit is blamed.
fn extent(first: &Patch, others: &[Patch]) -> Result<([i64; 2], Size), MapError> {
    let end =
        |[x, y]: [i64; 2], size: Size| [x + i64::from(size.width()), y + i64::from(size.height())];
    others.iter().try_fold((first.corner, first.size), |(corner, size), patch| {
        let min = [0, 1].map(|axis| corner[axis].min(patch.corner[axis]));
        let max =
            [0, 1].map(|axis| end(corner, size)[axis].max(end(patch.corner, patch.size)[axis]));
        let size = Size::new(max[0] - min[0], max[1] - min[1]);
        Ok((min, size.map_err(|fault| patch.content.place.blame(fault))?))
    })
}
