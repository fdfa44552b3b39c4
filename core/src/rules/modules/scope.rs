//! What a module can do wherever it runs in a world.

use throng_codec::play::Denial;
use throng_codec::{EntityId, Key, Message, Wire, Writer};
use throng_content::Content;

use crate::hosting::{Host, Severity};
use crate::limits::{MAX_ACTION_BYTES, MAX_CALL_BYTES, MAX_MODULE_DEED_BYTES};
use crate::module::{Counter, Hook, Outcome, Random, Signal, Stop};
use crate::realm::{Call, Sealed};
use crate::rules::{Play, require};
use crate::{Action, Destination, Instance, Kind, MapId, Presence};

/// One shard's part of one instance, as a module sees it. Positions are in
/// [units](crate::module::codec::units).
///
/// A module knows other entities as they were last shown, and reaches them by messages, so it makes no
/// difference which shard has them.
pub struct Scope<'a> {
    pub(super) play: Play<'a>,
    pub(super) module: usize,
}

/// Circumstances.
impl<'a> Scope<'a> {
    /// The content in force.
    pub fn content(&self) -> &'a Content {
        self.play.book.content()
    }

    /// Whether that is the content of a canary, in which the entity of this event is.
    pub fn is_on_trial(&self) -> bool {
        self.play.is_on_trial()
    }

    /// The content of the canary, if one is running anywhere.
    pub fn content_on_trial(&self) -> Option<&'a Content> {
        self.play.controls.trial.as_ref().map(|it| it.rulebook.content())
    }

    /// The id of the creature or the object that entities of `kind` are, or `player`.
    pub fn id_of(&self, kind: Kind) -> &'a str {
        self.play.book.id_of(kind)
    }

    /// The time of this tick, in milliseconds since 1970.
    pub fn now_ms(&self) -> u64 {
        self.play.now_ms
    }

    /// Chance.
    pub fn random(&mut self) -> Random<'_> {
        Random(&mut self.play.world.random)
    }

    /// Gives nanoseconds since some fixed time. In a simulation it stands still.
    pub fn stopwatch(&self) -> fn() -> u64 {
        self.play.game.modules()[self.module].stopwatch
    }

    /// This shard's number.
    pub fn shard(&self) -> u8 {
        self.play.host.shard
    }

    /// How many there are.
    pub fn shards(&self) -> u8 {
        self.play.host.shards
    }

    /// The instance that this world is, or is a region of.
    pub fn instance(&self) -> Instance {
        self.play.world.instance
    }

    /// Whether every shard has a region of it.
    pub fn is_seamless(&self) -> bool {
        self.play.game.is_seamless(self.instance())
    }

    /// Whether this is the shard's region of the main map, which it always has.
    pub fn is_main(&self) -> bool {
        self.instance() == Instance::shared(MapId::START)
    }

    /// The key of the map.
    pub fn map(&self) -> Key {
        self.play.sheet().key
    }

    /// Where a place is, in the shared instance of its map.
    pub fn place(&self, place: impl Into<u32>) -> Option<Destination> {
        self.play.book.destination(place)
    }

    /// The middle of a cell.
    pub fn centre_of(&self, cell: [u32; 2]) -> [i32; 2] {
        self.play.book.centre_of(cell)
    }

    /// The zone that a position is in, or none.
    pub fn zone_at(&self, position: [i32; 3]) -> Key {
        self.play.sheet().zone_at(self.play.cell_of(position))
    }

    /// Whether nobody may fight there.
    pub fn is_safe(&self, position: [i32; 3]) -> bool {
        self.play.pvp_at(position) == throng_content::schema::Pvp::Safe
    }

    /// Whether creatures with nothing to do are to stand still, for an operator or for overload.
    pub fn is_resting(&self) -> bool {
        self.play.world.creatures_resting
    }

    /// Whether a player sees that position, or is about to.
    pub fn is_watched(&self, [x, y, _]: [i32; 3]) -> bool {
        self.play.lookout.is_watched([x, y])
    }

    /// An entity that is awake and near enough to be seen from this world, hidden or not.
    pub fn find(&self, id: EntityId) -> Option<Presence> {
        self.play.scene.find(id)
    }

    /// Passes each of those within `radius_m` of `centre`, at any height, to `visit`.
    pub fn near(&self, centre: [i32; 3], radius_m: f32, mut visit: impl FnMut(Presence)) {
        self.play.scene.visit_near(centre, radius_m, &mut visit);
    }

    /// Whether an entity that this shard has spawned, in an earlier tick, is still anywhere in the game.
    pub fn exists(&self, id: EntityId) -> bool {
        self.play.lookout.exists(id)
    }
}

