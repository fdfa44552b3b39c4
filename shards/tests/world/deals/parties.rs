//! Parties and raids.

use throng_client::Refusal;
use throng_client::deal::PartyRoster;

use super::town::{ADA, BO, CY, town};
use crate::stage::{EAST, Stage};

fn roster(stage: &Stage, actor: usize) -> Option<(u64, Vec<&str>)> {
    let PartyRoster { leader, members, .. } = stage.actors[actor].session.party()?;
    Some((leader, members.iter().map(|it| it.name).collect()))
}

#[test]
fn a_party_holds_5_and_a_raid_50() {
    let (mut stage, _) = town("");
    let mut invite = |number: usize| {
        let name = format!("Guest {number}");
        let guest = stage.enter(&name, [20.0, 32.0]);
        if number == 5 {
            assert_eq!(stage.deal(ADA, |it| it.invite_to_party(&name)), Err(Refusal::PARTY_FULL));
            stage.deal(ADA, |it| it.convert_party(true)).unwrap();
        }
        let invited = stage.deal(ADA, |it| it.invite_to_party(&name));
        let joined = invited.and_then(|()| stage.accept(guest));
        stage.actors[guest].session.close();
        joined
    };
    (1..50).for_each(|number| invite(number).unwrap());
    assert_eq!(invite(50), Err(Refusal::PARTY_FULL));
    assert_eq!(stage.deal(ADA, |it| it.convert_party(false)), Err(Refusal::PARTY_FULL));
    assert_eq!(roster(&stage, ADA).unwrap().1.len(), 50);
}

#[test]
fn only_the_leader_decides_and_the_party_outlasts_a_crash_and_its_leader() {
    let (mut stage, _) = town("");
    let [ada, bo, cy] = [ADA, BO, CY].map(|actor| stage.actors[actor].character());
    assert_eq!(stage.deal(ADA, |it| it.invite_to_party("Ada")), Err(Refusal::ONESELF));
    stage.deal(CY, |it| it.ignore("Bo")).unwrap();
    assert_eq!(stage.deal(BO, |it| it.invite_to_party("Cy")), Err(Refusal::IGNORED));
    stage.form_party(&[BO, CY]);
    assert_eq!(stage.deal(BO, |it| it.kick_from_party(cy)), Err(Refusal::NOT_LEADER));
    stage.deal(BO, |it| it.say_to_party("hi")).unwrap();
    assert_eq!(stage.heard([ADA, BO, CY]), [1, 1, 0]);

    stage.crash_town("", 1);
    assert_eq!(roster(&stage, CY), Some((ada, vec!["Ada", "Bo", "Cy"])));
    let party = stage.actors[BO].session.entity(stage.actors[ADA].id()).unwrap().badge().party;
    assert_eq!(party, stage.actors[BO].session.party().unwrap().party);
    stage.actors[ADA].session.close();
    stage.run_ms(1000);
    stage.skip(120);
    stage.deal(BO, |it| it.kick_from_party(ada)).unwrap();
    assert_eq!(roster(&stage, CY), Some((bo, vec!["Bo", "Cy"])));
    stage.deal(CY, |it| it.leave_party()).unwrap();
    assert_eq!((roster(&stage, BO), roster(&stage, CY)), (None, None));
    assert_eq!(stage.deal(BO, |it| it.say_to_party("hi")), Err(Refusal::NOT_IN_ROOM));
}

#[test]
fn an_invitation_is_answered_once_and_expires() {
    let (mut stage, _) = town("");
    stage.deal(ADA, |it| it.invite_to_party("Bo")).unwrap();
    let id = stage.actors[BO].session.invitations().next().unwrap().id;
    assert_eq!(stage.deal(CY, |it| it.accept_invitation(id)), Err(Refusal::NOT_INVITED));
    stage.deal(BO, |it| it.decline_invitation(id)).unwrap();
    assert_eq!(stage.deal(BO, |it| it.accept_invitation(id)), Err(Refusal::NOT_INVITED));
    assert_eq!(stage.deal(ADA, |it| it.invite_to_party("Bo")), Err(Refusal::ALREADY_INVITED));
    stage.deal(ADA, |it| it.invite_to_party("Cy")).unwrap();
    stage.skip(60);
    assert_eq!(stage.actors[CY].session.invitations().count(), 0);
    stage.form_party(&[BO]);
}

#[test]
fn those_in_range_share_the_experience_across_a_border() {
    let (mut stage, _) = town(
        r#"creatures.hare = { wanders = false, experience = 60, corpse_s = 0 }
        spawns.hare = { map = "field", creature = "hare", at = [126, 30], respawn_s = 0 }"#,
    );
    stage.form_party(&[BO, CY]);
    stage.slay(ADA, "hare");
    assert_eq!(stage.experience(), [20; 3]);
    stage.teleport(CY, 0, 0, [250.0, 32.0]);
    stage.run_ms(1500);
    stage.slay(BO, "hare");
    assert_eq!(stage.experience(), [50, 50, 20]);
}

const CRYPT: &str = r#"
maps.crypt = { file = "hall.map", dungeon = { binding_s = 600, reset_after_s = 0 } }
places.stairs = { map = "crypt", at = [4, 4] }
objects.stairs = { type = "portal", to = "stairs" }
spawns.stairs = { map = "field", object = "stairs", at = [101, 20], size = [1, 20] }
"#;

/// They go in at once, and come out again. Returns their copies.
fn visit<const N: usize>(stage: &mut Stage, actors: [usize; N]) -> [u64; N] {
    actors.iter().for_each(|&actor| stage.teleport(actor, 0, 0, [100.0, 32.0]));
    stage.run_ms(500);
    actors
        .iter()
        .for_each(|&actor| stage.actors[actor].input = throng_client::Input::walking(EAST));
    stage.run_ms(300);
    stage.stand_still();
    stage.run_ms(1500);
    assert!(actors.iter().all(|&actor| stage.actors[actor].place().0 == "crypt"));
    let copies = actors.map(|actor| stage.actors[actor].place().1);
    actors.iter().for_each(|&actor| stage.teleport(actor, 0, 0, [126.0, 32.0]));
    stage.run_ms(500);
    copies
}

#[test]
fn a_player_enters_the_copy_of_its_group_else_its_leaders_else_its_own_else_a_new_one() {
    let (mut stage, _) = town(CRYPT);
    let [adas, bos] = visit(&mut stage, [ADA, BO]);
    assert_ne!(adas, bos);
    stage.form_party(&[BO, CY]);
    assert_eq!(visit(&mut stage, [BO]), [adas]);

    // The group is bound now, whoever leads it.
    stage.deal(ADA, |it| it.leave_party()).unwrap();
    stage.crash_town(CRYPT, 1);
    assert_eq!(visit(&mut stage, [CY]), [adas]);
    stage.actors[BO].session.reset_dungeon("crypt").unwrap();
    stage.run_ms(500);
    let [new, same] = visit(&mut stage, [BO, CY]);
    assert!(new == same && ![adas, bos].contains(&new));
}
