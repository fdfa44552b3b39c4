//! What a module can have its entity tell players and the realm.

use arrayvec::ArrayVec;
use throng_codec::play::{CueKind, Denial, Speech};
use throng_codec::{Channel, Key, Message};

use super::Me;
use crate::Kind;
use crate::limits::{
    MAX_ALIAS_BYTES, MAX_LISTENERS, MAX_MODULE_DEED_BYTES, MAX_ONCE_BYTES, MAX_SPEECH_BYTES,
};
use crate::module::{Outcome, Stop};
use crate::rules::errands::Overheard;
use crate::rules::require;

/// Speaking.
impl Me<'_> {
    /// Sends a message to a player's client, on the ordered channel.
    pub fn tell<'m>(&mut self, message: &impl Message<'m>) -> Outcome {
        let is_sent = !self.is_player()
            || self.scope.play.world.outbox.push(self.handle, Channel::Ordered, message);
        Ok(require(is_sent, Denial::BUSY)?)
    }

    /// Shows a player a line that nobody else sees.
    pub fn notify(&mut self, text: &str) -> Outcome {
        self.tell(&Speech::new(None, "", text))
    }

    /// Says a line to up to a hundred players within the range of chat. It is cut to 216 bytes, with the name.
    pub fn say(&mut self, text: &str) -> Outcome {
        let (id, mut listeners) = (self.id, ArrayVec::<_, MAX_LISTENERS>::new());
        self.near(self.position(), self.play.rules.social.say_range_m, |it| {
            if it.kind == Kind::PLAYER {
                let _ = listeners.try_push(it.id);
            }
        });
        let name = self.play.world.alias(self.row).unwrap_or(self.play.book.name_of(self.kind));
        let name = &name[..name.floor_char_boundary(MAX_ALIAS_BYTES)];
        let name = arrayvec::ArrayString::<MAX_ALIAS_BYTES>::from(name).expect("it has been cut");
        let text = &text[..text.floor_char_boundary(MAX_SPEECH_BYTES - name.len())];
        let line = Overheard::new(Speech::new(Some(id), &name, text));
        listeners.into_iter().try_for_each(|listener| self.scope.act(listener, &line))
    }

    /// Has it play an animation for all who see it.
    pub fn show(&mut self, kind: CueKind, subject: impl Into<u32>) {
        let subject = Key(subject.into());
        self.act(|actor| actor.show_cue(kind, subject));
    }

    /// Has the module [decide](crate::module::Module::decide) a [`Matter::Deed`](crate::module::Matter::Deed)
    /// of this character, of up to 768 bytes. A crash before the commit undoes it. It is denied for
    /// any other entity.
    pub fn report<'m>(&mut self, deed: &impl Message<'m>) -> Outcome {
        self.report_once("", deed)
    }

    /// The same, unless a deed of this character with that `key` has ever changed anything.
    pub fn report_once<'m>(&mut self, key: &str, deed: &impl Message<'m>) -> Outcome {
        if key.len() > MAX_ONCE_BYTES || key.contains(char::is_control) {
            return Err(Stop::Failed(format!(
                "a deed's key needs up to {MAX_ONCE_BYTES} printable bytes"
            )));
        }
        self.character().ok_or(Denial::NO_TARGET)?;
        let mut buffer = [0; MAX_MODULE_DEED_BYTES];
        let sealed = self.seal(key, deed, &mut buffer)?;
        self.act(|actor| actor.report_deed(&sealed, None, &[]));
        Ok(())
    }
}
