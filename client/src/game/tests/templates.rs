use throng_codec::Key;
use throng_codec::play::{ContentVersion, Shelf, Template, TemplateRequest};

use super::Stage;
use crate::Event;
use crate::game::RestoreError;

const WOLF: Key = Key::of("wolf");

fn stage(version: u64) -> Stage {
    let mut stage = Stage::joined();
    stage.say(&ContentVersion::new(version));
    stage
}

fn template<'a>(version: u64, key: Key, id: &'a str, name: &'a str) -> Template<'a> {
    Template::new(version, Shelf::CREATURES, key, id, name, "", "", "", "", "{}")
}

/// Looks the wolf up, and runs a frame.
fn wolf(stage: &mut Stage) -> Option<String> {
    let name = stage.session.template(Shelf::CREATURES, "wolf").map(|it| it.name.clone());
    stage.pass(100_000);
    name
}

fn asked(stage: &Stage) -> usize {
    stage.heard::<TemplateRequest>().len()
}

#[test]
fn a_template_is_asked_for_once_and_again_only_without_an_answer_or_for_new_content() {
    let mut stage = stage(1);
    assert!((0..20).all(|_| wolf(&mut stage).is_none()) && asked(&stage) == 1);
    stage.pass(100_000);
    assert_eq!(asked(&stage), 2);
    (0..2).for_each(|_| stage.say(&template(1, WOLF, "wolf", "Wolf")));
    assert_eq!(stage.events(), [Event::Template(Shelf::CREATURES, WOLF)]);

    stage.interrupt();
    stage.join();
    stage.say(&ContentVersion::new(1));
    assert_eq!((wolf(&mut stage).as_deref(), asked(&stage)), (Some("Wolf"), 2));

    stage.say(&ContentVersion::new(2));
    assert_eq!((stage.events(), wolf(&mut stage)), (vec![Event::ContentChanged], None));
    stage.say(&template(1, WOLF, "wolf", "Wolf"));
    assert_eq!((wolf(&mut stage), asked(&stage)), (None, 4));
    stage.say(&template(2, WOLF, "", ""));
    assert!((0..30).all(|_| wolf(&mut stage).is_none()) && asked(&stage) == 4);
}

#[test]
fn an_answer_in_the_language_before_is_not_kept() {
    let mut stage = stage(1);
    wolf(&mut stage);
    stage.session.set_language("fr");
    stage.say(&template(1, WOLF, "wolf", "Wolf"));
    assert_eq!(wolf(&mut stage), None);
    assert_eq!(stage.heard::<TemplateRequest>()[1].language, "fr");
    stage.say(&template(1, WOLF, "wolf", "Loup"));
    assert_eq!(wolf(&mut stage).as_deref(), Some("Loup"));
}

#[test]
fn many_requests_are_paced_and_all_are_made_in_the_end() {
    let mut stage = stage(1);
    (1..=200).for_each(|key| _ = stage.session.template(Shelf::CREATURES, Key(key)));
    (0..100).for_each(|_| stage.pass(1000));
    assert_eq!(asked(&stage), 16);
    (0..100).for_each(|_| stage.pass(10_000));
    assert_eq!(asked(&stage), 64);
    for key in 1..=200 {
        stage.say(&template(1, Key(key), "a", ""));
        stage.pass(10_000);
    }
    assert_eq!((asked(&stage), stage.events().len()), (200, 200));
}

#[test]
fn the_oldest_templates_make_room() {
    let (mut stage, name) = (stage(1), "n".repeat(900_000));
    for key in (1..=20).map(Key) {
        stage.session.template(Shelf::CREATURES, key);
        stage.pass(100_000);
        stage.say(&template(1, key, "a", &name));
    }
    let is_kept = |key| stage.session.template(Shelf::CREATURES, Key(key)).is_some();
    assert_eq!([2, 3, 20].map(is_kept), [false, true, true]);
}

#[test]
fn a_saved_cache_serves_the_same_content_and_language() {
    let mut first = stage(1);
    wolf(&mut first);
    first.say(&template(1, WOLF, "wolf", "Wolf"));
    let saved = first.session.save_templates();
    for (version, name) in [(1, Some("Wolf")), (2, None)] {
        let mut next = Stage::connected();
        assert_eq!(next.session.restore_templates(&saved), Ok(()));
        next.join();
        next.say(&ContentVersion::new(version));
        assert_eq!(wolf(&mut next).as_deref(), name);
    }
    assert_eq!(stage(2).session.restore_templates(&saved), Err(RestoreError::Outdated));
    for len in 0..saved.len() {
        assert_eq!(first.session.restore_templates(&saved[..len]), Err(RestoreError::Unreadable));
    }
    first.session.set_language("fr");
    assert_eq!(first.session.restore_templates(&saved), Err(RestoreError::Outdated));
}
