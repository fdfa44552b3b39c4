//! The Rust API is what `cargo doc` shows of `throng` and `throng-client`.

use std::fs;
use std::path::Path;

use super::assert_snapshot;

/// The text of some HTML, on one line.
fn text(html: &str) -> String {
    let html = html.replace("<div class=\"where\">", " ");
    let pieces = html.split('<').map(|it| it.split_once('>').map_or(it, |it| it.1));
    let text = Vec::from_iter(String::from_iter(pieces).split_whitespace().map(String::from));
    [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&#39;", "'"),
        ("&amp;", "&"),
        ("( ", "("),
        (", )", ")"),
        (" ⓘ", ""),
    ]
    .iter()
    .fold(text.join(" "), |text, (from, to)| text.replace(from, to))
}

/// What stands between each `start` and the next `end`.
fn parts<'a>(html: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    html.split(start).skip(1).map(move |it| it.split(end).next().unwrap())
}

/// An item's declaration, fields, variants, methods and traits.
fn lines_of(item: &str, page: &str) -> Vec<String> {
    let (page, automatic) =
        page.split_once("id=\"synthetic-implementations\"").unwrap_or((page, ""));
    let (own, traits) = page.split_once("id=\"trait-implementations\"").unwrap_or((page, ""));
    let own =
        own.split("id=\"deref-methods").next().unwrap().split("id=\"implementors").next().unwrap();
    let own = own.split("id=\"foreign-impls").next().unwrap();
    let declaration = text(parts(own, "item-decl\">", "</pre>").next().unwrap());
    let head = declaration.split(" {").next().unwrap();
    let members = parts(own, "<h4 class=\"code-header\">", "</h4>")
        .chain(parts(own, "class=\"variant\">", "</h3>").map(|it| it.split_once("</a>").unwrap().1))
        .chain(parts(own, "class=\"anchor field\">§</a><code>", "</code>"));
    let automatic = automatic.split("id=\"blanket-implementations").next().unwrap();
    let names = [traits, automatic]
        .into_iter()
        .flat_map(|it| parts(it, "<h3 class=\"code-header\">", "</h3>"));
    // The others are the compiler's own, and change with it.
    let is_promised = |it: &String| {
        !["Freeze", "Unpin", "UnwindSafe", "Structural"].iter().any(|name| it.contains(name))
    };
    let traits = Vec::from_iter(names.map(text).filter(is_promised).map(|it| {
        let (name, target) = it.split_once(" for ").unwrap();
        let name = name.split_once(if name.starts_with("impl<") { "> " } else { " " }).unwrap().1;
        if target.starts_with(item.rsplit("::").next().unwrap()) {
            name.into()
        } else {
            format!("{name} for {target}")
        }
    }));
    let traits = (!traits.is_empty()).then(|| format!("impl {}", traits.join(", ")));
    let lines = [head.to_owned()].into_iter().chain(members.map(text)).chain(traits);
    lines.map(|line| format!("{item}: {line}")).collect()
}

#[test]
#[ignore = "it reads what `cargo doc --workspace --no-deps` has written"]
fn is_the_snapshot() {
    let docs = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("doc");
    for name in ["throng", "throng_client"] {
        let all = fs::read_to_string(docs.join(name).join("all.html")).unwrap();
        let list = all.split_once("id=\"main-content\"").unwrap().1;
        let items = parts(list, "<li><a href=\"", "</a>").map(|it| it.split_once("\">").unwrap());
        let lines = items.flat_map(|(page, item)| {
            lines_of(item, &fs::read_to_string(docs.join(name).join(page)).unwrap())
        });
        assert_snapshot(&format!("{name}.txt"), lines);
    }
}
