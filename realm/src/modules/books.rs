//! What a module's deal does to the rows and the ledger.

use std::sync::Arc;

use fastrand::Rng;
use throng_codec::{Key, Refusal};
use throng_content::Content;
use throng_core::hosting::{Books, Installed};
use throng_core::module::{self, Counter, Outcome};
use throng_core::realm::words::Boon;
use throng_core::realm::{OrderKind, Other};

use super::Effect;
use crate::deal::Deal;
use crate::desk::{Stop, gather, require};
use crate::ledger::Holder;
use crate::limits::{ANNOUNCEMENT_BYTES, MODULE_STACKS};
use crate::names::check_label;
use crate::player::Player;
use crate::rows::{self, Cells, Table, Value};
use crate::social::check_line;
use crate::{parties, quests, stays};

pub(super) struct Ledger<'a, 'd> {
    pub deal: &'a mut Deal<'d>,
    pub module: &'a Arc<Installed>,
    pub player: Option<&'a Player<'a>>,
    pub answer: String,
}

impl From<Stop> for module::Stop {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Unread => Self::Unread,
            Stop::Refused(refused) => Self::Refused(refused.reason),
        }
    }
}

impl Books for Ledger<'_, '_> {
    fn content(&self) -> &Content {
        self.deal.book.content()
    }

    fn now_s(&self) -> u64 {
        self.deal.now_s
    }

    fn random(&mut self) -> &mut Rng {
        &mut self.deal.random
    }

    fn next_id(&mut self) -> u64 {
        self.deal.next_id()
    }

    fn read(&mut self, table: &'static Table, column: usize, value: Value) -> Outcome<Vec<Cells>> {
        Ok(self.deal.read(table, column, value, <[Value]>::to_vec)?)
    }

    fn write(&mut self, table: &'static Table, cells: Cells, is_removal: bool) {
        self.deal.write(table, cells, is_removal);
    }

    fn partner(&self) -> Outcome<Other> {
        Ok(self.player.ok_or(Refusal::NO_TARGET)?.partner(self.deal.content)?)
    }

    fn party(&mut self, character: u64) -> Outcome<Vec<u64>> {
        let members = parties::of(self.deal, character)?.map_or(vec![character], |it| it.members);
        let rows = gather(members.into_iter().map(|id| self.deal.get::<rows::Character>(id)))?;
        let is_there = |it: &rows::Character| it.id == character || stays::is_online(self.deal, it);
        Ok(rows.into_iter().flatten().filter(is_there).map(|it| it.id).collect())
    }

    fn balance(&mut self, character: u64, currency: &str) -> Outcome<u64> {
        let (posting, desk) = self.deal.ledger();
        Ok(posting.balance(desk, &Holder::Character(character), currency)?.max(0).cast_unsigned())
    }

    fn pay(&mut self, [giver, taker]: [Option<u64>; 2], currency: &str, amount: u64) -> Outcome {
        let name = self.module.manifest.name;
        check_label(currency)?;
        require(giver != taker, Refusal::NOTHING_MOVES)?;
        if let (None, Some(character)) = (giver, taker)
            && currency == self.deal.content.belongings.currency
        {
            return Ok(self.deal.award_gold(name, character, amount)?);
        }
        let giver = giver.map_or_else(|| Holder::source(name), Holder::Character);
        let taker = taker.map_or_else(|| Holder::sink(name), Holder::Character);
        Ok(self.deal.pay_in(&giver, &taker, currency, amount)?)
    }

    fn count_items(&mut self, character: u64, item: Key) -> Outcome<u64> {
        Ok(self.deal.count_of(&Holder::Character(character), item)?)
    }

    fn give_items(&mut self, character: u64, item: Key, count: u32) -> Outcome {
        let (name, template) = (self.module.manifest.name, self.deal.content.items.get(item));
        let stack = u32::from(template.ok_or(Refusal::UNKNOWN)?.stack);
        require(count <= stack * MODULE_STACKS, Refusal::BAD_COUNT)?;
        self.deal.prepare_awards(name, character)?;
        // Each is mailed on its own if it does not fit.
        for given in (0..count).step_by(stack as usize) {
            let items = self.deal.fresh(item, stack.min(count - given), None)?;
            self.deal.award(name, character, items)?;
        }
        Ok(())
    }

    fn take_items(&mut self, character: u64, item: Key, count: u32) -> Outcome {
        require(self.count_items(character, item)? >= count.into(), Refusal::NOT_ENOUGH)?;
        Ok(self.deal.use_up(
            &Holder::Character(character),
            item,
            count,
            self.module.manifest.name,
        )?)
    }

    fn give_experience(&mut self, character: u64, amount: u32) {
        if amount > 0 {
            let mut boon = Boon::default();
            boon.experience = amount;
            self.deal.grant(character, boon);
        }
    }

    fn count_task(&mut self, character: u64, text: Key, amount: u32) -> Outcome {
        Ok(quests::count_task(self.deal, character, text, amount)?)
    }

    fn order(&mut self, character: u64, kind: OrderKind) {
        self.deal.order_last(character, kind);
    }

    fn announce(&mut self, text: &str) -> Outcome {
        check_line(text, ANNOUNCEMENT_BYTES)?;
        self.deal.effects.push(Effect::Announce(text.into()));
        Ok(())
    }

    fn count(&mut self, counter: Counter, amount: u64) {
        self.deal.effects.push(Effect::Count(Arc::clone(self.module), counter, amount));
    }

    fn answer(&mut self, text: String) {
        self.answer = text;
    }
}
