//! A world's way into a pack, and out of it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use throng_pack::limits::CONTENT_BYTES;
use throng_pack::{ASSETS, Audience, Builder, CONTENT, Error, Pack, Sources};

use super::assets::Assets;
use super::listing::Listing;
use super::problem::{Problems, Report};
use super::{Content, WorldFormat};
use crate::origin::{Origin, resolve};

impl WorldFormat {
    /// Checks the world in a folder, and adds its content and its assets to a pack. For a server the
    /// content is just the files that checking it has read.
    #[doc(hidden)]
    pub fn pack(
        &self,
        folder: &Path,
        builder: &mut Builder<impl Read + Write + Seek>,
    ) -> Result<Content, Problems> {
        let ((root, listing, report), read_so_far) =
            (Listing::survey(folder), RefCell::new(BTreeMap::new()));
        let read = |path: &str, max_bytes| {
            let bytes = Origin::Folder(&root).read(Path::new(path), max_bytes)?;
            read_so_far.borrow_mut().extend(bytes.clone().map(|bytes| (path.to_owned(), bytes)));
            Ok(bytes)
        };
        let content = self.read(Origin::Other(&read), &listing, report)?;
        let mut sources = Sources::default();
        let is_asset = |path: &String| path.starts_with(ASSETS) && listing.files.contains(path);
        sources.files.extend(read_so_far.take().into_iter().filter(|(path, _)| !is_asset(path)));
        let archive = match builder.label().audience {
            _ if sources.files.iter().map(|it| it.1.len() as u64).sum::<u64>()
                > CONTENT_BYTES / 2 =>
            {
                Err(Error::TooLarge("the content"))
            }
            Audience::Server => sources.to_bytes(),
            Audience::Client => content.catalogue().to_bytes(),
        };
        let added = archive.and_then(|bytes| builder.add(CONTENT, false, &bytes[..]));
        added.map_err(|error| Problems::of_file(folder, error))?;
        for path in listing.files.iter().filter(|path| is_asset(path)) {
            let added = open_plain(&root, path)
                .map_err(Error::from)
                .and_then(|file| builder.add(path, false, file));
            added.map_err(|error| Problems::of_file(Path::new(path), error))?;
        }
        Ok(content)
    }

    pub(super) fn load_pack(&self, file: &Path) -> Result<Content, Problems> {
        let refuse = |error| Problems::of_file(file, error);
        let pack =
            Pack::open(file, None).and_then(|pack| pack.verify().map(|()| pack)).map_err(refuse)?;
        let manifest = pack.head().manifest();
        if manifest.label.audience != Audience::Server {
            return Err(Problems::of_file(
                file,
                "this is the players' pack; build the server's without --client",
            ));
        }
        let archive = read_packed(&pack, CONTENT, CONTENT_BYTES).map_err(Error::from);
        let sources =
            archive.and_then(|it| Sources::from_bytes(&it.unwrap_or_default())).map_err(refuse)?;
        let sources = BTreeMap::from_iter(sources.files);
        let assets =
            manifest.files.iter().map(|it| &it.path).filter(|path| path.starts_with(ASSETS));
        let listing = Listing::of_paths(sources.keys().chain(assets).map(String::as_str));
        let read = |path: &str, max_bytes| match sources.get(path) {
            Some(bytes) => Ok((bytes.len() as u64 <= max_bytes).then(|| bytes.clone())),
            None => read_packed(&pack, path, max_bytes),
        };
        let content = self.read(Origin::Other(&read), &listing, Report::default())?;
        Ok(content.with(Assets::Pack(pack)))
    }
}

impl Content {
    /// The pack that it has been read from.
    #[doc(hidden)]
    pub fn pack(&self) -> Option<&Pack> {
        if let Assets::Pack(pack) = &*self.assets { Some(pack) } else { None }
    }
}

/// Opening a pipe would wait for a writer. A link must not give players what is the server's.
fn open_plain(root: &Path, path: &str) -> io::Result<File> {
    let real = resolve(root, Path::new(path))?;
    if !real.starts_with(root.join(ASSETS).canonicalize()?) {
        return Err(io::Error::other("a link leads out of assets; put the file itself there"));
    }
    if real.is_file() { File::open(real) } else { Err(io::Error::other("not a regular file")) }
}

fn read_packed(pack: &Arc<Pack>, path: &str, max_bytes: u64) -> io::Result<Option<Vec<u8>>> {
    let (manifest, mut bytes) = (pack.head().manifest(), Vec::new());
    let file = manifest.file(path).ok_or(ErrorKind::NotFound)?;
    let fits = manifest.len_of(file) <= max_bytes;
    fits.then(|| pack.reader(file).read_to_end(&mut bytes).map(|_| bytes)).transpose()
}
