//! The components of the rules.

use bytemuck::Zeroable;
use throng_codec::play::{Badge, Barrier, Cue, Look, Status, Vitals};
use throng_codec::{EntityId, Key};
use throng_content::limits::{
    MAX_KNOWN_SPELLS, MAX_OBJECTIVES, MAX_QUEST_LOG, MAX_SKILLS, SHOWN_SLOTS,
};

use super::Actor;
use super::characters::{Practice, Progress, Standing, Stats};
use super::combat::{Aura, Cooldown, Fight, Foe, Threat};
use super::creatures::{Brain, Route};
use super::dealings::Piece;
use super::instances::{Fellowship, Tie};
use super::modules::Timer;
use super::slots::Slots;
use crate::limits::{
    MAX_ALIAS_BYTES, MAX_BINDINGS, MAX_CONDITIONS, MAX_COOLDOWNS, MAX_FOES, MAX_MODULES,
    MAX_PIECES, MAX_THREATS,
};
use crate::{Audience, Component, Components, Game, GameError};

/// The layout of those that are saved.
pub(crate) const KEPT_VERSION: u16 = 1;

macro_rules! parts {
    (
        replicated { $($shown:ident $set:ident: $shown_type:ty = $audience:ident,)* }
        private { $($own:ident $edit:ident: $own_type:ty = $is_sparse:literal,)* }
    ) => {
        pub(crate) struct Parts {
            $(pub $shown: Component<$shown_type>,)*
            $(pub $own: Component<$own_type>,)*
            /// When the rules next look at the entity, or zero.
            pub alarm: Component<u64>,
        }

        impl Parts {
            pub fn register(components: &mut Components) -> Result<Self, GameError> {
                Ok(Self {
                    $($shown: components.add(stringify!($shown), Audience::$audience, true)?,)*
                    $($own: components.add(stringify!($own), Audience::Server, $is_sparse)?,)*
                    alarm: components.register("alarm", Audience::Server)?,
                })
            }
        }

        #[allow(dead_code, reason = "a few are only ever written")]
        impl Actor<'_, '_> {
            $(
                pub(super) fn $shown(&self) -> $shown_type {
                    *self.world.entities.get(self.row, self.game.parts.$shown)
                }

                pub(super) fn $set(&mut self, value: $shown_type) {
                    if value != self.$shown() {
                        self.play.world.entities.set(self.row, self.play.game.parts.$shown, value);
                    }
                }
            )*
            $(
                pub(super) fn $own(&self) -> &$own_type {
                    self.world.entities.get(self.row, self.game.parts.$own)
                }

                pub(super) fn $edit(&mut self) -> &mut $own_type {
                    self.play.world.entities.edit(self.row, self.play.game.parts.$own)
                }
            )*
        }
    };
}

parts! {
    // A `Presence` reads the first five, and a shard finds `barrier` by its name.
    replicated {
        status set_status: Status = Public,
        bond set_bond: EntityId = Public,
        target set_target: EntityId = Public,
        discretion set_discretion: u8 = Public,
        badge set_badge: Badge = Public,
        gear set_gear: [Key; SHOWN_SLOTS] = Public,
        look set_look: Look = Public,
        casting set_casting: Key = Public,
        conditions set_conditions: [Key; 4] = Public,
        cue set_cue: Cue = Public,
        barrier set_barrier: Barrier = Public,
        vitals set_vitals: Vitals = Owner,
    }
    private {
        brain brain_mut: Brain = false,
        route route_mut: Route = true,
        stats stats_mut: Stats = true,
        fight fight_mut: Fight = true,
        auras auras_mut: Slots<Aura, MAX_CONDITIONS> = true,
        cooldowns cooldowns_mut: Slots<Cooldown, MAX_COOLDOWNS> = true,
        threats threats_mut: Slots<Threat, MAX_THREATS> = true,
        foes foes_mut: Slots<Foe, MAX_FOES> = true,
        progress progress_mut: Progress = true,
        // A character keeps what today's content lacks, so these have room for twice what it can hold.
        skills skills_mut: Slots<Practice, { 2 * MAX_SKILLS }> = true,
        spellbook spellbook_mut: Slots<Key, { 2 * MAX_KNOWN_SPELLS }> = true,
        bindings bindings_mut: Slots<Tie, MAX_BINDINGS> = true,
        watched watched_mut: Slots<Key, { MAX_QUEST_LOG * MAX_OBJECTIVES }> = true,
        fellowship fellowship_mut: Fellowship = true,
        outfit outfit_mut: Slots<Piece, MAX_PIECES> = true,
        granted granted_mut: u64 = true,
        standing standing_mut: Standing = true,
        timers timers_mut: Slots<Timer, { MAX_MODULES + 1 }> = true,
        alias alias_mut: [u8; MAX_ALIAS_BYTES] = true,
    }
}

/// Has characters' components saved.
pub(crate) fn keep(game: &mut Game) {
    // Entering the world cuts these to what the character can have.
    game.keep(game.parts.vitals, KEPT_VERSION, |_| Vitals::new(u32::MAX, u32::MAX, u32::MAX));
    macro_rules! keep_from_zero {
        ($($component:ident)*) => { $(game.keep(game.parts.$component, KEPT_VERSION, |_| Zeroable::zeroed());)* };
    }
    keep_from_zero!(look progress skills spellbook bindings auras cooldowns outfit granted);
}

impl Actor<'_, '_> {
    /// Frees a sparse component.
    pub(super) fn forget<T>(&mut self, part: impl FnOnce(&Parts) -> Component<T>) {
        self.play.world.entities.clear(self.row, part(&self.play.game.parts));
    }
}
