//! The templates of one version and one language, and their form on a disk.

use std::collections::{BTreeMap, VecDeque};

use throng_codec::play;
use throng_codec::{DecodeError, List, Reader, Wire, Writer, wire_structs};

use super::Name;

/// Beyond this the oldest templates go, and are asked for again when they are needed.
const MAX_BYTES: usize = 16 << 20;

/// What an entry takes besides its texts.
const ENTRY_BYTES: usize = 256;

/// Starts saved bytes. The last is the version of their format.
const MAGIC: [u8; 5] = *b"THTC\x01";

/// How a client shows a spell, a creature or anything else that has an id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Template {
    /// Its id.
    pub id: String,
    /// What it is called.
    pub name: String,
    /// What a tooltip says, or a text itself.
    pub description: String,
    /// Its icon.
    pub icon: String,
    /// Its model.
    pub model: String,
    /// Its animation.
    pub animation: String,
    /// A JSON object with those of its other keys that players may know.
    pub details: String,
}

impl Template {
    fn texts(&self) -> [&str; 7] {
        let Self { id, name, description, icon, model, animation, details } = self;
        [id, name, description, icon, model, animation, details]
    }

    fn bytes(&self) -> usize {
        ENTRY_BYTES + self.texts().into_iter().map(str::len).sum::<usize>()
    }
}

/// Why saved templates were not restored. The session asks the server for them instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// They are damaged, or in another format.
    #[error("the saved templates cannot be read; save them again")]
    Unreadable,
    /// They are of another language or content version.
    #[error("the saved templates are of another language or content; save them again")]
    Outdated,
}

wire_structs! {
    struct Saved<'a> {
        version: Option<u64>,
        language: &'a str,
        templates: List<'a, play::Template<'a>>,
    }
}

#[derive(Default)]
pub(super) struct Cache {
    pub version: Option<u64>,
    pub language: String,
    /// One without an id stands for a template that the world lacks.
    templates: BTreeMap<Name, Template>,
    oldest_first: VecDeque<Name>,
    bytes: usize,
}

impl Cache {
    /// What the server has said, if it has.
    pub fn get(&self, name: Name) -> Option<Option<&Template>> {
        self.templates.get(&name).map(|template| (!template.id.is_empty()).then_some(template))
    }

    /// Says whether it is new.
    pub fn insert(&mut self, sent: &play::Template<'_>) -> bool {
        let name = (sent.shelf, sent.key);
        if self.templates.contains_key(&name) {
            return false;
        }
        let template = Template {
            id: sent.id.into(),
            name: sent.name.into(),
            description: sent.description.into(),
            icon: sent.icon.into(),
            model: sent.model.into(),
            animation: sent.animation.into(),
            details: sent.details.into(),
        };
        self.bytes += template.bytes();
        while self.bytes > MAX_BYTES
            && let Some(oldest) = self.oldest_first.pop_front()
        {
            self.bytes -= self.templates.remove(&oldest).map_or(0, |gone| gone.bytes());
        }
        self.templates.insert(name, template);
        self.oldest_first.push_back(name);
        true
    }

    pub fn clear(&mut self) {
        (self.templates, self.oldest_first, self.bytes) = Default::default();
    }

    pub fn save(&self) -> Vec<u8> {
        let sent = |&(shelf, key): &Name| {
            let [id, name, text, icon, model, animation, details] =
                self.templates[&(shelf, key)].texts();
            play::Template::new(0, shelf, key, id, name, text, icon, model, animation, details)
        };
        let templates: Vec<_> = self.oldest_first.iter().map(sent).collect();
        let saved = Saved::new(self.version, &self.language, templates[..].into());
        let mut bytes = MAGIC.to_vec();
        Writer::append(&mut bytes, |writer| saved.write(writer));
        bytes
    }

    pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError> {
        let saved = (bytes.strip_prefix(&MAGIC).ok_or(DecodeError::OutOfRange))
            .and_then(|body| Saved::read(&mut Reader::new(body)))
            .or(Err(RestoreError::Unreadable))?;
        let mut cache =
            Self { version: saved.version, language: saved.language.into(), ..Self::default() };
        // Without a version, nothing would ever show that they are out of date.
        for template in saved.templates.iter().filter(|_| saved.version.is_some()) {
            cache.insert(&template);
        }
        Ok(cache)
    }
}
