//! Keeps a Tiled map from naming a file that the target did not write.

pub const NAMES: [&str; 2] = ["b.tsx", "c.tx"];

/// The attributes whose values the importer opens.
const LINKS: [&str; 2] = ["source", "template"];

/// Whether all that could be a link, in XML or JSON, is plainly one of [`NAMES`]. It goes by the
/// text alone, and errs towards no.
pub fn stay_within(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    // A JSON key could spell a small letter with one of these.
    let has_escaped_letters = text.contains("\\u006") || text.contains("\\u007");
    let mut after_links = LINKS.iter().flat_map(|link| text.split(link).skip(1));
    !has_escaped_letters && after_links.all(is_harmless)
}

fn is_harmless(after_link: &str) -> bool {
    let after_key = after_link.strip_prefix('"').unwrap_or(after_link).trim_start();
    after_key.strip_prefix(['=', ':']).is_none_or(|value| {
        let quoted = value.trim_start().strip_prefix('"').and_then(|it| it.split_once('"'));
        quoted.is_some_and(|(name, _)| NAMES.contains(&name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_links_to_the_targets_own_files_pass() {
        for text in [r#"<tileset source="b.tsx"/><template>"#, r#"{"template" : "c.tx"}"#] {
            assert!(stay_within(text.as_bytes()), "{text}");
        }
        for text in [
            r#"<tileset source="b.tsx"/><tileset source="other.tsx"/>"#,
            r#"<tileset source = 'other.tsx'/>"#,
            r#"<object template="b.tsx/../other.tx"/>"#,
            r#"<object template="template"/>"#,
            r#"{"source":7}"#,
            r#"{"\u0073ource":"other.tsx"}"#,
        ] {
            assert!(!stay_within(text.as_bytes()), "{text}");
        }
    }
}
