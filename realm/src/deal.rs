//! One decision of the game. Whatever it changes is committed together, as one transaction.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use throng_codec::Message;
use throng_codec::deal::Area;
use throng_content::schema;
use throng_core::Rulebook;
use throng_core::realm::OrderKind;
use throng_core::realm::words::Boon;

use crate::desk::{Decided, Desk, gather};
use crate::ledger::{Holder, Posting};
use crate::{grants, items};

/// It is also the [`Desk`]. The calls for items are in [`items`].
pub(crate) struct Deal<'a> {
    desk: &'a mut Desk,
    pub book: &'a Rulebook,
    pub content: &'a schema::Rules,
    posting: Posting,
    /// What must fit its cells at the end.
    pub filled: Vec<(Holder, Area)>,
    boons: BTreeMap<u64, Vec<Boon>>,
    /// They follow the letters about holdings.
    orders: Vec<(u64, OrderKind)>,
}

impl<'a> Deal<'a> {
    /// For what the game does unasked. It is in the journal if it moves or grants anything.
    pub fn run(
        desk: &mut Desk,
        reason: &str,
        work: impl FnOnce(&mut Deal<'_>) -> Decided<()>,
    ) -> Decided<()> {
        Self::conclude(desk, None, reason, "", work).map(drop)
    }

    /// For what may be asked for again under `id`. It is in the journal if it changes anything.
    /// `by` names the character who asked. Returns the transaction's number, or zero.
    pub fn run_as(
        desk: &mut Desk,
        id: String,
        reason: &str,
        by: &str,
        work: impl FnOnce(&mut Deal<'_>) -> Decided<()>,
    ) -> Decided<u64> {
        Self::conclude(desk, Some(id), reason, by, work)
    }

    /// Asks for the ledger's rows of all these at once, which saves reads.
    pub fn prepare(&mut self, holders: &[&Holder]) -> Decided<()> {
        self.posting.load(self.desk, holders.iter().copied())
    }

    /// What a holder has of the currency that prices are in.
    pub fn gold(&mut self, holder: &Holder) -> Decided<u64> {
        let gold = self.posting.balance(self.desk, holder, &self.content.belongings.currency)?;
        Ok(gold.max(0).cast_unsigned())
    }

    /// Moves that currency. Nothing is no move.
    pub fn pay(&mut self, giver: &Holder, taker: &Holder, amount: u64) -> Decided<()> {
        self.pay_in(giver, taker, &self.content.belongings.currency, amount)
    }

    pub fn pay_in(
        &mut self,
        giver: &Holder,
        taker: &Holder,
        currency: &str,
        amount: u64,
    ) -> Decided<()> {
        if amount == 0 {
            Ok(())
        } else {
            self.posting.pay(self.desk, [giver, taker], currency, amount)
        }
    }

    /// Moves whole items from an escrow to another, or to a sink.
    pub fn pass(&mut self, giver: &Holder, taker: &Holder, items: &[u64]) -> Decided<()> {
        let Self { posting, desk, .. } = self;
        gather(items.iter().map(|&id| posting.hand(desk, [giver, taker], id, Default::default())))
            .map(drop)
    }

    /// The boon has its effect exactly once, also if the character is away or the server crashes.
    pub fn grant(&mut self, character: u64, boon: Boon) {
        self.boons.entry(character).or_default().push(boon);
    }

    /// Sends a letter to a character's client, if it has one.
    pub fn tell<'m>(&mut self, character: u64, letter: &impl Message<'m>) {
        self.orders.push((character, OrderKind::Letter { lease: None, message: letter.encoded() }));
    }

    /// Sends a [word](throng_core::realm::words) to its rules, if it is in the world.
    pub fn instruct<'m>(&mut self, character: u64, word: &impl Message<'m>) {
        self.orders.push((character, OrderKind::Word(word.encoded())));
    }

    /// Any order that is to follow the letters about holdings.
    pub fn order_last(&mut self, character: u64, kind: OrderKind) {
        self.orders.push((character, kind));
    }

    /// For moves that take no account of bags.
    pub fn ledger(&mut self) -> (&mut Posting, &mut Desk) {
        (&mut self.posting, self.desk)
    }

    fn conclude(
        desk: &mut Desk,
        id: Option<String>,
        reason: &str,
        by: &str,
        work: impl FnOnce(&mut Deal<'_>) -> Decided<()>,
    ) -> Decided<u64> {
        let (book, start, posting) = (Arc::clone(&desk.book), desk.mark(), Posting::new(desk));
        let (content, (filled, boons, orders)) = (book.rules(), Default::default());
        let mut deal = Deal { desk, book: &book, content, posting, filled, boons, orders };
        work(&mut deal)?;
        deal.check_cells()?;
        for character in deal.posting.redressed() {
            items::send_outfit(&mut deal, character)?;
        }

        let Deal { desk, posting, boons, orders, .. } = deal;
        let is_of_value = posting.moves > 0 || !boons.is_empty();
        let id = match id {
            Some(id) => Some(id).filter(|_| is_of_value || desk.has_changed_since(start)),
            None => is_of_value.then(|| format!("{reason}/{}", posting.number)),
        };
        let number = posting.close(desk, id, reason, by)?;
        orders.into_iter().for_each(|(character, kind)| desk.order(character, kind));
        gather(
            boons.iter().map(|(&character, boons)| grants::send(desk, character, number, boons)),
        )?;
        Ok(number)
    }
}

impl Deref for Deal<'_> {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        self.desk
    }
}

impl DerefMut for Deal<'_> {
    fn deref_mut(&mut self) -> &mut Desk {
        self.desk
    }
}
