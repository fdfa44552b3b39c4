//! A character's health, mana and stamina.

use bytemuck::{Pod, Zeroable};
use throng_codec::Envelope;

use crate::actions::SetVitals;
use crate::{Handle, World};

/// Its owner gets it as the field `vitals`, and it is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Vitals {
    pub health: u32,
    pub mana: u32,
    pub stamina: u32,
}

impl Vitals {
    pub(crate) const VERSION: u16 = 1;
    pub(crate) const NEW: Self = Self { health: 100, mana: 100, stamina: 100 };
}

pub(crate) fn set(world: &mut World, target: Handle, envelope: Envelope<'_>) {
    if let Ok(SetVitals { health, mana, stamina }) = envelope.decode()
        && let Some(row) = world.entities.row(target)
    {
        world.entities.set(row, world.game.vitals, Vitals { health, mana, stamina });
    }
}
