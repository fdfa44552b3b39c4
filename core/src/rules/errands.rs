//! The actions by which one entity's rules reach another's.

use std::ops::Range;

use throng_codec::play::{Denial, Ending, Hit, MatchNews, PetOrder, Speech};
use throng_codec::{DecodeError, EntityId, Envelope, Key, Message, wire_structs};
use throng_content::limits::MAX_EFFECTS;

use super::{Actor, Happening};
use crate::actions::{Recalled, Retire, SetVitals};
use crate::module::{Event, Signal};
use crate::realm::Sealed;
use crate::realm::deeds::Opened;

pub(crate) const ACTION_TAGS: Range<u32> = SetVitals::TAG..96;

wire_structs! {
    /// Who is behind a spell or a condition.
    #[derive(Default)]
    pub(super) struct Source {
        id: EntityId,
        /// The player that it is or serves, or nobody.
        player: EntityId,
    }

    /// A spell reaches its target. The caster's share of the sums has been done.
    pub(super) struct Impact = 16 {
        spell: Key,
        source: Source,
        serial: u32,
        from: [i32; 3],
        /// For each effect, in hundredths.
        amounts: [u64; MAX_EFFECTS],
        /// Multiply harmful and helpful conditions, in thousandths.
        powers: [u32; 2],
        is_critical: bool,
    }

    /// To a player: it or its pet has dealt or taken this.
    pub(super) struct Report = 17 {
        hit: Hit,
    }

    /// To a creature: it is to fight `enemy`.
    pub(super) struct Provoke = 18 {
        enemy: Source,
        /// In hundredths.
        threat: u64,
    }

    /// From a creature, over and over, to those on its threat table, and once when they are off it.
    pub(super) struct Engaged = 19 {
        creature: EntityId,
        is_engaged: bool,
    }

    /// To a player who has had a part in a kill.
    pub(super) struct Slain = 20 {
        creature: EntityId,
        kind: Key,
        /// Its part of the damage, in millionths.
        share: u32,
        /// The map and the copy that it happened in.
        map: Key,
        copy: u64,
        /// The player who wounded it first, and that one's party.
        tagger: EntityId,
        party: u32,
        /// Where it died.
        at: [i32; 3],
    }

    /// To an object.
    pub(super) struct Operate = 21 {
        user: EntityId,
    }

    /// Its answer.
    pub(super) struct Operated = 22 {
        object: EntityId,
        kind: Key,
        /// It has been opened or spent, and not shut.
        gives: bool,
        denial: Option<Denial>,
        /// It is a chest that holds loot.
        hoard: Option<Opened>,
    }

    pub(super) struct Challenge = 23 {
        by: EntityId,
    }

    pub(super) struct Accept = 24 {
        by: EntityId,
    }

    pub(super) struct DuelOver = 25 {
        rival: EntityId,
        ending: Ending,
    }

    /// To a pet.
    pub(super) struct Heel = 26 {
        order: PetOrder,
        target: EntityId,
    }

    /// To a master.
    pub(super) struct PetGone = 27 {
        pet: EntityId,
        /// It has only been left behind.
        is_alive: bool,
    }

    /// To the marshal, over and over, from a player in a queue or a match.
    pub(super) struct Enlisted = 28 {
        player: EntityId,
        /// Where its musters go.
        address: EntityId,
        battleground: Key,
        /// That of its match, or zero.
        copy: u64,
    }

    /// To the marshal.
    pub(super) struct Withdrawn = 29 {
        player: EntityId,
    }

    /// To the marshal, from a player whom the other team has killed.
    pub(super) struct Fallen = 30 {
        player: EntityId,
    }

    /// From the marshal.
    pub(super) struct Muster = 31 {
        copy: u64,
        news: MatchNews,
        /// The part of the reward that is due, in thousandths.
        earned: u32,
    }

    /// To a player who has helped one in a fight. It is in that fight for as long, and no longer, or two
    /// who heal each other would never leave it.
    pub(super) struct Embroil = 40 {
        until_ms: u64,
    }

    /// To a player who is near one that a module has made speak.
    pub(super) struct Overheard<'a> = 41 {
        speech: Speech<'a>,
    }
}

impl Actor<'_, '_> {
    pub fn take_action(&mut self, envelope: Envelope<'_>) {
        // An action of a game's that has no handler ends up here too.
        let _ = self.run_errand(envelope);
    }

    fn run_errand(&mut self, envelope: Envelope<'_>) -> Result<(), DecodeError> {
        match envelope.tag {
            SetVitals::TAG => self.replace_vitals(envelope.decode()?),
            Retire::TAG => self.retire(envelope.decode::<Retire>()?.view_m.into()),
            Recalled::TAG => self.become_object(Some(envelope.decode::<Recalled>()?.until_ms)),
            Impact::TAG => {
                let impact: Impact = envelope.decode()?;
                self.play.note(Happening::Landed {
                    source: impact.source.id,
                    serial: impact.serial,
                    target: self.id,
                });
                self.take_impact(&impact);
            }
            Report::TAG => self.witness(&envelope.decode::<Report>()?.hit),
            Provoke::TAG => self.take_provocation(envelope.decode()?),
            Engaged::TAG => self.note_foe(envelope.decode()?),
            Embroil::TAG => self.fight_until(envelope.decode::<Embroil>()?.until_ms),
            Slain::TAG => self.take_credit(envelope.decode()?),
            Operate::TAG => self.operate(envelope.decode::<Operate>()?.user),
            Operated::TAG => self.end_use(envelope.decode()?),
            Challenge::TAG => self.take_challenge(envelope.decode::<Challenge>()?.by),
            Accept::TAG => self.take_acceptance(envelope.decode::<Accept>()?.by),
            DuelOver::TAG => self.take_duel_end(envelope.decode()?),
            Heel::TAG => self.heel(envelope.decode()?),
            PetGone::TAG => self.lose_pet(envelope.decode()?),
            Muster::TAG => self.take_muster(envelope.decode()?),
            Overheard::TAG => self.tell(&envelope.decode::<Overheard>()?.speech),
            Sealed::TAG => self.unseal(envelope.decode()?, Event::Action),
            Signal::TAG => self.spread(&mut Event::Signal { signal: envelope.decode()? }),
            _ => {}
        }
        Ok(())
    }
}
