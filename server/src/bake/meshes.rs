//! The triangles of a glTF file's scene.

use std::array::from_fn;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use base64::Engine;
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Gltf, Node, Primitive, Semantic, buffer};

const MAX_FILE_BYTES: u64 = 2 << 30;

/// In all files together. It also bounds a file's visits to nodes.
const MAX_TRIANGLES: usize = 50_000_000;
const MAX_DEPTH: usize = 256;

/// Column by column.
type Matrix = [[f32; 4]; 4];

pub(super) struct Triangle {
    /// East, south and up. Seen from outside, they go against the clock.
    pub corners: [[f32; 3]; 3],
    /// The same for those of one node.
    pub solid: usize,
}

impl Triangle {
    /// The least and the most along an axis.
    pub fn extent(&self, axis: usize) -> [f32; 2] {
        let [a, b, c] = self.corners.map(|it| it[axis]);
        [a.min(b).min(c), a.max(b).max(c)]
    }
}

pub(super) fn load(path: &Path, triangles: &mut Vec<Triangle>) -> Result<()> {
    let Gltf { document, mut blob } =
        Gltf::from_slice_without_validation(&read(path)?).map_err(unfit)?;
    // The library's validation indexes by this before it has checked it.
    let (mut root, before) = (document.into_json(), triangles.len());
    let attributes =
        root.meshes.iter().flat_map(|it| &it.primitives).flat_map(|it| it.attributes.values());
    ensure!(
        attributes.into_iter().all(|it| it.value() < root.accessors.len()),
        unfit("a mesh names no accessor")
    );
    // How things look makes no difference here.
    root.extensions_required
        .retain(|it| !["texture", "materials", "lights"].iter().any(|word| it.contains(word)));
    (root.textures, root.materials, root.images) = Default::default();
    root.meshes.iter_mut().flat_map(|it| &mut it.primitives).for_each(|it| it.material = None);
    let document = gltf::Document::from_json(root).map_err(unfit)?;
    let contents = |buffer: buffer::Buffer| match buffer.source() {
        buffer::Source::Bin => blob.take().ok_or_else(|| unfit("a buffer is missing")),
        buffer::Source::Uri(uri) => {
            match uri.strip_prefix("data:").and_then(|it| it.split_once(";base64,")) {
                Some((_, text)) => base64::prelude::BASE64_STANDARD.decode(text).map_err(unfit),
                None => read(&path.with_file_name(
                    &*percent_encoding::percent_decode_str(uri).decode_utf8_lossy(),
                )),
            }
        }
    };
    let buffers = document.buffers().map(contents).collect::<Result<_>>()?;
    let mut walk = Walk { buffers, triangles, visits: 0 };
    for node in
        document.default_scene().or(document.scenes().next()).iter().flat_map(|it| it.nodes())
    {
        walk.visit(&node, from_fn(|column| from_fn(|row| f32::from(row == column))), 0)?;
    }
    ensure!(triangles.len() > before, "its scene has no triangles; export it with the meshes");
    Ok(())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|it| it.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    let len =
        read.map_err(|error| anyhow!("cannot read {} ({error}); check the path", path.display()))?;
    ensure!(
        len as u64 <= MAX_FILE_BYTES,
        "it is past the limit of {} GiB; split it",
        MAX_FILE_BYTES >> 30
    );
    Ok(bytes)
}

fn unfit(cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!(
        "it is no usable glTF 2.0 ({cause}); export it again, without compression or quantising"
    )
}

struct Walk<'a> {
    buffers: Vec<Vec<u8>>,
    triangles: &'a mut Vec<Triangle>,
    visits: usize,
}

