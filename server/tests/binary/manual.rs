//! The manual's links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

fn pages(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|it| pages(it.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|it| it == "md").then_some(path)),
    }
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    text.lines().filter(|it| it.starts_with('#')).any(|heading| {
        let letters = heading.chars().filter(|it| it.is_alphanumeric() || " -_".contains(*it));
        String::from_iter(letters).trim().replace(' ', "-") == anchor
    })
}

#[test]
fn each_link_has_its_file_and_its_heading() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let (mut links, mut broken) = (0, Vec::new());
    for page in ["docs", "README.md", "SECURITY.md", "CONTRIBUTING.md"]
        .map(|it| pages(root.join(it)))
        .concat()
    {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|it| it.split(')').next());
        for link in targets.filter(|it| !it.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            links += 1;
            if !file.exists() || !anchor.is_empty() && !has_heading(&file, anchor) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(links > 100 && broken.is_empty(), "{broken:#?}");
}
