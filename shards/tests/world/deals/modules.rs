//! The calls of the module API that none of Throng's own modules makes.

use std::collections::BTreeMap;

use throng_client::Refusal;
use throng_codec::{Message, wire_structs};
use throng_core::hosting::Blueprint;
use throng_core::module::*;

use crate::rules::rig::game;
use crate::stage::Stage;

wire_structs! {
    struct Tip = 1024 {
        gold: u64,
    }
}

/// Lets players tip each other, and greets each in its third second.
struct Manners {
    seconds: Component<u32>,
}

impl Module for Manners {
    const MANIFEST: Manifest = Manifest::new("manners", "Tips and greetings");

    type Config = BTreeMap<String, u32>;
    type Local = ();

    fn install(_: Self::Config, setup: &mut Setup<'_>) -> Result<Self, SetupError> {
        assert!(setup.request(1023).unwrap_err().to_string().contains("from 1024"));
        setup.request(Tip::TAG)?;
        setup.system(1.0);
        Ok(Self { seconds: setup.component("seconds", Audience::Server)? })
    }

    fn run(&self, _: &mut (), region: &mut Region<'_>, _: System) -> Outcome {
        region.each_player(|me| *me.edit(self.seconds) += 1);
        region.each(self.seconds, |&it| it == 3, |me| me.notify("Welcome").unwrap());
        Ok(())
    }

    fn decide(&self, deal: &mut Deal<'_>, matter: Matter<'_>) -> Outcome {
        let Matter::Request { asker, request, .. } = matter else { return Ok(()) };
        let (Tip { gold }, partner) = (request.decode()?, deal.partner()?.character);
        deal.transfer(asker.character, partner, &deal.gold(), gold)
    }
}

fn stage() -> (Stage, [usize; 2]) {
    let mut game = game("");
    game.install(&Blueprint::of::<Manners>(), Default::default(), || 0).unwrap();
    let modules = game.modules().to_vec();
    let mut stage = Stage::new(game, 2);
    stage.back.realm.serve(&modules);
    let actors = [("Ada", 126.5), ("Bo", 129.5)].map(|(name, x)| stage.enter(name, [x, 32.0]));
    (stage, actors)
}

#[test]
fn a_module_moves_gold_between_players_across_a_border_whole_or_not_at_all() {
    let (mut stage, actors @ [ada, bo]) = stage();
    let partner = Some(stage.actors[bo].id());
    let mut tip = |gold| stage.deal(ada, |it| it.request(partner, &Tip::new(gold)));
    assert_eq!([tip(60), tip(60)], [Ok(()), Err(Refusal::NOT_ENOUGH)]);
    assert_eq!(actors.map(|it| stage.actors[it].gold()), [40, 160]);
    stage.audit();
}

#[test]
fn a_system_visits_each_player_of_each_shard() {
    let (mut stage, actors) = stage();
    stage.run_ms(6000);
    let is_greeting =
        |it: &&_| matches!(it, throng_client::Event::Speech { text, .. } if text == "Welcome");
    assert_eq!(actors.map(|it| stage.actors[it].events.iter().filter(is_greeting).count()), [1, 1]);
}
