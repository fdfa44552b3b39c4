//! Takes each command of a player to its rule, and tells it why one did nothing.

use std::ops::RangeInclusive;

use throng_codec::play::*;
use throng_codec::{DecodeError, Envelope, Key, Message};

use super::combat::Aiming;
use super::{Actor, NOBODY, Verdict, require};

pub(crate) const COMMAND_TAGS: RangeInclusive<u32> = Cast::TAG..=Enlist::TAG;

impl Actor<'_, '_> {
    pub fn take_command(&mut self, envelope: Envelope<'_>) {
        if let Ok(petition) = envelope.decode() {
            self.vouch(petition);
        } else if let Some(verdict) = self.take_message(envelope) {
            verdict.unwrap_or_else(|reason| self.deny(envelope.tag, Key::NONE, reason));
        } else if let Ok((subject, Err(reason))) = self.obey(envelope) {
            self.deny(envelope.tag, subject, reason);
        }
    }

    /// Returns the template that the command is about, too.
    fn obey(&mut self, envelope: Envelope<'_>) -> Result<(Key, Verdict), DecodeError> {
        macro_rules! commands {
            ($($message:ident { $($field:ident),* } about $subject:expr => $rule:expr,)*) => {
                match envelope.tag {
                    $($message::TAG => {
                        let $message { $($field,)* .. } = envelope.decode()?;
                        Ok(($subject, $rule))
                    })*
                    _ => Err(DecodeError::OutOfRange),
                }
            };
        }
        commands! {
            Cast { spell, target, point, seen_tick } about spell => {
                let aiming = Aiming::new(target.unwrap_or(NOBODY), point, self.rewind_ms(seen_tick));
                self.check_learnt(spell).and_then(|()| self.cast(spell, aiming))
            },
            CancelCast {} about Key::NONE => {
                self.break_cast(Denial::CANCELLED);
                Ok(())
            },
            Attack { target } about Key::NONE => self.order_attack(target),
            CancelCondition { condition } about condition => self.cancel_condition(condition),
            SpendPoints { attribute, points } about attribute => self.spend_points(attribute, points),
            Learn { trainer, spell } about spell => self.learn(trainer, spell),
            Respawn {} about Key::NONE => self.respawn(),
            Emote { emote } about emote => self.emote(emote),
            UseObject { object } about Key::NONE => self.begin_use(object),
            Duel { rival } about Key::NONE => self.duel(rival),
            CommandPet { order, target } about Key::NONE => self.command_pet(order, target),
            ResetDungeon { map } about map => self.reset_dungeon(map),
            Enlist { battleground } about battleground.unwrap_or_default() => self.enlist(battleground),
        }
    }

    fn emote(&mut self, emote: Key) -> Verdict {
        require(self.rules.emotes.get(emote).is_some(), Denial::UNKNOWN)?;
        self.check_able()?;
        self.show_cue(CueKind::EMOTE, emote);
        Ok(())
    }
}
