//! The launcher, and assets on demand. These calls block.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use throng_client::updates::{Assets, Launcher};

use crate::account::ThrongPortal;
use crate::boundary::{ThrongBytes, ThrongText, free, give, given};
use crate::failure::{Failure, ThrongResult, guard};

/// A cache of a world's assets. Any thread may use it.
pub struct ThrongAssets(Assets);

/// Hears how many of the new version's bytes are in place. It must not throw.
pub type ThrongWatcher = Option<extern "C" fn(context: *mut c_void, done: u64, total: u64)>;

/// Brings a folder to the pack at a URL or a path, and gives the folder of that version's files as an answer.
/// With a null source it gives the installed one, or `THRONG_NONE`. The key is in hex, and may be null after
/// the first time. `verify` also checks the files that seem whole.
#[unsafe(no_mangle)]
pub extern "C" fn throng_update(
    folder: ThrongText,
    key: ThrongText,
    source: ThrongText,
    verify: bool,
    watcher: ThrongWatcher,
    context: *mut c_void,
    out: Option<&mut MaybeUninit<ThrongBytes>>,
) -> ThrongResult {
    give(out, || {
        let key = key.optional("key")?.map(str::parse).transpose().map_err(Failure::argument)?;
        let launcher = Launcher::open(folder.get("folder")?.as_ref(), key)?;
        let installed = match source.optional("source")? {
            Some(source) => launcher.update(source, verify, |it| {
                watcher.into_iter().for_each(|watch| watch(context, it.done_bytes, it.total_bytes))
            })?,
            None => launcher.installed().ok_or_else(Failure::none)?,
        };
        Ok(ThrongBytes::answer(&*installed.folder().to_string_lossy()))
    })
}

/// Takes a folder of its own, which is kept below `max_bytes`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_assets_new(
    portal: Option<&ThrongPortal>,
    folder: ThrongText,
    max_bytes: u64,
    out: Option<&mut MaybeUninit<Box<ThrongAssets>>>,
) -> ThrongResult {
    give(out, || {
        Ok(ThrongAssets(Assets::new(
            &given(portal, "portal")?.0,
            folder.get("folder")?.as_ref(),
            max_bytes,
        )?)
        .into())
    })
}

/// The files stay.
#[unsafe(no_mangle)]
pub extern "C" fn throng_assets_free(assets: Option<Box<ThrongAssets>>) {
    free(assets);
}

/// The local file of a template's icon or model, as an answer. It is fetched unless the kept one is current.
#[unsafe(no_mangle)]
pub extern "C" fn throng_assets_get(
    assets: Option<&ThrongAssets>,
    path: ThrongText,
    out: Option<&mut MaybeUninit<ThrongBytes>>,
) -> ThrongResult {
    give(out, || {
        Ok(ThrongBytes::answer(
            &*given(assets, "assets")?.0.get(path.get("path")?)?.to_string_lossy(),
        ))
    })
}

/// Has each asset checked again, as after `THRONG_EVENT_CONTENT_CHANGED`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_assets_forget(assets: Option<&ThrongAssets>) -> ThrongResult {
    guard(|| given(assets, "assets").map(|it| it.0.forget()))
}
