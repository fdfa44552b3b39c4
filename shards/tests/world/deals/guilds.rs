//! Guilds, their banks and their wars.

use throng_client::Refusal;
use throng_client::deal::{
    GuildBank, GuildLog, GuildRank, GuildRoster, Lot, Permissions, WarHistory, WarState,
};
use throng_client::game::Denial;

use super::town::{ADA, BO, CY, town};
use crate::stage::Stage;

const CHEAP: &str =
    "guilds = { founding_fee = 40, size = 2, bank_cells = 2 }\ncombat.max_player_hit = 1";

/// Ada is the master of the Owls, and Bo a recruit.
fn owls() -> (Stage, throng_client::EntityId, u64) {
    let (mut stage, stall) = town(CHEAP);
    stage.deal(ADA, |it| it.found_guild("Owls")).unwrap();
    stage.deal(ADA, |it| it.invite_to_guild("Bo")).unwrap();
    stage.accept(BO).unwrap();
    let bo = stage.actors[BO].character();
    (stage, stall, bo)
}

#[test]
fn a_guild_holds_100_in_seven_ranks_by_default() {
    let guilds = throng_content::Content::starter().rules.guilds;
    assert_eq!((guilds.size, guilds.ranks().len()), (100, 7));
}

#[test]
fn ranks_carry_permissions_and_outlast_a_crash() {
    let (mut stage, _, bo) = owls();
    let ada = stage.actors[ADA].character();
    assert_eq!(stage.deal(CY, |it| it.found_guild("OWLS")), Err(Refusal::NAME_TAKEN));
    assert_eq!(stage.deal(CY, |it| it.found_guild("a\u{7}b")), Err(Refusal::NAME_SYMBOLS));
    assert_eq!(stage.deal(ADA, |it| it.invite_to_guild("Cy")), Err(Refusal::GUILD_FULL));
    assert_eq!(stage.deal(BO, |it| it.set_guild_notice("Mine")), Err(Refusal::NOT_PERMITTED));
    assert_eq!(stage.deal(ADA, |it| it.leave_guild()), Err(Refusal::GUILD_MASTER));
    stage.deal(BO, |it| it.say_to_guild("hi")).unwrap();
    assert_eq!((stage.heard([ADA, BO, CY]), stage.golds()), ([1, 1, 0], [60, 100, 100]));
    stage
        .deal(ADA, |it| it.define_rank(6, GuildRank::new("Mute", Permissions::NOTICE, 0, 0)))
        .unwrap();
    assert_eq!(stage.deal(BO, |it| it.say_to_guild("hi")), Err(Refusal::NO_VOICE));
    stage.deal(BO, |it| it.set_guild_notice("Help")).unwrap();
    stage.deal(ADA, |it| it.assign_rank(bo, 1)).unwrap();
    assert_eq!(stage.deal(BO, |it| it.kick_from_guild(ada)), Err(Refusal::OUTRANKED));
    stage.deal(ADA, |it| it.hand_over_guild(bo)).unwrap();

    stage.crash_town(CHEAP, 1);
    let guild = stage.actors[ADA].session.guild().unwrap();
    assert_eq!((guild.name, guild.notice, guild.rank), ("Owls", "Help", 1));
    stage.deal(ADA, |it| it.list_guild()).unwrap();
    let members = stage.actors[ADA].session.latest::<GuildRoster>().unwrap().members;
    assert_eq!(Vec::from_iter(members.iter().map(|it| it.name)), ["Bo", "Ada"]);
    stage.deal(BO, |it| it.kick_from_guild(ada)).unwrap();
    assert!(stage.actors[ADA].session.guild().is_none());
}

