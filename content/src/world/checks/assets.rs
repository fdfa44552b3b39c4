//! Icons, models and animations exist.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::{Draft, Key};
use crate::error::{quoted, reported};
use crate::limits::MAX_GLTF_BYTES;
use crate::origin::Origin;
use crate::world::cards::{entries, shelves};
use crate::world::listing::ASSETS;
use crate::world::problem::Report;
use crate::world::suggest::{did_you_mean, nearest, one_of};

/// The names of a file's clips, or why it has none.
type Clips = Result<Vec<String>, String>;

pub(super) fn check(draft: &Draft, report: &mut Report) {
    let mut clips = BTreeMap::new();
    for (table, _) in shelves() {
        for (id, entry) in entries(&draft.document[table]) {
            for name in ["icon", "model", "animation"] {
                let Some(asset) = entry[name].as_str().filter(|asset| !asset.is_empty()) else {
                    continue;
                };
                let key = draft.table(table).get(id).get(name);
                let clip = asset.split_once('#').filter(|_| name == "animation");
                if exists(draft, &key, clip.map_or(asset, |(file, _)| file), report)
                    && let Some((file, clip)) = clip
                {
                    let clips = clips.entry(file).or_insert_with(|| clips_of(draft.origin, file));
                    has_clip(&key, clips, clip, report);
                }
            }
        }
    }
}

/// Letter case counts, even where the file system ignores it.
fn exists(draft: &Draft, key: &Key, file: &str, report: &mut Report) -> bool {
    if draft.listing.files.contains(&format!("{ASSETS}{file}")) {
        return true;
    }
    let assets = || draft.listing.assets().take_while(|_| !report.is_full());
    let name = file.rsplit(['/', '\\']).next();
    let cure = nearest(file, assets())
        .or_else(|| assets().find(|asset| asset.rsplit('/').next() == name))
        .map_or("add the file, and give its path from that folder".into(), did_you_mean);
    key.blame(report, format!("names {}, which is not in {ASSETS}", quoted(file)), cure);
    false
}

fn has_clip(key: &Key, clips: &Clips, clip: &str, report: &mut Report) {
    match clips {
        Ok(clips) if clips.iter().any(|name| name == clip) => {}
        Ok(clips) => {
            let names = clips.iter().map(String::as_str);
            let cure = if clips.is_empty() {
                "export it with its clips".into()
            } else {
                one_of(clip, names)
            };
            key.blame(
                report,
                format!("names the clip {}, which its file lacks", quoted(clip)),
                cure,
            );
        }
        Err(why) => key.blame(
            report,
            format!("names a clip of a file that cannot be read as glTF: {why}"),
            "export it as .gltf or .glb, or leave out the # and the clip",
        ),
    }
}

fn clips_of(origin: Origin, file: &str) -> Clips {
    #[derive(Deserialize)]
    struct Gltf {
        #[serde(default)]
        animations: Vec<Clip>,
    }
    #[derive(Deserialize)]
    struct Clip {
        name: Option<String>,
    }
    let bytes = origin.read(&Path::new(ASSETS).join(file), MAX_GLTF_BYTES).map_err(reported)?;
    let bytes = bytes.ok_or(format!("it is past the limit of {} MiB", MAX_GLTF_BYTES >> 20))?;
    let json = json_of(&bytes).ok_or("it is cut short")?;
    let gltf: Gltf = serde_json::from_slice(json).map_err(reported)?;
    Ok(gltf.animations.into_iter().filter_map(|clip| clip.name).collect())
}

/// A binary file has a header of 12 bytes, and then the JSON's length, its tag and itself.
fn json_of(bytes: &[u8]) -> Option<&[u8]> {
    if !bytes.starts_with(b"glTF") {
        return Some(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
    }
    let length = u32::from_le_bytes(*bytes.get(12..)?.first_chunk()?);
    bytes.get(20..)?.get(..length as usize)
}