impl Walk<'_> {
    fn visit(&mut self, node: &Node, outer: Matrix, depth: usize) -> Result<()> {
        self.visits += 1;
        ensure!(
            depth < MAX_DEPTH && self.visits <= MAX_TRIANGLES,
            unfit("its nodes lead in a circle, or lie too deep")
        );
        let own = node.transform().matrix();
        let matrix = own.map(|column| apply(&outer, column));
        let solid = self.triangles.len();
        for primitive in node.mesh().iter().flat_map(|it| it.primitives()) {
            self.add(&primitive, &matrix, solid)?;
        }
        node.children().try_for_each(|child| self.visit(&child, matrix, depth + 1))
    }

    fn add(&mut self, primitive: &Primitive, matrix: &Matrix, solid: usize) -> Result<()> {
        let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(()) };
        check(&positions, Dimensions::Vec3, &[DataType::F32])?;
        let index_types = [DataType::U8, DataType::U16, DataType::U32];
        primitive.indices().map(|it| check(&it, Dimensions::Scalar, &index_types)).transpose()?;
        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(Vec::as_slice));
        let short = || unfit("a mesh reaches past its buffer");
        let points = Vec::from_iter(reader.read_positions().ok_or_else(short)?.map(|[x, y, z]| {
            let [east, up, south, _] = apply(matrix, [x, y, z, 1.0]);
            [east, south, up]
        }));
        ensure!(
            points.as_flattened().iter().all(|it| it.abs() < 1e7),
            unfit("a vertex is nowhere, or too far away")
        );
        let order: Vec<_> = match primitive.indices() {
            Some(_) => reader
                .read_indices()
                .ok_or_else(short)?
                .into_u32()
                .map(|it| points.get(it as usize).copied().ok_or_else(short))
                .collect::<Result<_>>()?,
            None => points,
        };
        let (count, places): (_, fn(usize) -> [usize; 3]) = match primitive.mode() {
            Mode::Triangles => (order.len() / 3, |it| [3 * it, 3 * it + 1, 3 * it + 2]),
            Mode::TriangleStrip => {
                (order.len().saturating_sub(2), |it| [it, it + 1 + it % 2, it + 2 - it % 2])
            }
            Mode::TriangleFan => (order.len().saturating_sub(2), |it| [it + 1, it + 2, 0]),
            _ => return Ok(()),
        };
        if self.triangles.len() + count > MAX_TRIANGLES {
            bail!(
                "the meshes are past the limit of {MAX_TRIANGLES} triangles; export only what collides"
            );
        }
        let is_mirrored = determinant(matrix) < 0.0;
        self.triangles.extend((0..count).map(|number| {
            let [a, b, c] = places(number).map(|it| order[it]);
            Triangle { corners: if is_mirrored { [a, c, b] } else { [a, b, c] }, solid }
        }));
        Ok(())
    }
}

/// What the library's readers take for granted.
fn check(accessor: &Accessor, dimensions: Dimensions, types: &[DataType]) -> Result<()> {
    let is_small = |it: usize| it as u64 <= MAX_FILE_BYTES;
    let is_sound = |view: buffer::View| {
        is_small(view.offset())
            && is_small(view.length())
            && view.stride().is_none_or(|it| it >= accessor.size())
    };
    let is_typed = accessor.dimensions() == dimensions && types.contains(&accessor.data_type());
    let is_plain = accessor.sparse().is_none() && accessor.view().is_some_and(is_sound);
    ensure!(
        is_typed
            && is_plain
            && accessor.count() > 0
            && is_small(accessor.count())
            && is_small(accessor.offset()),
        unfit("an accessor is sparse, empty or of the wrong type")
    );
    Ok(())
}

fn apply(matrix: &Matrix, vector: [f32; 4]) -> [f32; 4] {
    from_fn(|row| (0..4).map(|column| matrix[column][row] * vector[column]).sum())
}

fn determinant([a, b, c, _]: &Matrix) -> f32 {
    (0..3)
        .map(|it| a[it] * (b[(it + 1) % 3] * c[(it + 2) % 3] - b[(it + 2) % 3] * c[(it + 1) % 3]))
        .sum()
}
