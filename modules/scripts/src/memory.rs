//! What scripts keep on an entity. It lives in components, so it follows the entity and outlasts a reload.

use bytemuck::{Pod, Zeroable};
use serde_json::{Map, Value as Json};
use throng_core::module::codec::Key;
use throng_core::module::{Audience, Component, Me, Setup, SetupError};

use crate::limits::{MAX_TIMERS, SAVED_BYTES, STATE_BYTES};
use crate::sandbox::Answer;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Timer {
    /// Zero in a free one.
    due_ms: u64,
    name: Key,
    reserved: u32,
}

/// A JSON object, followed by zeros.
#[derive(Clone, Copy)]
pub(crate) struct Shelf<const BYTES: usize>(Component<[u8; BYTES]>);

pub(crate) struct Memory {
    pub state: Shelf<STATE_BYTES>,
    pub saved: Shelf<SAVED_BYTES>,
    timers: Component<[Timer; MAX_TIMERS]>,
}

impl Memory {
    pub fn new(setup: &mut Setup<'_>) -> Result<Self, SetupError> {
        let saved = setup.component("saved", Audience::Server)?;
        setup.keep(saved, 1, |_| [0; _]);
        let state = Shelf(setup.component("state", Audience::Server)?);
        Ok(Self {
            state,
            saved: Shelf(saved),
            timers: setup.component("timers", Audience::Server)?,
        })
    }

    /// Replaces the timer of that name, or without a wait removes it.
    pub fn set_timer(&self, me: &mut Me<'_>, name: Key, wait_ms: Option<u64>) -> Answer<()> {
        let place_of = |name| me.get(self.timers).iter().position(|it| it.name == name);
        let (place, timer) = match wait_ms {
            None => (place_of(name), Timer::zeroed()),
            Some(wait_ms) => {
                let place = place_of(name).or(place_of(Key::NONE));
                place.ok_or(format!("an entity can have {MAX_TIMERS} timers"))?;
                (place, Timer { due_ms: me.now_ms() + wait_ms.max(1), name, reserved: 0 })
            }
        };
        if let Some(place) = place {
            me.edit(self.timers)[place] = timer;
        }
        self.set_alarm(me);
        Ok(())
    }

    /// Removes the timer that has been due for longest.
    pub fn take_due(&self, me: &mut Me<'_>) -> Option<Key> {
        let due = self.first(me).filter(|it| it.due_ms <= me.now_ms());
        match due {
            Some(Timer { name, .. }) => {
                self.set_timer(me, name, None).expect("a removal needs no room")
            }
            None => self.set_alarm(me),
        }
        due.map(|it| it.name)
    }

    fn first(&self, me: &Me<'_>) -> Option<Timer> {
        me.get(self.timers).iter().filter(|it| it.due_ms != 0).min_by_key(|it| it.due_ms).copied()
    }

    fn set_alarm(&self, me: &mut Me<'_>) {
        if let Some(first) = self.first(me) {
            let wait_ms = first.due_ms.saturating_sub(me.now_ms());
            me.wake_in(wait_ms);
        }
    }
}

impl<const BYTES: usize> Shelf<BYTES>
where
    [u8; BYTES]: Pod,
{
    pub fn get(self, me: &Me<'_>, key: &str) -> Json {
        self.all(me).remove(key).unwrap_or_default()
    }

    pub fn set(self, me: &mut Me<'_>, key: &str, value: Json) -> Answer<()> {
        let mut all = self.all(me);
        match value {
            Json::Null => all.remove(key),
            value => all.insert(key.into(), value),
        };
        let text = if all.is_empty() { String::new() } else { Json::from(all).to_string() };
        let mut bytes = [0; BYTES];
        let room = bytes.get_mut(..text.len());
        room.ok_or(format!("an entity has room for {BYTES} bytes of JSON here"))?
            .copy_from_slice(text.as_bytes());
        *me.edit(self.0) = bytes;
        Ok(())
    }

    fn all(self, me: &Me<'_>) -> Map<String, Json> {
        let text = me.get(self.0).split(|&byte| byte == 0).next().unwrap_or_default();
        serde_json::from_slice(text).unwrap_or_default()
    }
}