/// Messages. Those to entities and shards arrive exactly once, in a later tick and in any order, unless
/// their target has gone. They are denied as busy while too many are under way.
impl Scope<'_> {
    /// Gives any entity of the game an [`Event::Action`](crate::module::Event::Action), of up to 224 bytes.
    pub fn send<'m>(&mut self, target: EntityId, message: &impl Message<'m>) -> Outcome {
        let mut buffer = [0; MAX_MODULE_DEED_BYTES];
        let sealed = self.seal("", message, &mut buffer)?;
        self.act(target, &sealed)
    }

    /// Gives a shard a [`News::Bulletin`](crate::module::News::Bulletin) of that size.
    pub fn post<'m>(&mut self, shard: u8, message: &impl Message<'m>) -> Outcome {
        self.send(Host::address(shard % self.shards()), message)
    }

    /// Gives any entity a named event, which all modules and scripts can hear.
    pub fn signal(&mut self, target: EntityId, name: &str, number: i64, text: &str) -> Outcome {
        self.act(target, &Signal::new(name, number, text))
    }

    /// Has the module [decide](crate::module::Module::decide) a [`Matter::Call`](crate::module::Matter::Call).
    /// Calls keep their order. A crash or a realm that is far behind can lose one, so repeat what needs
    /// an answer.
    pub fn call<'m, M: Message<'m>>(&mut self, message: &M) -> Outcome {
        let body = Wire::to_bytes(message);
        if body.len() > MAX_CALL_BYTES {
            return Err(too_large(M::TAG, MAX_CALL_BYTES));
        }
        let call = Call::new(self.shard(), Sealed::new(self.key(), "", M::TAG, &body));
        Writer::append(&mut self.play.world.changes.deeds, |writer| call.encode(writer));
        Ok(())
    }

    pub(super) fn act<'m, M: Message<'m>>(&mut self, target: EntityId, message: &M) -> Outcome {
        Action::new(target, message).ok_or_else(|| too_large(M::TAG, MAX_ACTION_BYTES))?;
        Ok(require(self.play.world.act(target, message), Denial::BUSY)?)
    }

    pub(super) fn seal<'b, 'm, M: Message<'m>>(
        &self,
        once: &'b str,
        message: &M,
        buffer: &'b mut [u8],
    ) -> Outcome<Sealed<'b>> {
        let (most, mut writer) = (buffer.len(), Writer::new(buffer));
        Wire::write(message, &mut writer);
        let body = writer.finish().map_err(|_| too_large(M::TAG, most))?;
        Ok(Sealed::new(self.key(), once, M::TAG, body))
    }

    fn key(&self) -> Key {
        self.play.game.modules()[self.module].key
    }
}

/// The module itself.
impl Scope<'_> {
    /// Replaces its hooks on this shard.
    pub fn listen(&mut self, hooks: &[Hook]) {
        self.play.host.listen(self.module, Hook::mask(hooks));
    }

    /// Adds to a counter.
    pub fn count(&mut self, counter: Counter, amount: u64) {
        self.play.host.seats[self.module].count(counter, amount);
    }

    /// Counts an error against the zone in which it has happened, for alerts and for a canary's
    /// verdict. A [failure](Stop::Failed) is counted without this.
    pub fn count_error(&mut self) {
        self.play.tally().errors += 1;
    }

    /// Writes a line to the server's log, without waiting.
    pub fn log(&self, text: &str) {
        self.play.game.modules()[self.module].log(Some(self.shard()), Severity::Info, text);
    }

    /// The same for an error that operators should see, and that is no reason to switch the module off.
    pub fn warn(&self, text: &str) {
        self.play.game.modules()[self.module].log(Some(self.shard()), Severity::Error, text);
    }
}

fn too_large(tag: u32, most: usize) -> Stop {
    Stop::Failed(format!("a message with the tag {tag} has more than {most} bytes"))
}
