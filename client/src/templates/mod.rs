//! What the keys mean: asked of the server once, and kept by content version and language.

mod cache;
mod requests;

use std::cell::RefCell;

use throng_codec::play::{self, ContentVersion, Shelf, TemplateRequest};
use throng_codec::{DecodeError, Envelope, Key, Message};

use self::cache::Cache;
pub use self::cache::{RestoreError, Template};
use self::requests::Requests;
use crate::{Event, Session};

/// The longest language tag that RFC 5646 asks a program to keep.
const MAX_LANGUAGE_BYTES: usize = 35;

type Name = (Shelf, Key);

#[derive(Default)]
pub(crate) struct Templates {
    cache: Cache,
    /// A game looks templates up while it iterates over entities, so that takes `&self`.
    requests: RefCell<Requests>,
    /// The server has given its version on this connection.
    is_confirmed: bool,
}

impl Templates {
    pub fn handles(tag: u32) -> bool {
        [ContentVersion::TAG, play::Template::TAG].contains(&tag)
    }

    pub fn take(&mut self, envelope: Envelope<'_>) -> Result<Option<Event>, DecodeError> {
        if envelope.tag == ContentVersion::TAG {
            let ContentVersion { version, .. } = envelope.decode()?;
            self.is_confirmed = true;
            let is_news = self.cache.version.replace(version).is_some_and(|old| old != version);
            if is_news {
                self.cache.clear();
            }
            return Ok(is_news.then_some(Event::ContentChanged));
        }
        let answer: play::Template = envelope.decode()?;
        let (name, is_current) =
            ((answer.shelf, answer.key), self.cache.version == Some(answer.version));
        let is_news =
            self.requests.get_mut().answer(name, is_current) && self.cache.insert(&answer);
        Ok(is_news.then_some(Event::Template(answer.shelf, answer.key)))
    }

    /// Offers the requests that are due to `send`, which says whether it took one.
    pub fn send(&mut self, now_us: u64, mut send: impl FnMut(&TemplateRequest<'_>) -> bool) {
        if self.is_confirmed {
            let language = &self.cache.language;
            let ask = |(shelf, key)| send(&TemplateRequest::new(shelf, key, language));
            self.requests.get_mut().send(now_us, |name| self.cache.get(name).is_some(), ask);
        }
    }

    /// The connection has ended. What was asked for waits for the next.
    pub fn interrupt(&mut self) {
        self.is_confirmed = false;
        self.requests.get_mut().interrupt();
    }

    pub fn language(&self) -> &str {
        &self.cache.language
    }

    fn get(&self, name @ (_, key): Name) -> Option<&Template> {
        let known = self.cache.get(name);
        if known.is_none() && key != Key::NONE {
            self.requests.borrow_mut().want(name);
        }
        known?
    }

    fn set_language(&mut self, language: &str) {
        let language = if language.len() <= MAX_LANGUAGE_BYTES { language } else { "" };
        if language != self.cache.language {
            self.cache.clear();
            self.cache.language = language.into();
            self.requests.get_mut().spoil();
        }
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<(), RestoreError> {
        let saved = Cache::restore(bytes)?;
        let is_outdated = self.is_confirmed && saved.version != self.cache.version;
        if is_outdated || saved.language != self.cache.language {
            return Err(RestoreError::Outdated);
        }
        self.cache = saved;
        Ok(())
    }
}

/// A pack's templates in one language, as a saved cache.
#[cfg(feature = "updates")]
pub(crate) fn saved_from(catalogue: &throng_pack::Catalogue, language: &str) -> Vec<u8> {
    let mut cache = Cache::default();
    (cache.version, cache.language) = (Some(catalogue.version), language.into());
    let folded = |tag: &str| tag.to_ascii_lowercase().replace('_', "-") + "-";
    for card in &catalogue.cards {
        let [id, name, text, icon, model, animation, details] = &card.texts;
        // As on the server, `de` stands in for `de-AT`.
        let fitting =
            card.translations.iter().filter(|[tag, ..]| folded(language).starts_with(&folded(tag)));
        let (name, text) = fitting
            .max_by_key(|[tag, ..]| tag.len())
            .map_or((name, text), |[_, name, text]| (name, text));
        if let Some(shelf) = Shelf::named(&card.shelf) {
            cache.insert(&play::Template::new(
                0,
                shelf,
                Key::of(id),
                id,
                name,
                text,
                icon,
                model,
                animation,
                details,
            ));
        }
    }
    cache.save()
}

/// Templates.
impl Session {
    /// The template, if it is in the cache. Otherwise it is asked for once, however often this is
    /// called, and [`Event::Template`] follows. If there is none after that, the world has none.
    pub fn template(&self, shelf: Shelf, key: impl Into<Key>) -> Option<&Template> {
        self.inbox.templates.get((shelf, key.into()))
    }

    /// The version of the content that the templates are from.
    pub fn content_version(&self) -> Option<u64> {
        self.inbox.templates.cache.version
    }

    /// Sets the language of templates, such as `de` or `pt-BR`. A change empties the cache. At
    /// first it is empty, which means the world's own.
    pub fn set_language(&mut self, language: &str) {
        self.inbox.templates.set_language(language);
    }

    /// What that has set.
    pub fn language(&self) -> &str {
        self.inbox.templates.language()
    }

    /// The cache, as bytes to keep until the next run.
    pub fn save_templates(&self) -> Vec<u8> {
        self.inbox.templates.cache.save()
    }

    /// Replaces the cache with one that was [saved](Self::save_templates). Set the language first.
    /// If the server then has other content, [`Event::ContentChanged`] follows.
    pub fn restore_templates(&mut self, bytes: &[u8]) -> Result<(), RestoreError> {
        self.inbox.templates.restore(bytes)
    }
}
