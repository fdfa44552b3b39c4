//! `throng map info`.

use std::path::Path;

use anyhow::Result;
use serde_json::json;
use throng_content::Map;

use crate::report::Format;

pub(crate) fn run(file: &Path, format: Format) -> Result<()> {
    let map = Map::load(file)?;
    format.print(&json!({
        "width": map.width(),
        "height": map.height(),
        "walkable": map.walkable(),
        "warps": map.warps().len(),
        "spawns": map.spawns().len(),
    }))
}
