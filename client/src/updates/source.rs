//! Where a launcher gets parts of a pack from: any HTTP server that takes ranges, or a file.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;

use super::{Error, Result, at};
use crate::login::Portal;

pub(super) enum Source {
    /// Its URL is the pack's.
    Http(Portal),
    File(PathBuf),
}

impl Source {
    /// What a failure to read from it means.
    pub fn blame(&self, error: std::io::Error) -> Error {
        match self {
            Self::Http(_) => Error::Network(error.into()),
            Self::File(_) => Error::Pack(error.into()),
        }
    }

    /// It may give fewer bytes than that.
    pub fn read(&self, range: Range<u64>) -> Result<impl Read + use<>> {
        let reader: Box<dyn Read> = match self {
            Self::File(path) => {
                let mut file = File::open(path).map_err(at(path))?;
                file.seek(SeekFrom::Start(range.start)).map_err(at(path))?;
                Box::new(file)
            }
            Self::Http(Portal(http)) => {
                let wanted = format!("bytes={}-{}", range.start, range.end.saturating_sub(1));
                let response = http.download("", Some(("range", &wanted)))?;
                match response.status().as_u16() {
                    206 => {}
                    200 if range.start == 0 => {}
                    200 => {
                        return Err(Error::Refused(format!(
                            "{}: the server takes no range requests; serve the pack from one that does",
                            http.url()
                        )));
                    }
                    status => return Err(Error::Status(http.url().into(), status)),
                }
                Box::new(response.into_body().into_reader())
            }
        };
        Ok(reader.take(range.end - range.start))
    }
}
