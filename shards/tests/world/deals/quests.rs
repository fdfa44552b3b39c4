//! Written quests, and dialogue.

use throng_client::deal::{Conversation, Leads, Loot, QuestState};
use throng_client::{EntityId, Gift, Key, Refusal};

use super::town::{ADA, BO, CY, rules, town};
use crate::stage::Stage;

const QUESTS: &str = r#"
questing.log_size = 3
items.letter = {}
items.tooth = { stack = 5, binds = "pickup" }
zones.hill = { map = "field", at = [140, 30], size = [5, 5] }
recipes.rock = { item = "rock", materials = [{ item = "ore" }] }
loot.hare.rows = [{ item = "tooth", quest_only = true }]
creatures.hare = { wanders = false, corpse_s = 2, experience = 0, loot = "hare" }
creatures.elder = { wanders = false, greeting = "hello" }
spawns.hare = { map = "field", creature = "hare", at = [128, 31], respawn_s = 0 }
spawns.elder = { map = "field", creature = "elder", at = [129, 33] }
lines = { hello.choices = ["news", "secret"], news.choices = ["hello"], secret.after = ["cull"], stray = {} }
quests.cull = { giver.creature = "elder", objectives = [{ type = "kill", creature = "hare", count = 2 }], reward = { gold = 9, experience = 30, items = [{ item = "rock" }], choices = [{ item = "ore", count = 2 }, { item = "relic" }] } }
quests.teeth = { giver.creature = "elder", objectives = [{ type = "collect", item = "tooth", count = 1 }], repeat_s = 100, reward.gold = 5 }
quests.errand = { giver.creature = "elder", taker.object = "stall", after = ["cull"], objectives = [{ type = "deliver", item = "letter" }, { type = "explore", zone = "hill" }, { type = "craft", item = "rock", count = 1 }] }
quests.post = { giver.object = "stall", objectives = [{ type = "deliver", item = "letter" }] }
quests.chat = { giver.object = "stall" }
quests.epic = { giver.object = "stall", level = 9 }
"#;

fn village() -> (Stage, EntityId, EntityId) {
    let (stage, stall) = town(QUESTS);
    let elder = stage.actors[ADA].only("elder");
    (stage, stall, elder)
}

fn progress(stage: &Stage, actor: usize) -> Vec<u32> {
    stage.actors[actor].session.quests().flat_map(|it| it.goals.iter()).map(|it| it.done).collect()
}

fn conversation(stage: &Stage) -> (Key, Vec<Key>, Vec<(Key, QuestState)>) {
    let Conversation { line, choices, quests, .. } = stage.actors[ADA].session.latest().unwrap();
    (line, choices.iter().collect(), quests.iter().map(|it| (it.quest, it.state)).collect())
}

#[test]
fn a_chain_is_done_in_order_and_each_reward_commits_with_its_completion() {
    let (mut stage, stall, elder) = village();
    for (giver, quest, outcome) in [
        (elder, "errand", Err(Refusal::EARLIER_QUEST)),
        (stall, "epic", Err(Refusal::LEVEL_TOO_LOW)),
        (stall, "cull", Err(Refusal::NO_TARGET)),
        (elder, "saga", Err(Refusal::UNKNOWN)),
        (elder, "cull", Ok(())),
        (elder, "cull", Err(Refusal::ON_QUEST)),
    ] {
        assert_eq!(stage.deal(ADA, |it| it.accept_quest(giver, quest)), outcome, "{quest}");
    }
    stage.slay(ADA, "hare");
    let ore = Some(Key::of("ore"));
    assert_eq!(
        stage.deal(ADA, |it| it.complete_quest(elder, "cull", ore)),
        Err(Refusal::QUEST_UNFINISHED)
    );
    stage.crash_town(QUESTS, 1);
    assert_eq!(progress(&stage, ADA), [1]);
    stage.slay(ADA, "hare");
    let elder = stage.actors[ADA].only("elder");
    for choice in [None, Some(Key::of("rock"))] {
        assert_eq!(
            stage.deal(ADA, |it| it.complete_quest(elder, "cull", choice)),
            Err(Refusal::BAD_CHOICE)
        );
    }
    stage.actors[ADA].session.complete_quest(elder, "cull", ore).unwrap();
    assert_eq!(
        stage.deal(ADA, |it| it.complete_quest(elder, "cull", ore)),
        Err(Refusal::NOT_ON_QUEST)
    );

    let stall = stage.crash_town(QUESTS, 1);
    let elder = stage.actors[ADA].only("elder");
    assert_eq!(
        [stage.golds(), stage.experience(), stage.counts("ore"), stage.counts("rock")]
            .map(|it| it[ADA]),
        [109, 30, 2, 1]
    );
    assert_eq!(stage.deal(ADA, |it| it.accept_quest(elder, "cull")), Err(Refusal::QUEST_DONE));
    stage.deal(ADA, |it| it.accept_quest(elder, "errand")).unwrap();
    let rock = stage.actors[ADA].first("rock");
    stage.deal(ADA, |it| it.destroy(rock)).unwrap();
    stage.deal(ADA, |it| it.craft(None, "rock", 1)).unwrap();
    assert_eq!(progress(&stage, ADA), [0, 0, 1]);
    for position_m in [[142.0, 32.0], [126.0, 32.5]] {
        stage.teleport(ADA, 0, 0, position_m);
        stage.run_ms(800);
    }
    assert_eq!(
        stage.deal(ADA, |it| it.complete_quest(elder, "errand", None)),
        Err(Refusal::NO_TARGET)
    );
    stage.deal(ADA, |it| it.complete_quest(stall, "errand", None)).unwrap();
    assert_eq!((stage.counts("letter")[ADA], progress(&stage, ADA)), (0, vec![]));
    stage.audit();
}

