//! A character's rules and the realm: they vouch for its requests, report its deeds, and heed the
//! realm's words.

mod exploring;
mod outfit;
mod speech;

use arrayvec::ArrayVec;
use throng_codec::messages::Request;
use throng_codec::play::{Badge, Rating, Status};
use throng_codec::{DecodeError, EntityId, Envelope, Key, Message, Wire, Writer, wire_structs};
use throng_content::limits::{MAX_ATTRIBUTES, MAX_SKILLS};
use throng_content::schema::Stat;

pub(crate) use self::outfit::{Piece, Wear};
pub(super) use self::speech::Looks;
use super::Actor;
use super::errands::{Muster, Slain};
use super::geometry::distance_m;
use crate::limits::{MAX_DEED_BYTES, MAX_PARTY};
use crate::module::Event;
use crate::realm::deeds::{Fell, Slew};
use crate::realm::words::{
    Allegiance, Boon, Declined, Grant, Locate, Outfit, Redirect, Talked, Watch,
};
use crate::realm::{Ask, Deed, Other, Sealed, Situation};
use crate::{Context, Handle, Kind, World};

wire_structs! {
    /// In a world's inbox. No client can send this tag there.
    pub(super) struct Petition<'a> = 3 {
        lease: u64,
        request: Request<'a>,
    }
}

impl World {
    /// Says which character a row is.
    pub fn name_character(&mut self, row: usize, character: u64) {
        self.entities.set(row, self.game.parts.badge, Badge::new(character, 0, 0, [0; _]));
    }

    /// Takes a character's request, and says whether there was room for it. The next tick puts it
    /// among the [changes](crate::Changes::asks).
    #[must_use]
    pub fn petition(&mut self, handle: Handle, lease: u64, request: Request<'_>) -> bool {
        self.inbox.push(handle, throng_codec::Channel::Ordered, &Petition::new(lease, request))
    }

    /// Passes one of the realm's [words](crate::realm::words) to a character's rules.
    pub fn heed(&mut self, context: &mut Context<'_>, handle: Handle, word: Envelope<'_>) {
        self.visit(context, handle, |actor| {
            // During an upgrade it may be a later release's.
            if actor.heed(word).is_err() {
                actor.tally().errors += 1;
            }
        });
    }
}

impl Actor<'_, '_> {
    pub(super) fn vouch(&mut self, Petition { lease, mut request }: Petition<'_>) {
        let Request { tag, body, with, .. } = request;
        if self.take_chat_command(request) {
            return;
        } else if self.raise(&mut Event::Request { request: Envelope { tag, body }, with }).is_err()
        {
            request.tag = Ask::VETOED;
        }
        let listeners = self.listeners(request);
        let mut asks = std::mem::take(&mut self.world.changes.asks);
        self.with_situation(request.with, &listeners, |situation| {
            let ask = Ask::new(self.badge().character, lease, request, situation);
            Writer::append(&mut asks, |writer| ask.encode(writer));
        });
        self.world.changes.asks = asks;
    }

    /// Tells the realm, unless the actor is no character.
    pub(super) fn report_deed<'m, M: Message<'m>>(
        &mut self,
        deed: &M,
        other: Option<EntityId>,
        company: &[u64],
    ) {
        let character @ 1.. = self.badge().character else { return };
        let mut buffer = [0; MAX_DEED_BYTES];
        let mut writer = Writer::new(&mut buffer);
        Wire::write(deed, &mut writer);
        let body = writer.finish().expect("deeds are short");
        let mut deeds = std::mem::take(&mut self.world.changes.deeds);
        self.with_situation(other, company, |situation| {
            let deed = Deed::new(character, M::TAG, body, situation);
            Writer::append(&mut deeds, |writer| deed.encode(writer));
        });
        self.world.changes.deeds = deeds;
    }

    /// A kill counts for the player who has tagged the creature, and for those of its party who are near.
    pub(super) fn report_kill(&mut self, &Slain { creature, kind, tagger, party, at, .. }: &Slain) {
        let has_tagged = tagger == self.id;
        let company = self.party_near(if has_tagged { party } else { 0 }, at);
        if has_tagged || party != 0 && party == self.badge().party {
            self.report_deed(&Slew::new(creature, kind, has_tagged), Some(creature), &company);
        }
    }

