//! A module in the realm: its tables, and the ledger.

use fastrand::Rng;
use throng_codec::{Envelope, Key, Message, Wire};
use throng_content::Content;

use super::{Counter, Outcome, Random, Stop};
use crate::hosting::Installed;
use crate::realm::tables::{Cell, Cells, Row, Table, Value};
use crate::realm::{OrderKind, Other, Sealed, Situation};

/// Something for a module to decide.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Matter<'a> {
    /// A client's [request](super::Setup::request), which it is told the outcome of.
    #[non_exhaustive]
    Request { asker: Asker<'a>, request: Envelope<'a> },
    /// What the module has [reported](super::Me::report) of a character.
    #[non_exhaustive]
    Deed { asker: Asker<'a>, deed: Envelope<'a> },
    /// What it has [called](super::Scope::call) from a shard.
    #[non_exhaustive]
    Call { shard: u8, call: Envelope<'a> },
    /// One of its [commands](super::Setup::command), which [`Deal::answer`] answers. This comes also
    /// while the module is off, and no shard then hears what it publishes.
    #[non_exhaustive]
    Command { name: &'a str, arguments: &'a [String] },
    /// A character is being erased for good, so its rows should go. This comes also while the module
    /// is off.
    #[non_exhaustive]
    Erased { character: u64 },
}

#[doc(hidden)]
impl<'a> Matter<'a> {
    pub fn request(asker: Asker<'a>, request: Envelope<'a>) -> Self {
        Self::Request { asker, request }
    }

    pub fn deed(asker: Asker<'a>, deed: Envelope<'a>) -> Self {
        Self::Deed { asker, deed }
    }

    pub fn call(shard: u8, call: Envelope<'a>) -> Self {
        Self::Call { shard, call }
    }

    pub fn command(name: &'a str, arguments: &'a [String]) -> Self {
        Self::Command { name, arguments }
    }

    pub fn erased(character: u64) -> Self {
        Self::Erased { character }
    }
}

/// The character behind a request or a deed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Asker<'a> {
    /// Its id.
    pub character: u64,
    /// Its name.
    pub name: &'a str,
    /// What its shard vouches for.
    pub situation: Situation<'a>,
}

impl<'a> Asker<'a> {
    #[doc(hidden)]
    pub fn new(character: u64, name: &'a str, situation: Situation<'a>) -> Self {
        Self { character, name, situation }
    }
}

/// What the realm lends a [`Deal`]. Only the realm implements it.
#[allow(missing_docs, reason = "the methods of `Deal` describe them")]
pub trait Books {
    fn content(&self) -> &Content;
    fn now_s(&self) -> u64;
    fn random(&mut self) -> &mut Rng;
    fn next_id(&mut self) -> u64;
    fn read(&mut self, table: &'static Table, column: usize, value: Value) -> Outcome<Vec<Cells>>;
    fn write(&mut self, table: &'static Table, cells: Cells, is_removal: bool);
    fn partner(&self) -> Outcome<Other>;
    fn party(&mut self, character: u64) -> Outcome<Vec<u64>>;
    fn balance(&mut self, character: u64, currency: &str) -> Outcome<u64>;
    fn pay(&mut self, sides: [Option<u64>; 2], currency: &str, amount: u64) -> Outcome;
    fn count_items(&mut self, character: u64, item: Key) -> Outcome<u64>;
    fn give_items(&mut self, character: u64, item: Key, count: u32) -> Outcome;
    fn take_items(&mut self, character: u64, item: Key, count: u32) -> Outcome;
    fn give_experience(&mut self, character: u64, amount: u32);
    fn count_task(&mut self, character: u64, text: Key, amount: u32) -> Outcome;
    fn order(&mut self, character: u64, kind: OrderKind);
    fn announce(&mut self, text: &str) -> Outcome;
    fn count(&mut self, counter: Counter, amount: u64);
    fn answer(&mut self, text: String);
}

/// One decision of a module. Its rows and its moves are one transaction, and nobody hears of any of it
/// before that is committed.
///
/// It reads as if it had the whole database. A call that needs a row which has not been read returns
/// [`Stop::Unread`], and the decision then runs again. Making several calls before the first `?` has
/// their rows read at once.
pub struct Deal<'a> {
    pub(super) books: &'a mut dyn Books,
    pub(super) module: &'a Installed,
}

/// Circumstances.
impl Deal<'_> {
    /// The content in force.
    pub fn content(&self) -> &Content {
        self.books.content()
    }

    /// The time, in seconds since 1970.
    pub fn now_s(&self) -> u64 {
        self.books.now_s()
    }

    /// It starts alike each time that a matter is decided.
    pub fn random(&mut self) -> Random<'_> {
        Random(self.books.random())
    }

    /// What a request is made with. It is refused unless both live, are near, and are not hostile.
    pub fn partner(&self) -> Outcome<Other> {
        self.books.partner()
    }

    /// The character, and the members of its party who are in the world, in the order in which they joined.
    pub fn party(&mut self, character: u64) -> Outcome<Vec<u64>> {
        self.books.party(character)
    }
}

