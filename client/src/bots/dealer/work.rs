//! Looting, sorting the bags, shopping and crafting.

use throng_codec::play::{Shelf, Status};
use throng_codec::{EntityId, Key};

use super::{Turn, Wish, wish};
use crate::deal::*;

impl Turn<'_> {
    pub(super) fn search_corpse(&mut self) -> Option<Wish> {
        let corpse = self.nearest(|it| it.kind() != Key::NONE && it.status().is(Status::DEAD))?;
        wish("loots", Some(corpse), TakeLoot::new(None))
    }

    pub(super) fn loot(&mut self, loot: Loot<'_>) -> Option<Wish> {
        let source = Some(loot.source);
        match self.choose(loot.finds.iter()) {
            Some(find) if find.owner != 0 && self.one_in(4) => {
                wish("rolls", source, LeaveLoot::new())
            }
            Some(find) if self.one_in(4) => wish("loots", source, TakeLoot::new(Some(find.number))),
            None if loot.gold == 0 => wish("skins", source, Skin::new()).filter(|_| loot.has_hide),
            _ => wish("loots", source, TakeLoot::new(None)),
        }
    }

    pub(super) fn roll(&mut self, begun: RollBegun) -> Option<Wish> {
        let interest = self.choose([Interest::NEED, Interest::GREED, Interest::PASS])?;
        wish("rolls", None, AnswerRoll::new(begun.roll, interest))
    }

    pub(super) fn sort(&mut self) -> Option<Wish> {
        if self.random.bool()
            && let Some(wish) = self.look_after_gear()
        {
            return Some(wish);
        }
        let (lot, cell) = (self.lot_in(Area::BAGS)?, self.random.u32(..8));
        match self.random.u8(..12) {
            0 => wish("sorts", None, Shift::new(lot, Area::BAGS, None)),
            1 | 2 => wish("sorts", None, Shift::new(lot, Area::BAGS, Some(cell))),
            3..=5 => wish("sorts", None, Equip::new(lot.item, None)),
            6 => wish("sorts", None, Shift::new(self.lot_in(Area::WORN)?, Area::BAGS, None)),
            7 => wish("sorts", None, Consume::new(lot.item)),
            8 => wish("sorts", None, Destroy::new(Lot::new(lot.item, 1))),
            9 => wish("sorts", Some(self.service("bank")?), Shift::new(lot, Area::BANK, None)),
            10 => {
                let back = Shift::new(self.lot_in(Area::BANK)?, Area::BAGS, None);
                wish("sorts", Some(self.service("bank")?), back)
            }
            _ => wish("repairs", Some(self.service("repair")?), Repair::new(None)),
        }
    }

    /// Repairs what is worn out, and puts something on if it wears nothing.
    fn look_after_gear(&mut self) -> Option<Wish> {
        let gear = || self.me.holdings.items.iter().filter(|(_, it)| it.quality.max_durability > 0);
        let worn = || gear().filter(|(_, it)| it.place.area == Area::WORN);
        if worn().any(|(_, it)| it.quality.durability < it.quality.max_durability) {
            return wish("repairs", Some(self.service("repair")?), Repair::new(None));
        }
        let (&item, _) = gear().find(|(_, it)| it.place.area == Area::BAGS)?;
        wish("sorts", None, Equip::new(item, None)).filter(|_| worn().next().is_none())
    }

    pub(super) fn shop(&mut self) -> Option<Wish> {
        let vendor = Some(self.vendor()?);
        match self.lot_in(Area::BAGS).filter(|_| self.random.bool()) {
            Some(lot) => wish("sales", vendor, Sell::new(lot)),
            None => wish("lookups", vendor, Browse::new()),
        }
    }

    pub(super) fn buy(&mut self, wares: Wares<'_>) -> Option<Wish> {
        let ware = self.choose(wares.wares.iter()).filter(|_| self.dealer.crafting_steps == 0)?;
        wish("purchases", Some(self.vendor()?), Buy::new(ware.template, self.random.u32(1..=2)))
    }

    pub(super) fn buy_back(&mut self, sold: BuyBacks<'_>) -> Option<Wish> {
        let sale = self.choose(sold.sold.iter()).filter(|_| self.one_in(3))?;
        wish("purchases", Some(self.vendor()?), BuyBack::new(sale.item.id))
    }

    /// It makes what it has the materials for, or else buys those.
    pub(super) fn craft(&mut self) -> Option<Wish> {
        let Some(Recipes { recipes, .. }) = self.session.latest() else {
            return wish("lookups", None, ListRecipes::new());
        };
        let plans: Vec<_> = recipes.iter().filter_map(|key| Some((key, self.plan(key)?))).collect();
        if let Some((key, (station, _))) = self.choose(plans.iter().filter(|it| it.1.1.is_empty()))
        {
            self.dealer.crafting_steps = 0;
            return wish("crafts", *station, Craft::new(*key, 1));
        }
        let vendor = Some(self.vendor()?);
        let Some(Wares { wares, .. }) = self.session.latest() else {
            return wish("lookups", vendor, Browse::new());
        };
        let is_sold = |stack: &Stack| wares.iter().any(|ware| ware.template == stack.template);
        let lacks = plans.iter().map(|(_, (_, lacks))| lacks).filter(|it| it.iter().all(is_sold));
        let lack = self.choose(lacks)?[0];
        wish("purchases", vendor, Buy::new(lack.template, lack.count))
    }

    /// The station of a recipe that needs no skill, and the materials that it lacks.
    fn plan(&mut self, recipe: Key) -> Option<(Option<EntityId>, Vec<Stack>)> {
        let holdings = &self.me.holdings;
        let details = self.details(Shelf::RECIPES, recipe).filter(|it| it["skill_level"] == 0)?;
        let lacks = details["materials"].as_array()?.iter().filter_map(|material| {
            let (id, count) = (material["item"].as_str()?, material["count"].as_u64()?);
            let held = holdings.stacks(id).filter(|(_, it)| it.place.area == Area::BAGS);
            let lack = count.saturating_sub(held.map(|(_, it)| u64::from(it.count)).sum());
            (lack > 0).then(|| Stack::new(Key::of(id), lack as u32))
        });
        let (lacks, station) = (lacks.collect(), details["station"].as_str().map(Key::of));
        match station {
            Some(kind) => Some((Some(self.nearest_of_kind(kind)?), lacks)),
            None => Some((None, lacks)),
        }
    }

    fn vendor(&mut self) -> Option<EntityId> {
        self.provider(|it| it["vendor"].is_string())
    }
}
