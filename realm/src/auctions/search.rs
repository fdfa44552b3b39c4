//! Finds auctions. The content says which templates a search means, and each of those is a
//! [lane](crate::paging) of an index, cheapest first. So the work does not grow with the listings.

use throng_codec::deal::{
    AuctionPage, Listing, OwnAuctions, Rarity, ReviewAuctions, SearchAuctions,
};
use throng_codec::{Key, Refusal};
use throng_content::limits::{MAX_ID_BYTES, MAX_LANGUAGE_BYTES};
use throng_content::schema::{Item, Service};
use throng_content::{Content, Entry};

use super::least_bid;
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::limits::{PAGE_ROWS, SEARCH_LANE_ROWS, SEARCH_LANES, SEARCH_ROWS, SEARCH_TEXT_BYTES};
use crate::name_key;
use crate::paging::Stretch;
use crate::player::Player;
use crate::rows::Auction;
use crate::text::check_prose;

pub(crate) fn search(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    search: SearchAuctions<'_>,
) -> Decided<()> {
    let SearchAuctions { text, language, category, levels, rarity, after, .. } = search;
    player.check_service(deal.content, Service::Auctions)?;
    check_prose(text, SEARCH_TEXT_BYTES, false)?;
    let is_short = language.len() <= MAX_LANGUAGE_BYTES && category.len() <= MAX_ID_BYTES;
    require(is_short, Refusal::TEXT_TOO_LONG)?;

    let (content, text) = (deal.book.content(), name_key(text.trim()));
    let is_meant = |item: &&Entry<Item>| is_meant(content, &search, &text, item);
    let (column, everything) = lane(None, rarity);
    let found = if text.is_empty() && category.is_empty() && levels.is_none() {
        Stretch::read(deal, column, &everything, after, PAGE_ROWS + 1)?
    } else {
        let meant = content.rules.items.entries().iter().filter(is_meant).take(SEARCH_LANES + 1);
        let lanes: Vec<_> = meant.map(|item| lane(Some(Key(item.key)), rarity)).collect();
        if lanes.len() <= SEARCH_LANES {
            cheapest(deal, &lanes, after)?
        } else {
            let mut all = Stretch::<Auction>::read(deal, column, &everything, after, SEARCH_ROWS)?;
            all.rows.retain(|(_, it)| {
                content.rules.items.entry(it.template).filter(is_meant).is_some()
            });
            all
        }
    };
    let (auctions, next) = found.page(PAGE_ROWS);
    let listings = listings(deal, player, &auctions);
    deal.tell(player.id, &AuctionPage::new(listings[..].into(), &next));
    Ok(())
}

pub(crate) fn review(deal: &mut Deal<'_>, player: &Player<'_>, _: ReviewAuctions) -> Decided<()> {
    player.check_service(deal.content, Service::Auctions)?;
    let [listed, leading] = [Auction::SELLER, Auction::BIDDER].map(|it| deal.all(it, player.id));
    let (listed, leading) = (listed?, leading?);
    let [listed, leading] = [&listed, &leading].map(|it| listings(deal, player, it));
    let hours = deal.content.economy.auction_hours[..].into();
    deal.tell(player.id, &OwnAuctions::new(listed[..].into(), leading[..].into(), hours));
    Ok(())
}

/// Fills in the columns that it is found by. It ranks by its buyout, or else by its price so far, in
/// thousandths apiece.
pub(super) fn ranked(auction: Auction) -> Auction {
    let price = auction.buyout.unwrap_or(auction.opening.max(auction.bid));
    let apiece = 1000 * u128::from(price) / u128::from(auction.count.max(1));
    let rank = [apiece.try_into().unwrap_or(u64::MAX), auction.id].map(u64::to_be_bytes).concat();
    let (template, rarity) = (Some(auction.template), Some(auction.quality.rarity));
    let [by_price, by_rarity, by_template, by_both] =
        [(None, None), (None, rarity), (template, None), (template, rarity)]
            .map(|(template, rarity)| [&lane(template, rarity).1[..], &rank].concat());
    Auction { by_price, by_rarity, by_template, by_both, ..auction }
}

/// The column and the lane of all auctions that have these.
fn lane(template: Option<Key>, rarity: Option<Rarity>) -> (usize, Vec<u8>) {
    let column = match (template, rarity) {
        (None, None) => Auction::BY_PRICE,
        (None, Some(_)) => Auction::BY_RARITY,
        (Some(_), None) => Auction::BY_TEMPLATE,
        (Some(_), Some(_)) => Auction::BY_BOTH,
    };
    let template = template.into_iter().flat_map(|key| key.0.to_be_bytes());
    (column, template.chain(rarity.map(|it| it.0)).collect())
}

/// Enough of several lanes for a page. It reads the first few of each, and then more of those whose
/// first few all belong on the page, which cannot be many.
fn cheapest(
    desk: &mut Desk,
    lanes: &[(usize, Vec<u8>)],
    after: &[u8],
) -> Decided<Stretch<Auction>> {
    let few = if lanes.len() <= 4 { PAGE_ROWS + 1 } else { SEARCH_LANE_ROWS };
    let mut heads =
        gather(lanes.iter().map(|(column, lane)| Stretch::read(desk, *column, lane, after, few)))?;
    let mut ranks: Vec<_> = heads.iter().flat_map(|it| &it.rows).map(|(rank, _)| rank).collect();
    ranks.sort_unstable();
    let beyond = ranks.get(PAGE_ROWS).map(|&rank| rank.clone());
    gather(heads.iter_mut().zip(lanes).map(|(head, (column, lane))| {
        if let Some(horizon) = &head.horizon
            && beyond.as_ref().is_none_or(|beyond| horizon < beyond)
        {
            let more = Stretch::read(desk, *column, lane, horizon, PAGE_ROWS)?;
            head.rows.extend(more.rows);
            head.horizon = more.horizon;
        }
        Ok(())
    }))?;
    Ok(Stretch::merge(heads))
}

/// `text` is the search's, without its case.
fn is_meant(
    content: &Content,
    search: &SearchAuctions<'_>,
    text: &str,
    item: &Entry<Item>,
) -> bool {
    let level = content.rules.belongings.level_of(&item.value);
    let card = || content.card("items", item.key, search.language);
    (search.category.is_empty() || search.category == item.value.category)
        && search.levels.is_none_or(|[lowest, highest]| (lowest..=highest).contains(&level))
        && (text.is_empty() || card().is_some_and(|card| name_key(card.name).contains(text)))
}

/// Those that are running.
fn listings<'a>(deal: &Deal<'_>, player: &Player<'_>, auctions: &'a [Auction]) -> Vec<Listing<'a>> {
    let shown = |auction: &'a Auction| {
        Listing::new(
            auction.id,
            &auction.seller_name,
            auction.template,
            auction.count,
            auction.quality,
            auction.bid,
            least_bid(&deal.content.economy, auction),
            auction.buyout,
            auction.bidder == Some(player.id),
            auction.ends_at - deal.now_s,
        )
    };
    auctions.iter().filter(|it| deal.now_s < it.ends_at).map(shown).collect()
}
