//! What a shard vouches for. The realm knows nothing of the world, and judges a request by this.

use throng_codec::play::Rating;
use throng_codec::{EntityId, Key, List, wire_structs};

wire_structs! {
    /// The entity that a request is made with, or that a deed is about.
    #[derive(Default)]
    pub struct Other {
        /// Its id.
        id: EntityId,
        /// The creature or the object, or none for a player.
        kind: Key,
        /// A player's character, or zero.
        character: u64,
        /// The flags of its [`Status`](throng_codec::play::Status).
        flags: u8,
        /// How far away it is.
        distance_mm: u32,
        /// Nothing stands between the two.
        is_in_sight: bool,
        /// Their factions are hostile.
        is_hostile: bool,
    }

    /// A character's circumstances at one tick.
    #[derive(Default)]
    pub struct Situation<'a> {
        /// Its level.
        level: u8,
        /// The flags of its [`Status`](throng_codec::play::Status).
        flags: u8,
        /// It is stunned, frozen or afraid.
        is_helpless: bool,
        /// Its class.
        class: Key,
        /// Its faction, or none.
        faction: Key,
        /// The map that it is on.
        map: Key,
        /// Which copy of that.
        copy: u64,
        /// The cell that it stands in.
        cell: [i32; 2],
        /// The zone of that, or none.
        zone: Key,
        /// Its stat `discount`, in millionths.
        discount: u32,
        /// Its stat `rare_drops`, in millionths.
        rare_drops: u32,
        /// Its attributes, with their modifiers.
        attributes: List<'a, Rating>,
        /// Its skills that are above zero.
        skills: List<'a, Rating>,
        /// The other characters who have a part in it.
        company: List<'a, u64>,
        /// There is none unless the character sees it.
        other: Option<Other>,
    }
}

impl Situation<'_> {
    /// The value of an attribute.
    pub fn attribute(&self, attribute: impl Into<u32>) -> u32 {
        rating(self.attributes, attribute.into())
    }

    /// The level of a skill.
    pub fn skill(&self, skill: impl Into<u32>) -> u32 {
        rating(self.skills, skill.into())
    }
}

fn rating(ratings: List<'_, Rating>, key: u32) -> u32 {
    ratings.iter().find(|it| it.key.0 == key).map_or(0, |it| it.value.max(0).cast_unsigned())
}
