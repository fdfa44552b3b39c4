//! The rules that the tests of creatures, objects and instances share. Each adds its own spawns.

use throng_client::game::Aim;
use throng_client::{EntityId, Input};
use throng_shards::Counter;

use crate::stage::Stage;

/// A player has 1,000 health and swings for 10 each second. A creature has 100.
const RULES: &str = r#"
stats.health.base = 1000
damage_kinds.cut = {}
factions.folk = {}
factions.beasts.enemies = ["folk"]
races.human.faction = "folk"
classes.knight = { attack = "swing", spells = ["shot", "slay", "call"] }
spells.swing = { cooldown_s = 1, effects = [{ type = "damage", kind = "cut", amount = 10 }] }
spells.shot = { range_m = 40, global_cooldown = false, effects = [{ type = "damage", kind = "cut", amount = 30 }] }
spells.slay = { range_m = 40, global_cooldown = false, effects = [{ type = "damage", kind = "cut", amount = 5000 }] }
spells.call = { aim = "caster", affects = "friends", global_cooldown = false, effects = [{ type = "summon", creature = "hound" }] }
creatures.hound = { attack = "swing" }
creatures.wolf = { faction = "beasts", attack = "swing", wanders = false, corpse_s = 1 }
"#;

pub fn rules(more: &str) -> String {
    format!("{RULES}{more}")
}

pub fn valley(more: &str) -> Stage {
    Stage::playing(&rules(more))
}

impl Stage {
    pub fn cast_at(&mut self, actor: usize, spell: &str, target: EntityId) {
        self.actors[actor].session.cast(spell, Aim::Target(target)).unwrap();
        self.run_ms(400);
        assert_eq!(self.total(Counter::Faults), 0);
    }

    /// Walks straight for that long, and stops.
    pub fn walk(&mut self, actor: usize, heading: f32, ms: u64) {
        self.actors[actor].input = Input::walking(heading);
        self.run_ms(ms);
        self.actors[actor].input = self.actors[actor].input.released();
        self.run_ms(300);
    }
}
