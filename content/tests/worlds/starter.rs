//! The world that is built in.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use tempfile::tempdir;
use throng_content::schema::{Aim, Effect};
use throng_content::{Content, Map, WorldFormat, key_of};

use crate::fixture::open;

/// The paths and texts of all that lies in a folder.
fn files_in(root: &Path, folder: &Path) -> Vec<(String, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| match path.strip_prefix(root).unwrap().to_str() {
        Some(name) if path.is_file() => vec![(name.to_owned(), fs::read_to_string(&path).unwrap())],
        _ => files_in(root, &path),
    });
    let mut files: Vec<_> = files.collect();
    files.sort();
    files
}

fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("starter");
    files_in(&root, &root)
}

#[test]
fn it_is_written_out_whole_and_over_nothing() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("world.toml"), "mine").unwrap();
    assert!(WorldFormat::default().write_starter(folder.path()).is_err());
    assert_eq!(files_in(folder.path(), folder.path()), [("world.toml".into(), "mine".into())]);

    let world = folder.path().join("new");
    assert_eq!(WorldFormat::default().write_starter(&world).unwrap(), sources().len() + 2);
    assert_eq!(open(&world).unwrap().version, Content::starter().version);
    let spells = fs::read_to_string(world.join("rules/spells.toml")).unwrap();
    let schema = spells.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
    assert!(world.join("rules").join(schema).is_file());
}

#[test]
fn every_skill_can_be_raised() {
    let rules = Content::starter().rules;
    let learners = rules.classes.entries().iter().map(|class| &class.value);
    let spells =
        learners.flat_map(|it| it.spells.iter().chain(&it.trained_spells).chain(&it.attack));
    let spells = spells.map(|&spell| rules.spells.get(spell).unwrap().skill);
    let objects =
        rules.spawns.entries().iter().filter_map(|spawn| rules.objects.get(spawn.value.object?));
    let raised =
        spells.chain(objects.map(|object| object.skill)).chain([rules.combat.resisting_skill]);
    let raised = raised.chain(rules.recipes.entries().iter().map(|it| it.value.skill));
    let raised: HashSet<_> = raised.flatten().map(u32::from).collect();
    assert_eq!((raised.len(), rules.skills.entries().len()), (28, 28));
}

#[test]
fn every_trained_spell_has_a_trainer_and_every_aim_and_effect_a_spell() {
    let rules = Content::starter().rules;
    for spell in rules.classes.entries().iter().flat_map(|class| &class.value.trained_spells) {
        assert!(rules.creatures.entries().iter().any(|it| it.value.teaches.contains(spell)));
    }
    let spells = || rules.spells.entries().iter().map(|spell| &spell.value);
    assert!(Aim::ALL.iter().all(|&aim| spells().any(|spell| spell.aim == aim)));
    let effects = spells().flat_map(|spell| &spell.effects).map(std::mem::discriminant::<Effect>);
    assert_eq!(effects.collect::<HashSet<_>>().len(), 12);
}

#[test]
fn the_vale_has_no_sealed_pocket_and_no_pit() {
    let vale = &Content::starter().maps[0];
    let floors = vale.sector([0, 0]);
    assert_eq!(floors.len(), (vale.width() * vale.height()) as usize);
    let (mut open, mut seen) = (vec![128 * 256 + 128], HashSet::new());
    while let Some(cell) = open.pop() {
        let near = [cell - 1, cell + 1, cell - 256, cell + 256].into_iter();
        open.extend(
            near.filter(|&next| floors[next].abs_diff(floors[cell]) <= 16 && seen.insert(next)),
        );
    }
    assert_eq!(seen.len(), vale.walkable());
}

#[test]
fn on_other_maps_nothing_refers_to_its_own() {
    let starter = Content::starter();
    let on = |seed| starter.clone().on_maps(vec![Map::generate(64, seed).unwrap()]);
    let (moved, rules) = (on(1), on(1).rules);
    assert_eq!(
        HashSet::from([starter.version, moved.version, on(1).version, on(2).version]).len(),
        3
    );
    assert!(rules.creatures.entries().is_empty() && rules.spawns.entries().is_empty());
    assert!(
        rules
            .races
            .entries()
            .iter()
            .all(|it| it.value.starts.is_empty() && it.value.spells.is_empty())
    );
    for class in rules.classes.entries().iter().map(|class| &class.value) {
        let mut spells = class.spells.iter().chain(&class.trained_spells).chain(&class.attack);
        assert!(spells.all(|&spell| rules.spells.get(spell).is_some()));
    }
    assert_eq!(moved.card("spells", key_of("fireball"), "de").unwrap().name, "Feuerball");
    assert_eq!(moved.card("spells", key_of("call_hound"), ""), None);
    assert!(!moved.card("classes", key_of("ranger"), "").unwrap().details.contains("call_hound"));
    Content::bare(Vec::new()).on_maps(Vec::new());
}

#[test]
fn no_slip_in_its_files_makes_the_loader_panic() {
    const VALUES: [&str; 10] =
        ["0", "-1", "255", "1e9", "''", "'vale'", "[]", "[16383, 16383]", "{}", "[{}]"];
    let (sources, mut random) = (sources(), fastrand::Rng::with_seed(1));
    for _ in 0..100 {
        let mut files = sources.clone();
        for (_, text) in files.iter_mut().filter(|(path, _)| path.ends_with(".toml")) {
            let slip = |line: &str| match line.split_once(" = ") {
                Some((key, _))
                    if random.u8(..30) == 0 && line.ends_with(|it| it != '[' && it != ',') =>
                {
                    format!("{key} = {}\n", VALUES[random.usize(..VALUES.len())])
                }
                _ => format!("{line}\n"),
            };
            *text = text.lines().map(slip).collect();
        }
        let files: Vec<_> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
        assert!(Content::from_files(&files).is_err());
    }
}
