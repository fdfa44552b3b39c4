//! What players write to each other.

use throng_codec::Refusal;

use crate::desk::{Decided, require};

/// Refuses text that is longer than `max_bytes`, or that could break a line or turn what follows it
/// around. `lines` allows line feeds.
pub(crate) fn check_prose(text: &str, max_bytes: usize, lines: bool) -> Decided<()> {
    let is_forbidden = |letter| throng_codec::is_disruptive(letter) && !(lines && letter == '\n');
    require(text.len() <= max_bytes, Refusal::TEXT_TOO_LONG)?;
    require(!text.contains(is_forbidden), Refusal::CONTROL_CHARACTER)
}
