//! Which texts the realm stores, and when two names are the same.

use std::ops::RangeInclusive;

use caseless::Caseless;
use throng_codec::Refusal;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::{GeneralSecurityProfile, RestrictionLevel, RestrictionLevelDetection};

use crate::limits::{ACCOUNT_NAME, CHARACTER_NAME, LABEL_BYTES, TEXT_BYTES};

/// More than any name takes before it is normalised.
const TYPED_BYTES: usize = 1024;

/// A name that may be taken.
#[derive(Debug)]
pub(crate) struct Name {
    /// As it is shown.
    pub text: String,
    pub key: String,
}

impl Name {
    pub fn of_character(typed: &str) -> Result<Self, Refusal> {
        let name = Self::new(typed, CHARACTER_NAME, " -'")?;
        // One letter of another alphabet would let a player pass for somebody else.
        let letters: String = name.text.chars().filter(|&it| is_letter(it)).collect();
        let is_one_script = letters.check_restriction_level(RestrictionLevel::HighlyRestrictive);
        if is_one_script { Ok(name) } else { Err(Refusal::NAME_SCRIPTS) }
    }

    pub fn of_account(typed: &str) -> Result<Self, Refusal> {
        Self::new(typed, ACCOUNT_NAME, " -'_.@+")
    }

    fn new(typed: &str, length: RangeInclusive<usize>, joiners: &str) -> Result<Self, Refusal> {
        let text: String = typed.chars().take(TYPED_BYTES).nfkc().collect();
        if !length.contains(&text.chars().count()) {
            return Err(Refusal::NAME_LENGTH);
        }
        let is_word = |word: &str| {
            word.starts_with(|it| !is_combining_mark(it)) && word.chars().all(is_letter)
        };
        if !text.split(|it| joiners.contains(it)).all(is_word) {
            return Err(Refusal::NAME_SYMBOLS);
        }
        Ok(Self { key: name_key(&text), text })
    }
}

/// Unicode's profile for identifiers leaves out what is invisible, obsolete or decorative.
fn is_letter(letter: char) -> bool {
    (letter.is_alphanumeric() || is_combining_mark(letter)) && letter.identifier_allowed()
}

/// What two texts share if they are the same name: Unicode's compatibility caseless form. Control
/// characters, which no name has and not every database takes, become U+FFFD.
pub fn name_key(typed: &str) -> String {
    if typed.len() <= TYPED_BYTES && typed.bytes().all(|it| (b' '..=b'~').contains(&it)) {
        return typed.to_ascii_lowercase();
    }
    let printable = |it: char| if it.is_control() { char::REPLACEMENT_CHARACTER } else { it };
    let letters = typed.chars().take(TYPED_BYTES).map(printable);
    letters.nfd().default_case_fold().nfkd().default_case_fold().nfkc().collect()
}

pub(crate) fn check_label(label: &str) -> Result<(), Refusal> {
    let is_allowed = |it: u8| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-' | b'/');
    let is_good = (1..=LABEL_BYTES).contains(&label.len()) && label.bytes().all(is_allowed);
    if is_good { Ok(()) } else { Err(Refusal::BAD_LABEL) }
}

pub(crate) fn check_text(text: &str) -> Result<(), Refusal> {
    let is_good = (1..=TEXT_BYTES).contains(&text.len()) && !text.contains(char::is_control);
    if is_good { Ok(()) } else { Err(Refusal::BAD_TEXT) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_share_a_key_and_other_names_do_not() {
        let same = [
            ["Zoë", "ZOE\u{308}"],
            ["Straße", "STRASSE"],
            ["Ｋａｉ", "kai"],
            ["\u{212a}ai", "Kai"],
            ["ﬁnn", "Finn"],
            ["ΟΔΥΣΣΕΥΣ", "οδυσσευς"],
        ];
        for names in same {
            let [one, other] = names.map(|name| Name::of_character(name).unwrap().key);
            assert_eq!(one, other);
        }
        assert_ne!(name_key("Zoë"), name_key("Zoe"));
    }

    #[test]
    fn names_in_living_scripts_are_taken() {
        for name in ["O'Neil", "Anne-Marie 2", "Иван", "田中ひろ", "민수", "अर्जुन", "محمد", "สมชาย"]
        {
            assert_eq!(Name::of_character(name).unwrap().text, name);
        }
        assert!(Name::of_account("ada.l+game@example.com").is_ok());
    }

    #[test]
    fn names_that_hide_deceive_or_inject_are_refused_with_the_cause() {
        let refused = [
            ("A", Refusal::NAME_LENGTH),
            (&"a".repeat(25), Refusal::NAME_LENGTH),
            ("\u{fdfa}\u{fdfa}", Refusal::NAME_LENGTH),
            (" Kai", Refusal::NAME_SYMBOLS),
            ("Ka  i", Refusal::NAME_SYMBOLS),
            ("Ka\u{200b}i", Refusal::NAME_SYMBOLS),
            ("Kai\u{fe0f}", Refusal::NAME_SYMBOLS),
            ("Kai\u{3164}", Refusal::NAME_SYMBOLS),
            ("\u{202e}Kai", Refusal::NAME_SYMBOLS),
            ("\u{301}Kai", Refusal::NAME_SYMBOLS),
            ("<b>Kai", Refusal::NAME_SYMBOLS),
            ("Kai\0", Refusal::NAME_SYMBOLS),
            ("K\u{430}i", Refusal::NAME_SCRIPTS),
        ];
        for (name, refusal) in refused {
            assert_eq!(Name::of_character(name).unwrap_err(), refusal, "{name:?}");
        }
    }
}
