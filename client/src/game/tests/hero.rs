use std::time::Duration;

use throng_codec::play::*;
use throng_codec::{EntityId, Key, Message};
use throng_content::schema;

use super::Stage;
use crate::Event;
use crate::game::Stat;

const BOLT: Key = Key::of("bolt");

fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

#[test]
fn the_stats_are_those_of_the_content_in_its_order() {
    assert_eq!(Stat::ALL.len(), schema::Stat::ALL.len());
    assert_eq!(
        [Stat::STAMINA, Stat::SPEED, Stat::ARMOUR, Stat::DAMAGE, Stat::RARE_DROPS].map(|it| it.0),
        {
            use schema::Stat::*;
            [Stamina, Speed, Armour, Damage, RareDrops].map(|it| it as u8)
        }
    );
}

#[test]
fn the_hero_is_what_the_server_last_said_until_an_interruption() {
    let mut stage = Stage::joined();
    let ratings = [Rating::new(Key::of("a"), -250_000)];
    let ratings = ratings[..].into();
    stage.say(&Sheet::new(3, 20, 132, 5, ratings, [150_500_000][..].into(), ratings));
    stage.say(&Skills::new(ratings));
    stage.say(&Spellbook::new([BOLT][..].into(), Key::NONE));
    stage.say(&Conditions::new([Affliction::new(BOLT, 2, 0, Some(900))][..].into()));
    stage.say(&Bindings::new([Binding::new(BOLT, 4, true, 2)][..].into()));
    stage.say(&Pet::new(Some(EntityId(8))));
    use Event::*;
    assert_eq!(
        stage.events(),
        [
            SheetChanged,
            SkillsChanged,
            SpellbookChanged,
            ConditionsChanged,
            BindingsChanged,
            PetChanged
        ]
    );
    stage.pass(400_000);
    let (hero, sheet) = (stage.session.hero(), stage.session.hero().sheet());
    assert_eq!((sheet.level, sheet.attribute("a"), sheet.attribute("b")), (3, -250_000, 0));
    assert_eq!(
        [sheet.stat(Stat::HEALTH), sheet.stat(Stat::MANA), sheet.resistance("a")],
        [150.5, 0.0, -0.25]
    );
    assert!(hero.knows("bolt") && hero.skill("a") < 0 && hero.pet().is_some());
    assert_eq!(hero.condition("bolt").and_then(|it| it.remaining), Some(ms(500)));
    assert_eq!(hero.bindings().next().map(|it| it.remaining), Some(ms(1600)));
    stage.interrupt();
    let hero = stage.session.hero();
    assert!(hero.sheet().level == 0 && hero.spells().is_empty() && hero.pet().is_none());
}

#[test]
fn a_cast_lasts_until_it_is_done_or_denied_but_outlasts_a_second_try() {
    let mut stage = Stage::joined();
    stage.say(&CastBegun::new(BOLT, 2000, 1500));
    stage.pass(500_000);
    stage.say(&Denied::new(Cast::TAG, BOLT, Denial::CASTING));
    stage.say(&Denied::new(Learn::TAG, BOLT, Denial::ALREADY_LEARNT));
    stage.say(&Denied::new(Cast::TAG, Key(1), Denial::NOT_LEARNT));
    let hero = stage.session.hero();
    assert_eq!(
        (hero.casting().map(|it| it.remaining), hero.global_cooldown()),
        (Some(ms(1500)), ms(1000))
    );
    stage.say(&Denied::new(Cast::TAG, BOLT, Denial::MOVED));
    assert_eq!(stage.session.hero().casting(), None);

    stage.say(&CastBegun::new(BOLT, 0, 0));
    stage.say(&CastDone::new(BOLT, 700));
    stage.pass(200_000);
    let hero = stage.session.hero();
    assert_eq!(
        (hero.casting(), hero.cooldown("bolt"), hero.global_cooldown()),
        (None, ms(500), ms(800))
    );
    stage.pass(500_000);
    assert_eq!(stage.session.hero().cooldowns().count(), 0);
}

#[test]
fn death_zones_duels_and_matches_begin_and_end() {
    let (mut stage, rival) = (Stage::joined(), EntityId(4));
    let state = |stage: &Stage| {
        let hero = stage.session.hero();
        (hero.respawn_in(), hero.zone(), hero.duel(), hero.battleground().map(|it| it.scores))
    };
    stage.say(&Died::new(None, 3000));
    stage.say(&EnteredZone::new(BOLT));
    stage.say(&DuelNews::new(rival, None));
    stage.say(&MatchNews::new(BOLT, MatchPhase::PLAYING, 1, [2, 3], 9, None));
    assert_eq!(stage.events()[0], Event::Died(Died::new(None, 3000)));
    assert_eq!(state(&stage), (Some(ms(3000)), Some(BOLT), Some(rival), Some([2, 3])));
    stage.say(&Respawned::new());
    stage.say(&EnteredZone::new(Key::NONE));
    stage.say(&DuelNews::new(rival, Some(Ending::WON)));
    stage.say(&MatchNews::new(BOLT, MatchPhase::OVER, 1, [2, 3], 0, Some(Ending::LOST)));
    assert_eq!(state(&stage), (None, None, None, None));
}