#[test]
fn dialogue_follows_its_choices_and_prerequisites_and_shows_how_quests_stand() {
    let (mut stage, stall, elder) = village();
    let [hello, news, cull, teeth] = ["hello", "news", "cull", "teeth"].map(Key::of);
    stage.deal(ADA, |it| it.seek_quests()).unwrap();
    assert_eq!(stage.actors[ADA].session.latest::<Leads>().unwrap().leads.iter().count(), 4);
    stage.deal(ADA, |it| it.accept_quest(elder, "teeth")).unwrap();
    stage.deal(ADA, |it| it.talk(elder)).unwrap();
    assert_eq!(
        conversation(&stage),
        (hello, vec![news], vec![(teeth, QuestState::UNDER_WAY), (cull, QuestState::OFFERED)])
    );
    for (speaker, line) in [(elder, "secret"), (elder, "stray"), (stall, "news")] {
        assert_eq!(stage.deal(ADA, |it| it.choose_line(speaker, line)), Err(Refusal::BAD_CHOICE));
    }
    stage.grant(ADA, "tooth", 1);
    stage.deal(ADA, |it| it.choose_line(elder, news)).unwrap();
    assert_eq!(
        conversation(&stage),
        (news, vec![hello], vec![(teeth, QuestState::READY), (cull, QuestState::OFFERED)])
    );
}

#[test]
fn a_party_shares_quests_and_credit_and_each_who_needs_it_gets_a_quest_drop() {
    let (mut stage, _, elder) = village();
    let ada = stage.actors[ADA].id();
    for (actor, quest) in [(ADA, "cull"), (ADA, "teeth"), (CY, "cull")] {
        stage.deal(actor, |it| it.accept_quest(elder, quest)).unwrap();
    }
    assert_eq!(stage.deal(BO, |it| it.accept_quest(ada, "cull")), Err(Refusal::NOT_A_MEMBER));
    stage.form_party(&[BO]);
    ["cull", "teeth"]
        .into_iter()
        .for_each(|quest| stage.deal(BO, |it| it.accept_quest(ada, quest)).unwrap());

    let corpse = stage.slay(ADA, "hare");
    assert_eq!([ADA, BO, CY].map(|actor| progress(&stage, actor).iter().sum::<u32>()), [1, 1, 0]);
    stage.deal(ADA, |it| it.take_loot(corpse)).unwrap();
    assert_eq!(stage.deal(BO, |it| it.leave_loot(corpse)), Err(Refusal::NO_LOOT));
    stage.slay(ADA, "hare");
    let finds =
        |actor: usize| stage.actors[actor].session.latest::<Loot>().unwrap().finds.iter().count();
    assert_eq!([finds(ADA), finds(BO)], [0, 1]);

    stage.deal(ADA, |it| it.complete_quest(elder, "teeth", None)).unwrap();
    assert_eq!(stage.deal(ADA, |it| it.accept_quest(elder, "teeth")), Err(Refusal::TOO_SOON));
    stage.skip(100);
    stage.deal(ADA, |it| it.accept_quest(elder, "teeth")).unwrap();
    assert_eq!((stage.golds()[ADA], stage.counts("tooth")[ADA]), (105, 0));
}

#[test]
fn a_parcel_is_bound_replaced_if_lost_and_taken_back_with_its_quest() {
    let (mut stage, stall, elder) = village();
    let accepted = [(stall, "post"), (stall, "chat"), (elder, "cull"), (elder, "teeth")]
        .map(|(giver, quest)| stage.deal(ADA, |it| it.accept_quest(giver, quest)));
    assert_eq!(accepted[2..], [Ok(()), Err(Refusal::QUEST_LOG_FULL)]);
    let letter = stage.actors[ADA].first("letter");
    assert_eq!(stage.deal(ADA, |it| it.give(&Gift::to("Bo").item(letter))), Err(Refusal::BOUND));
    assert_eq!(
        stage.deal(ADA, |it| it.replace_parcel(stall, "post")),
        Err(Refusal::NO_PARCEL_LOST)
    );
    stage.deal(ADA, |it| it.destroy(letter)).unwrap();
    assert_eq!(
        stage.deal(ADA, |it| it.complete_quest(stall, "post", None)),
        Err(Refusal::QUEST_UNFINISHED)
    );
    stage.deal(ADA, |it| it.replace_parcel(stall, "post")).unwrap();
    assert_eq!(stage.counts("letter")[ADA], 1);
    stage.deal(ADA, |it| it.abandon_quest("post")).unwrap();
    assert_eq!((stage.counts("letter")[ADA], stage.actors[ADA].session.quests().count()), (0, 2));
}

#[test]
fn a_quest_that_a_reload_takes_away_keeps_its_progress_until_it_is_back() {
    let (mut stage, _, elder) = village();
    stage.deal(ADA, |it| it.accept_quest(elder, "cull")).unwrap();
    stage.slay(ADA, "hare");
    for (quests, state) in
        [(&QUESTS.replace("cull", "other")[..], QuestState::LOST), (QUESTS, QuestState::UNDER_WAY)]
    {
        stage.reload(&rules(quests));
        assert_eq!(
            (stage.actors[ADA].session.quests().next().unwrap().state, progress(&stage, ADA)),
            (state, vec![1])
        );
    }
}
