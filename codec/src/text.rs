//! What text from players may hold.

/// Whether a character can break a line, steer a terminal, or turn the text after it around.
pub fn is_disruptive(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