/// The module's own tables.
impl Deal<'_> {
    /// An id that nothing else has.
    pub fn next_id(&mut self) -> u64 {
        self.books.next_id()
    }

    /// The rows with that value in the first column, in the order of their keys.
    pub fn rows<R: Row>(&mut self, key: impl Cell) -> Outcome<Vec<R>> {
        self.rows_by(0, key)
    }

    /// The first of those.
    pub fn row<R: Row>(&mut self, key: impl Cell) -> Outcome<Option<R>> {
        Ok(self.rows(key)?.into_iter().next())
    }

    /// The rows with that value in an indexed column.
    pub fn rows_by<R: Row>(&mut self, column: usize, value: impl Cell) -> Outcome<Vec<R>> {
        let rows = self.read(R::TABLE, column, value.into_value())?;
        Ok(rows.iter().map(|cells| R::from_cells(cells)).collect())
    }

    /// Adds a row, or replaces the one with its key.
    pub fn put<R: Row>(&mut self, row: R) -> Outcome {
        self.write(R::TABLE, row.into_cells(), false)
    }

    /// Removes the row with the key of this one, if there is any.
    pub fn remove<R: Row>(&mut self, row: R) -> Outcome {
        self.write(R::TABLE, row.into_cells(), true)
    }

    fn read(&mut self, table: &'static Table, column: usize, value: Value) -> Outcome<Vec<Cells>> {
        let is_own = self.module.manifest.tables.iter().any(|it| it.name == table.name);
        if !is_own || column != 0 && table.indexes.iter().all(|&(it, _)| it != column) {
            let name = table.name;
            return Err(Stop::Failed(format!("its manifest lacks {name}, or that lacks an index")));
        }
        self.books.read(table, column, value)
    }

    fn write(&mut self, table: &'static Table, cells: Cells, is_removal: bool) -> Outcome {
        // Only a row that has been read can be replaced.
        self.read(table, 0, cells[0].clone())?;
        self.books.write(table, cells, is_removal);
        Ok(())
    }
}

/// The ledger. What a module gives comes from the source of its name, and what it takes goes to that sink.
impl Deal<'_> {
    /// The currency that the world's prices are in.
    pub fn gold(&self) -> String {
        self.content().rules.belongings.currency.clone()
    }

    /// What a character has of a currency.
    pub fn balance(&mut self, character: u64, currency: &str) -> Outcome<u64> {
        self.books.balance(character, currency)
    }

    /// Takes some. It is refused if the character has less.
    pub fn charge(&mut self, character: u64, currency: &str, amount: u64) -> Outcome {
        self.books.pay([Some(character), None], currency, amount)
    }

    /// Gives some. Gold that would pass the cap comes by mail, and any other currency is refused.
    pub fn award(&mut self, character: u64, currency: &str, amount: u64) -> Outcome {
        self.books.pay([None, Some(character)], currency, amount)
    }

    /// Moves some from one character to another.
    pub fn transfer(&mut self, giver: u64, taker: u64, currency: &str, amount: u64) -> Outcome {
        self.books.pay([Some(giver), Some(taker)], currency, amount)
    }

    /// How many of an item are in a character's bags.
    pub fn count_items(&mut self, character: u64, item: impl Into<u32>) -> Outcome<u64> {
        self.books.count_items(character, Key(item.into()))
    }

    /// Makes items, up to a hundred stacks. What does not fit in the bags comes by mail.
    pub fn give_items(&mut self, character: u64, item: impl Into<u32>, count: u32) -> Outcome {
        self.books.give_items(character, Key(item.into()), count)
    }

    /// Takes items out of the bags. It is refused if there are fewer.
    pub fn take_items(&mut self, character: u64, item: impl Into<u32>, count: u32) -> Outcome {
        self.books.take_items(character, Key(item.into()), count)
    }

    /// Gives experience exactly once, also to a character who is away.
    pub fn give_experience(&mut self, character: u64, amount: u32) {
        self.books.give_experience(character, amount);
    }

    /// Counts towards the objectives of type `task` that have this text, in a character's quests.
    pub fn count_task(&mut self, character: u64, text: impl Into<u32>, amount: u32) -> Outcome {
        self.books.count_task(character, Key(text.into()), amount)
    }
}

/// What follows the commit. A crash may come first, so say it again when a player joins.
impl Deal<'_> {
    /// Sends a message to a character's client, if it has one.
    pub fn tell<'m>(&mut self, character: u64, message: &impl Message<'m>) {
        self.books.order(character, OrderKind::Letter { lease: None, message: message.encoded() });
    }

    /// Gives a character an [`Event::Word`](super::Event::Word), if it is in the world.
    pub fn instruct<'m>(&mut self, character: u64, word: &impl Message<'m>) {
        let word = self.seal(word);
        self.books.order(character, OrderKind::Word(word));
    }

    /// Gives one shard or all a [`News::Bulletin`](super::News::Bulletin).
    pub fn publish<'m>(&mut self, shard: Option<u8>, bulletin: &impl Message<'m>) {
        let message = self.seal(bulletin);
        self.books.order(0, OrderKind::Bulletin { shard, message });
    }

    /// Tells everyone who is online, as an operator does.
    pub fn announce(&mut self, text: &str) -> Outcome {
        self.books.announce(text)
    }

    /// Adds to a counter.
    pub fn count(&mut self, counter: Counter, amount: u64) {
        self.books.count(counter, amount);
    }

    /// Says what an operator's command prints.
    pub fn answer(&mut self, text: impl Into<String>) {
        self.books.answer(text.into());
    }

    fn seal<'m, M: Message<'m>>(&self, message: &M) -> Vec<u8> {
        Sealed::new(self.module.key, "", M::TAG, &Wire::to_bytes(message)).encoded()
    }
}
