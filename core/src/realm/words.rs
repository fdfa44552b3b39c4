//! What the realm tells a character's rules, after it has committed it. A new connection is told all
//! of it again.

use throng_codec::{EntityId, Key, List, Refusal, wire_structs};
use throng_content::limits::SHOWN_SLOTS;

use super::{PartyBinding, Sealed};
use crate::Destination;

/// The name of the kept component that holds the number of the last [`Grant`] that has had its effect.
pub const GRANTED: &str = "granted";

wire_structs! {
    /// An equipped item that is not broken, or an affix of one.
    pub struct Part {
        /// The item's template, or the affix.
        key: Key,
        /// The affix's value, or zero for an item.
        value: u32,
    }

    /// All that a character has equipped.
    pub struct Outfit<'a> = 1 {
        /// What others see.
        gear: [Key; SHOWN_SLOTS],
        /// What gives stats.
        parts: List<'a, Part>,
    }

    /// All the zones that a character has yet to explore for its quests.
    pub struct Watch<'a> = 32 {
        /// The zones.
        zones: List<'a, Key>,
    }

    /// It has talked with somebody.
    pub struct Talked = 33 {
        /// With whom.
        speaker: EntityId,
        /// The line that was said, or none.
        line: Key,
    }

    /// A module's deed has changed nothing.
    pub struct Declined<'a> = 65 {
        /// The deed.
        deed: Sealed<'a>,
        /// Why.
        reason: Refusal,
    }

    /// Something that a transaction has earned or bought, and that is saved with the character.
    #[derive(Default)]
    pub struct Boon {
        /// The template that it is for.
        cause: Key,
        /// Experience.
        experience: u32,
        /// A spell that it learns, or none.
        lesson: Key,
        /// A spell whose effects it gets, or none.
        effect: Key,
        /// A skill that it has used, or none.
        skill: Key,
        /// How often.
        uses: u32,
        /// The cause is a quest, which it has completed.
        is_quest: bool,
    }

    /// The boons of one transaction. The realm keeps it until a save shows that it has had its
    /// effect, so it has that exactly once.
    pub struct Grant<'a> = 2 {
        /// The transaction's number.
        number: u64,
        /// The boons.
        boons: List<'a, Boon>,
    }

    /// The groups that it belongs to, for its [badge](throng_codec::play::Badge). Zero is none.
    pub struct Allegiance<'a> = 8 {
        /// Its party or raid.
        party: u32,
        /// Its guild.
        guild: u32,
        /// The guilds that its own is at war with.
        enemies: [u32; 4],
        /// It leads the party.
        is_leader: bool,
        /// The party's next new copy of a dungeon follows from this.
        seed: u64,
        /// The copies that the party is bound to.
        bindings: List<'a, PartyBinding>,
    }

    /// Answers an [`Entered`](super::deeds::Entered) that has come too late: the party is bound to
    /// another copy.
    pub struct Redirect = 9 {
        /// Where it set out for.
        to: Destination,
        /// When.
        at_ms: u64,
    }

    /// Asks for an [`Arrived`](super::deeds::Arrived).
    pub struct Locate = 10 {}
}
