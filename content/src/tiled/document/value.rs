//! Attributes and properties. They stay text until a rule asks for them, so that a map is never
//! refused over a value that does not matter.

use std::path::Path;
use std::rc::Rc;

use crate::error::{Fault, MapError, quoted};
use crate::limits::{MAX_HEIGHT_M, MAX_NAME_BYTES};

/// Beyond any map's pixels, and so far within `f64` that sums and rotations stay finite.
const MAX_MAGNITUDE: f64 = 1e12;

/// Heights are in 1/32 m.
pub(crate) const UNITS_PER_M: i16 = 32;

const _: () = assert!(MAX_HEIGHT_M < i16::MAX / UNITS_PER_M);

/// A line of a file.
#[derive(Clone)]
pub(crate) struct Place {
    pub file: Rc<Path>,
    pub line: usize,
}

impl Place {
    pub fn error(&self, cause: impl Into<String>, cure: impl Into<String>) -> MapError {
        self.blame(Fault::new(cause, cure))
    }

    pub fn blame(&self, fault: Fault) -> MapError {
        fault.at(&self.file, self.line)
    }
}

/// A named value. It is cheap to clone, since many objects may inherit it.
#[derive(Clone)]
pub(crate) struct Value {
    pub name: Rc<str>,
    pub text: Rc<str>,
    pub place: Place,
}

impl Value {
    pub fn new(name: &str, text: &str, place: Place) -> Self {
        Self { name: name.into(), text: text.into(), place }
    }

    /// Compares in any letter case.
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_true(&self) -> bool {
        self.is("true") || self.is("1")
    }

    /// For a switch that must not be off because of a typo.
    pub fn boolean(&self) -> Result<bool, MapError> {
        let is_known = self.is_true() || self.is("false") || self.is("0");
        if is_known { Ok(self.is_true()) } else { Err(self.invalid("write true or false")) }
    }

    pub fn short_text(&self) -> Result<&str, MapError> {
        if self.text.len() > MAX_NAME_BYTES {
            return Err(self.invalid(format!("shorten it to {MAX_NAME_BYTES} bytes")));
        }
        Ok(self.text.trim())
    }

    pub fn number(&self) -> Result<f64, MapError> {
        let number =
            self.short_text()?.parse().ok().filter(|number: &f64| number.abs() <= MAX_MAGNITUDE);
        number.ok_or_else(|| {
            self.invalid(format!("write a number from -{MAX_MAGNITUDE:e} to {MAX_MAGNITUDE:e}"))
        })
    }

    /// A whole number from `min` to `max`, which a float property may spell `3.0`.
    pub fn whole(&self, min: i64, max: i64) -> Result<i64, MapError> {
        let fits = |number: &f64| number.fract() == 0.0 && (min..=max).contains(&(*number as i64));
        let number = self.number().ok().filter(fits).map(|number| number as i64);
        number.ok_or_else(|| self.invalid(format!("write a whole number from {min} to {max}")))
    }

    pub fn unsigned(&self) -> Result<u32, MapError> {
        Ok(self.whole(0, u32::MAX.into())? as u32)
    }

    /// Metres from `min_m` to the limit, as the nearest 1/32 m.
    pub fn metres(&self, min_m: i16) -> Result<i16, MapError> {
        let fits = |metres: &f64| (min_m.into()..=MAX_HEIGHT_M.into()).contains(metres);
        let metres = self.number().ok().filter(fits).ok_or_else(|| {
            self.invalid(format!("write a number of metres from {min_m} to {MAX_HEIGHT_M}"))
        })?;
        Ok((metres * f64::from(UNITS_PER_M)).round() as i16)
    }

    pub fn height(&self) -> Result<i16, MapError> {
        self.metres(-MAX_HEIGHT_M)
    }

    pub fn invalid(&self, cure: impl Into<String>) -> MapError {
        self.place.error(format!("{} cannot be {}", self.name, quoted(&self.text)), cure)
    }
}
