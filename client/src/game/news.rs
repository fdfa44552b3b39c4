//! What the server says of the hero, and the events for it.

use throng_codec::play::{
    self, Bindings, CancelCast, Cast, CastBegun, CastDone, Challenged, Conditions, Custom, Denial,
    Denied, Died, DuelNews, EnteredZone, Hit, MatchNews, MatchPhase, Pet, Respawned, Rewarded,
    ShowText, Skills, Speech, Spellbook, UseObject,
};
use throng_codec::{DecodeError, Envelope, Message};

use super::hero::after;
use super::{Hero, Sheet};
use crate::Event;

/// The cooldowns that run at once. Further ones are not shown.
const MAX_COOLDOWNS: usize = 1024;

/// These refuse a second try of the spell that is being cast, and the first goes on.
const NOT_YET: [Denial; 5] = [
    Denial::CASTING,
    Denial::GLOBAL_COOLDOWN,
    Denial::COOLING_DOWN,
    Denial::TOO_SOON,
    Denial::BUSY,
];

impl Hero {
    /// There is no event for a message that is not about the hero.
    pub(crate) fn take(
        &mut self,
        now_us: u64,
        envelope: Envelope<'_>,
    ) -> Result<Option<Event>, DecodeError> {
        self.now_us = now_us;
        let event = match envelope.tag {
            Denied::TAG => Event::Denied(envelope.decode()?),
            CastBegun::TAG => Event::CastBegun(envelope.decode()?),
            CastDone::TAG => Event::CastDone(envelope.decode()?),
            Hit::TAG => Event::Hit(envelope.decode()?),
            Died::TAG => Event::Died(envelope.decode()?),
            Respawned::TAG => Event::Respawned(envelope.decode()?),
            Rewarded::TAG => Event::Rewarded(envelope.decode()?),
            EnteredZone::TAG => Event::EnteredZone(envelope.decode()?),
            ShowText::TAG => Event::ShowText(envelope.decode()?),
            Speech::TAG => {
                let Speech { speaker, name, text, .. } = envelope.decode()?;
                Event::Speech { speaker, name: name.into(), text: text.into() }
            }
            Custom::TAG => {
                let Custom { name, json, .. } = envelope.decode()?;
                Event::Custom { name: name.into(), json: json.into() }
            }
            Challenged::TAG => Event::Challenged(envelope.decode()?),
            DuelNews::TAG => Event::DuelNews(envelope.decode()?),
            MatchNews::TAG => Event::MatchNews(envelope.decode()?),
            _ => return self.replace(envelope),
        };
        self.note(&event);
        Ok(Some(event))
    }

    fn replace(&mut self, envelope: Envelope<'_>) -> Result<Option<Event>, DecodeError> {
        Ok(Some(match envelope.tag {
            play::Sheet::TAG => {
                self.sheet = Sheet::new(&envelope.decode()?);
                Event::SheetChanged
            }
            Skills::TAG => {
                self.skills = envelope.decode::<Skills>()?.skills.into();
                Event::SkillsChanged
            }
            Spellbook::TAG => {
                let Spellbook { spells, attack, .. } = envelope.decode()?;
                (self.spells, self.attack) = (spells.iter().collect(), attack);
                Event::SpellbookChanged
            }
            Conditions::TAG => {
                let Conditions { conditions, .. } = envelope.decode()?;
                self.conditions = (self.now_us, conditions.iter().collect());
                Event::ConditionsChanged
            }
            Bindings::TAG => {
                let Bindings { bindings, .. } = envelope.decode()?;
                self.bindings = (self.now_us, bindings.iter().collect());
                Event::BindingsChanged
            }
            Pet::TAG => {
                self.pet = envelope.decode::<Pet>()?.pet;
                Event::PetChanged
            }
            _ => return Ok(None),
        }))
    }

    fn note(&mut self, event: &Event) {
        let now_us = self.now_us;
        match *event {
            Event::Denied(Denied { command, subject, reason, .. })
                if [Cast::TAG, UseObject::TAG, CancelCast::TAG].contains(&command)
                    && !NOT_YET.contains(&reason) =>
            {
                self.cast.take_if(|(_, cast)| cast.subject == subject);
            }
            Event::CastBegun(cast) => {
                self.cast = Some((now_us, cast));
                self.global_ready_us =
                    self.global_ready_us.max(after(now_us, cast.global_cooldown_ms));
            }
            Event::CastDone(CastDone { subject, cooldown_ms, .. }) => {
                self.cast.take_if(|(_, cast)| cast.subject == subject);
                self.ready_us.retain(|&spell, ready_us| spell != subject && *ready_us > now_us);
                if cooldown_ms > 0 && self.ready_us.len() < MAX_COOLDOWNS {
                    self.ready_us.insert(subject, after(now_us, cooldown_ms));
                }
            }
            Event::Died(died) => {
                (self.cast, self.respawn_us) = (None, Some(after(now_us, died.respawn_ms)))
            }
            Event::Respawned(_) => self.respawn_us = None,
            Event::EnteredZone(news) => self.zone = news.zone,
            Event::DuelNews(news) => self.rival = news.ending.is_none().then_some(news.rival),
            Event::MatchNews(news) => {
                self.standing = (news.phase != MatchPhase::OVER).then_some((now_us, news))
            }
            _ => {}
        }
    }
}