    /// The other characters of a party who share in what happens there.
    pub(super) fn party_near(&self, party: u32, at: [i32; 3]) -> ArrayVec<u64, MAX_PARTY> {
        let (range_m, mut company) = (self.rules.levels.reward_range_m, ArrayVec::new());
        if party != 0 {
            self.scene.visit_near(at, range_m, &mut |it| {
                let is_member = it.badge.party == party && it.kind == Kind::PLAYER;
                if is_member && it.id != self.id && distance_m(at, it.position) <= range_m {
                    let _ = company.try_push(it.badge.character);
                }
            });
        }
        company.sort_unstable();
        company
    }

    /// A player's death scores in a war if an enemy or its pet has caused it, outside a match.
    pub(super) fn report_fall(&mut self, killer: EntityId) {
        let badge = self.badge();
        if let Some(enemy @ 1..) = self.scene.find(killer).map(|it| it.badge.guild)
            && badge.enemies.contains(&enemy)
            && self.status().team == 0
        {
            self.report_deed(&Fell::new(badge.guild, enemy), None, &[]);
        }
    }

    fn with_situation(
        &self,
        other: Option<EntityId>,
        company: &[u64],
        work: impl FnOnce(Situation<'_>),
    ) {
        let (status, here) = (self.status(), self.position());
        let attributes = self.rules.attributes.entries().iter();
        let attributes: ArrayVec<_, MAX_ATTRIBUTES> =
            attributes.map(|it| Rating::new(Key(it.key), self.attribute(it.key) as i32)).collect();
        let skills: ArrayVec<_, MAX_SKILLS> = self.skill_ratings().collect();
        let other = other.and_then(|id| self.look_for(id).ok());
        let other = other.filter(|it| !it.status.is(Status::EXTRA)).map(|it| {
            let distance_m = distance_m(here, it.position);
            Other::new(
                it.id,
                Key(it.kind.0),
                it.badge.character,
                it.status.flags,
                (distance_m * 1000.0) as u32,
                distance_m <= throng_content::limits::MAX_REACH_M
                    && self.is_in_sight(here, it.position),
                self.is_hostile(status.faction, it.status.faction),
            )
        });
        let [discount, rare_drops] =
            [Stat::Discount, Stat::RareDrops].map(|it| (self.stat(it) * 1e6).round() as u32);
        work(Situation::new(
            status.level,
            status.flags,
            !self.is_dead() && self.check_able().is_err(),
            self.look().class,
            status.faction,
            self.sheet().key,
            self.world.instance.copy,
            self.cell_of(here),
            self.standing().zone,
            discount,
            rare_drops,
            attributes[..].into(),
            skills[..].into(),
            company.into(),
            other,
        ));
    }

    fn heed(&mut self, word: Envelope<'_>) -> Result<(), DecodeError> {
        match word.tag {
            Watch::TAG => self.watch(word.decode()?),
            Outfit::TAG => self.dress(word.decode()?),
            Grant::TAG => self.take_grant(word.decode()?),
            Allegiance::TAG => self.take_allegiance(word.decode()?),
            Redirect::TAG => self.turn_back(word.decode()?),
            Locate::TAG => self.report_arrival(),
            Muster::TAG => self.take_muster(word.decode()?),
            Talked::TAG => {
                let Talked { speaker, line } = word.decode()?;
                self.announce(Event::Talked { speaker, line });
            }
            Sealed::TAG => self.unseal(word.decode()?, Event::Word),
            Declined::TAG => {
                let Declined { deed, reason } = word.decode()?;
                self.unseal(deed, |deed| Event::Declined(deed, reason));
            }
            _ => return Err(DecodeError::OutOfRange),
        }
        Ok(())
    }

    fn take_allegiance(&mut self, word: Allegiance<'_>) {
        self.set_badge(Badge::new(self.badge().character, word.party, word.guild, word.enemies));
        self.follow_party(&word);
    }

    fn take_grant(&mut self, Grant { number, boons, .. }: Grant<'_>) {
        if number <= *self.granted() {
            return;
        }
        *self.granted_mut() = number;
        for Boon { cause, experience, lesson, effect, skill, uses, is_quest } in boons.iter() {
            if is_quest {
                self.announce(Event::Completed { quest: cause, transaction: number });
            }
            self.gain_experience(None, cause, experience.into());
            self.take_lesson(lesson);
            (0..uses).for_each(|_| self.practise(skill));
            if !self.is_dead() {
                self.undergo(effect);
            }
        }
    }
}
