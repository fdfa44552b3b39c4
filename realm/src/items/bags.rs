//! Moves items into and out of cells. Whether they fit is checked once, when the deal ends, so a
//! swap between two full bags works.

use throng_codec::Refusal;
use throng_codec::deal::{Area, Lot, Place, Quality};
use throng_content::key_of;
use throng_content::schema::Binds;

use super::template_of;
use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::ledger::{self, Holder};
use crate::{mail, rows};

impl Deal<'_> {
    /// All that a holder has, oldest first.
    pub fn items_of(&mut self, holder: &Holder) -> Decided<Vec<rows::Item>> {
        let items = self.all(rows::Item::HOLDER, holder.to_string());
        self.prepare(&[holder])?;
        items
    }

    /// The item of a lot in a holder's bags, with the lot's count in place of its own.
    pub fn lot(&mut self, holder: &Holder, lot: Lot) -> Decided<rows::Item> {
        let item = self.lot_anywhere(holder, lot)?;
        require(item.place.area == Area::BAGS, Refusal::NOT_IN_BAGS)?;
        Ok(item)
    }

    /// The same, if it may go to another player.
    pub fn unbound_lot(&mut self, holder: &Holder, lot: Lot) -> Decided<rows::Item> {
        let item = self.lot(holder, lot)?;
        require(!item.quality.is_bound, Refusal::BOUND)?;
        Ok(item)
    }

    pub fn lot_anywhere(&mut self, holder: &Holder, lot: Lot) -> Decided<rows::Item> {
        let item = ledger::held(self, holder, lot.item);
        self.prepare(&[holder])?;
        let item = item?;
        require(lot.count <= item.count, Refusal::BAD_COUNT)?;
        Ok(rows::Item { count: if lot.count == 0 { item.count } else { lot.count }, ..item })
    }

    /// Moves a lot into the taker's bags, where it first joins the stacks that have room.
    pub fn hand(&mut self, giver: &Holder, taker: &Holder, lot: &rows::Item) -> Decided<()> {
        self.stow([giver, taker], lot.clone(), Area::BAGS)
    }

    /// Moves a lot to an escrow or a sink as it is. Returns its id there, which is new for a part of a stack.
    pub fn set_aside(&mut self, giver: &Holder, taker: &Holder, lot: &rows::Item) -> Decided<u64> {
        self.put_down([giver, taker], lot.clone(), Place::default())
    }

    /// Has a source make items in the taker's bags.
    pub fn make(&mut self, source: &str, taker: &Holder, items: rows::Item) -> Decided<()> {
        self.stow([&Holder::source(source), taker], items, Area::BAGS)
    }

    /// The same for a character, who gets what does not fit by mail.
    pub fn award(&mut self, source: &str, character: u64, items: rows::Item) -> Decided<()> {
        let (giver, taker) = (Holder::source(source), Holder::Character(character));
        let fitting = self.room_for(&taker, &items)?.min(items.count);
        self.make(source, &taker, rows::Item { count: fitting, ..items.clone() })?;
        let (most, mut left, mut attached) =
            (self.stack_of(&items), items.count - fitting, Vec::new());
        while left > 0 {
            let stack = rows::Item { count: left.min(most), ..items.clone() };
            left -= stack.count;
            attached.push(self.set_aside(&giver, &mail::escrow(), &stack)?);
        }
        mail::post_for_game(self, character, "overflow", 0, &attached)
    }

    /// The same for gold, of which what would pass the cap comes by mail.
    pub fn award_gold(&mut self, source: &str, character: u64, gold: u64) -> Decided<()> {
        let (giver, taker) = (Holder::source(source), Holder::Character(character));
        let fitting = gold.min(self.rules.max_balance.saturating_sub(self.gold(&taker)?));
        self.pay(&giver, &taker, fitting)?;
        self.pay(&giver, &mail::escrow(), gold - fitting)?;
        mail::post_for_game(self, character, "overflow", gold - fitting, &[])
    }

    /// Asks for all that those two read, unless something comes by mail.
    pub fn prepare_awards(&mut self, source: &str, character: u64) -> Decided<()> {
        let bags = self.items_of(&Holder::Character(character));
        self.prepare(&[&Holder::source(source)]).and(bags).map(drop)
    }

    /// So many items of a template for [`make`](Self::make), which are plain unless `quality` says otherwise.
    pub fn fresh(
        &self,
        template: impl Into<u32>,
        count: u32,
        quality: Option<Quality>,
    ) -> Decided<rows::Item> {
        let entry = self.content.items.entry(template).ok_or(Refusal::UNKNOWN)?;
        let quality = quality.unwrap_or(super::plain_quality(&entry.value));
        Ok(rows::Item { template: entry.id.clone(), count, quality, ..Default::default() })
    }

    /// How many of a template are in a holder's bags.
    pub fn count_of(&mut self, holder: &Holder, template: impl Into<u32>) -> Decided<u64> {
        Ok(self.stacks_of(holder, template.into())?.iter().map(|it| u64::from(it.count)).sum())
    }

    /// Sends so many of a template from the bags to a sink: the commonest and smallest stacks first.
    pub fn use_up(
        &mut self,
        holder: &Holder,
        template: impl Into<u32>,
        mut count: u32,
        sink: &str,
    ) -> Decided<()> {
        let mut stacks = self.stacks_of(holder, template.into())?;
        stacks.sort_by_key(|it| (it.quality.rarity, it.count));
        for stack in stacks {
            if let taken @ 1.. = stack.count.min(count) {
                count -= taken;
                self.set_aside(holder, &Holder::sink(sink), &rows::Item { count: taken, ..stack })?;
            }
        }
        require(count == 0, Refusal::NOT_ENOUGH)
    }

    /// How many like that a holder's bags can still take.
    pub fn room_for(&mut self, holder: &Holder, like: &rows::Item) -> Decided<u32> {
        let (items, most) = (self.items_of(holder)?, self.stack_of(like));
        let like = self.as_received(holder, like.clone());
        let free = self
            .cells(holder, Area::BAGS, &items)
            .saturating_sub(taken(&items, Area::BAGS).count());
        let stacks = items.iter().filter(|it| it.place.area == Area::BAGS && is_alike(it, &like));
        Ok(free as u32 * most + stacks.map(|it| most.saturating_sub(it.count)).sum::<u32>())
    }

    /// Changes where an item lies and what it is like.
    pub fn alter(
        &mut self,
        holder: &Holder,
        id: u64,
        change: impl FnOnce(&mut Place, &mut Quality),
    ) -> Decided<()> {
        let (posting, desk) = self.ledger();
        posting.alter(desk, holder, id, change)
    }

    pub fn check_cells(&mut self) -> Decided<()> {
        let mut filled = std::mem::take(&mut self.filled);
        filled.sort();
        filled.dedup();
        for (holder, area) in filled {
            let items = self.items_of(&holder)?;
            require(taken(&items, area).count() <= self.cells(&holder, area, &items), full(area))?;
        }
        Ok(())
    }

    /// A lot whose id is zero comes from a source.
    pub fn stow(
        &mut self,
        sides @ [giver, taker]: [&Holder; 2],
        lot: rows::Item,
        area: Area,
    ) -> Decided<()> {
        let stacks = self.items_of(taker);
        self.prepare(&[giver])?;
        let (mut lot, from) =
            (self.as_received(taker, lot.clone()), Some(lot.id).filter(|&id| id != 0));
        let most = self.stack_of(&lot);
        for stack in stacks? {
            let count = most.saturating_sub(stack.count).min(lot.count);
            if count > 0 && stack.place.area == area && stack.id != lot.id && is_alike(&stack, &lot)
            {
                lot.count -= count;
                let (posting, desk) = self.ledger();
                posting.pour(desk, sides, from, count, Some(stack))?;
            }
        }
        while lot.count > 0 {
            // A stack that is larger than today's content allows stays whole.
            let count = if from.is_some() { lot.count } else { lot.count.min(most) };
            lot.count -= count;
            let place = self.free_cell(taker, area)?;
            self.put_down(sides, rows::Item { count, ..lot.clone() }, place)?;
            // A count that no bags could take must not be worked through.
            require(u64::from(place.slot) < crate::limits::ITEMS_PER_HOLDER, full(area))?;
        }
        Ok(())
    }

    /// Makes a lot an item of its own at `place`, and returns its id.
    pub(super) fn put_down(
        &mut self,
        sides @ [giver, taker]: [&Holder; 2],
        lot: rows::Item,
        place: Place,
    ) -> Decided<u64> {
        let from = Some(lot.id).filter(|&id| id != 0);
        let is_whole = from.is_some() && ledger::held(self, giver, lot.id)?.count == lot.count;
        let (posting, desk) = self.ledger();
        if !is_whole {
            let (count, stack) = (lot.count, rows::Item { id: 0, place, ..lot });
            return posting.pour(
                desk,
                sides,
                from,
                count,
                Some(stack).filter(|_| taker.is_owner()),
            );
        } else if giver != taker {
            posting.hand(desk, sides, lot.id, place)?;
        }
        if taker.is_owner() {
            posting.alter(desk, taker, lot.id, |at, it| {
                (*at, it.is_bound) = (place, lot.quality.is_bound)
            })?;
        }
        Ok(lot.id)
    }

    /// The lowest. The deal is refused at its end if there are too few.
    pub(super) fn free_cell(&mut self, holder: &Holder, area: Area) -> Decided<Place> {
        let mut slots: Vec<_> = taken(&self.items_of(holder)?, area).collect();
        slots.sort_unstable();
        self.filled.push((holder.clone(), area));
        Ok(Place::new(area, slots.iter().fold(0, |free, &slot| free + u32::from(slot == free))))
    }

    pub(super) fn cells(&self, holder: &Holder, area: Area, items: &[rows::Item]) -> usize {
        let belongings = &self.content.belongings;
        let worn = items.iter().filter(|it| it.place.area == Area::WORN);
        let bags = worn.filter_map(|it| template_of(self.content, it)).map(|it| it.cells);
        usize::from(match holder {
            Holder::Character(_) if area == Area::BANK => belongings.bank_cells,
            Holder::Character(_) => belongings.bag_cells + bags.sum::<u16>(),
            Holder::Guild(_) => self.content.guilds.bank_cells,
            _ => belongings.account_cells,
        })
    }

    pub fn stack_of(&self, item: &rows::Item) -> u32 {
        template_of(self.content, item).map_or(1, |template| template.stack.into())
    }

    fn stacks_of(&mut self, holder: &Holder, template: u32) -> Decided<Vec<rows::Item>> {
        let mut items = self.items_of(holder)?;
        items.retain(|it| it.place.area == Area::BAGS && key_of(&it.template) == template);
        Ok(items)
    }

    fn as_received(&self, taker: &Holder, mut item: rows::Item) -> rows::Item {
        item.quality.is_bound |= matches!(taker, Holder::Character(_))
            && template_of(self.content, &item).is_some_and(|it| it.binds == Binds::Pickup);
        item
    }
}

fn full(area: Area) -> Refusal {
    if area == Area::BANK { Refusal::BANK_FULL } else { Refusal::BAGS_FULL }
}

/// What is offered in a trade keeps its cell.
fn taken(items: &[rows::Item], area: Area) -> impl Iterator<Item = u32> {
    let is_there =
        move |it: &Place| it.area == area || (it.area, area) == (Area::TRADE, Area::BAGS);
    items.iter().map(|item| item.place).filter(is_there).map(|place| place.slot)
}

/// Whether they can share a stack.
pub(crate) fn is_alike(one: &rows::Item, other: &rows::Item) -> bool {
    (&one.template, one.quality, one.version, &one.data)
        == (&other.template, other.quality, other.version, &other.data)
}