#[test]
fn the_bank_has_daily_limits_and_a_log_and_goes_to_the_master_in_the_end() {
    let (mut stage, stall, bo) = owls();
    let ore = stage.grant(ADA, "ore", 10);
    stage.deal(ADA, |it| it.deposit_in_guild(stall, 60, Some(ore.into()))).unwrap();
    let take = |stage: &mut Stage, gold, count| {
        let lot = (count > 0).then(|| Lot::new(ore, count));
        stage.deal(BO, |it| it.withdraw_from_guild(stall, gold, lot))
    };
    assert_eq!(take(&mut stage, 1, 0), Err(Refusal::NOT_PERMITTED));
    assert_eq!(stage.deal(CY, |it| it.open_guild_bank(stall)), Err(Refusal::NO_GUILD));
    stage.deal(ADA, |it| it.assign_rank(bo, 4)).unwrap();
    let limit = Err(Refusal::DAILY_LIMIT);
    let taken =
        [(49, 1), (2, 0), (1, 2), (0, 1)].map(|(gold, count)| take(&mut stage, gold, count));
    assert_eq!(taken, [Ok(()), limit, Ok(()), limit]);
    stage.deal(BO, |it| it.leave_guild()).unwrap();
    stage.deal(ADA, |it| it.invite_to_guild("Bo")).unwrap();
    stage.accept(BO).unwrap();
    stage.deal(ADA, |it| it.assign_rank(bo, 4)).unwrap();
    assert_eq!(take(&mut stage, 1, 0), limit);
    stage.skip(86_400);
    assert_eq!(take(&mut stage, 11, 0), Err(Refusal::NOT_ENOUGH));
    take(&mut stage, 0, 1).unwrap();
    stage.audit();

    let stall = stage.crash_town(CHEAP, 1);
    stage.deal(BO, |it| it.open_guild_bank(stall)).unwrap();
    stage.deal(BO, |it| it.read_guild_log(stall, None)).unwrap();
    let session = &stage.actors[BO].session;
    let (bank, log) =
        (session.latest::<GuildBank>().unwrap(), session.latest::<GuildLog>().unwrap());
    assert_eq!((bank.gold, bank.gold_left, bank.stacks_left), (10, 50, 1));
    let entries =
        Vec::from_iter(log.entries.iter().map(|it| (it.name, it.is_deposit, it.gold, it.count)));
    assert_eq!(
        entries,
        [("Bo", false, 0, 1), ("Bo", false, 1, 2), ("Bo", false, 49, 1), ("Ada", true, 60, 10)]
    );

    assert_eq!(stage.deal(BO, |it| it.disband_guild()), Err(Refusal::NOT_PERMITTED));
    stage.deal(ADA, |it| it.disband_guild()).unwrap();
    stage.take_all_mail(ADA);
    assert_eq!((stage.golds(), stage.counts("ore")), ([10, 150, 100], [6, 4, 0]));
    stage.audit();
}

#[test]
fn a_war_allows_combat_only_while_it_is_active_and_keeps_score() {
    let (mut stage, _, _) = owls();
    let strike = |stage: &mut Stage, spell| {
        stage.run_ms(300);
        stage.cast_at(CY, spell, stage.actors[BO].id());
        stage.actors[CY].take_denials()
    };
    let declare = |stage: &mut Stage| {
        stage.deal(CY, |it| it.declare_war("owls"))?;
        Ok(stage.actors[BO].session.wars().next().unwrap().id)
    };
    stage.deal(CY, |it| it.found_guild("Mice")).unwrap();
    let cancelled = declare(&mut stage).unwrap();
    assert_eq!(strike(&mut stage, "shot"), [Denial::NOT_AN_ENEMY]);
    stage.deal(ADA, |it| it.end_war(cancelled)).unwrap();
    assert_eq!(declare(&mut stage), Err(Refusal::TOO_SOON));
    stage.skip(600);
    let war = declare(&mut stage).unwrap();
    assert_eq!(stage.deal(CY, |it| it.accept_war(war)), Err(Refusal::NO_SUCH_WAR));
    assert_eq!(stage.deal(BO, |it| it.accept_war(war)), Err(Refusal::NOT_PERMITTED));
    stage.deal(ADA, |it| it.accept_war(war)).unwrap();

    stage.crash_town(CHEAP, 1);
    assert_eq!(strike(&mut stage, "slay"), []);
    stage.deal(ADA, |it| it.end_war(war)).unwrap();
    stage.set_vitals(stage.actors[BO].id(), [1000, 0, 0]);
    assert_eq!(strike(&mut stage, "shot"), [Denial::NOT_AN_ENEMY]);
    stage.deal(BO, |it| it.list_wars()).unwrap();
    let wars = stage.actors[BO].session.latest::<WarHistory>().unwrap().wars;
    let ends = Vec::from_iter(wars.iter().map(|it| (it.state, it.scores)));
    assert_eq!(ends, [(WarState::CANCELLED, [0, 0]), (WarState::ENDED, [1, 0])]);
}
