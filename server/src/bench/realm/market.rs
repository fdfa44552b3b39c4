//! `throng bench market`: what searches of a full auction house, and messages to everyone, add to a tick.
//!
//! Some of the players stand at the auctioneer. They list all auctions over the wire, and then search.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use throng_client::deal::{AuctionPage, Lot, Rarity, SearchAuctions};
use throng_client::{Client, EntityId, Event, Input, Options, RequestId};
use throng_codec::quantise::metres;
use throng_shards::Counter;

use super::{WARM_UP, enrol, join};
use crate::admin::census::Census;
use crate::bench::frames::{FRAME, Frames};
use crate::bench::quantile::quantile;
use crate::bench::scenario::Workload;
use crate::bench::stretch::Stretch;
use crate::bots::{self, Troupe};
use crate::child::Server;
use crate::report::rounded;

const LISTINGS_PER_PLAYER: u64 = 20;
const LISTINGS_PER_SELLER: u64 = 1000;

/// Each seller lists from so many stacks, and has so many requests open.
const STACKS: u64 = 10;
const OPEN_LISTINGS: usize = 16;

/// The world has an item for each pair of these, in each of the nine tiers.
const MATERIALS: [&str; 6] = ["Copper", "Iron", "Silver", "Oak", "Bone", "Silk"];
const THINGS: [&str; 8] = ["sword", "axe", "bow", "helm", "ring", "ingot", "potion", "scroll"];
const TEMPLATES: usize = MATERIALS.len() * THINGS.len() * 9;

/// Each seller searches this often, and as often the operator speaks to everyone.
const PERIOD: Duration = Duration::from_secs(1);

pub(in crate::bench) fn rules(workload: &Workload) -> String {
    let mut rules = include_str!("../worlds/market.toml").to_owned();
    rules += &workload.spawn("auctioneer", 1);
    for number in 0..TEMPLATES {
        let (thing, material) = (THINGS[number % 8], MATERIALS[number / 8 % 6]);
        _ = writeln!(
            rules,
            "[items.ware_{number}]\nname = '{material} {thing}'\ncategory = '{thing}'"
        );
        _ = writeln!(rules, "tier = {}\nstack = {LISTINGS_PER_SELLER}", number / 48);
    }
    rules
}

pub(in crate::bench) fn run(server: &Server, players: u64, seconds: u64) -> Result<Value> {
    let (listings, duration) = (players * LISTINGS_PER_PLAYER, Duration::from_secs(seconds));
    let (troupe, sellers) = (enrol(server, players)?, listings.div_ceil(LISTINGS_PER_SELLER));
    let mut fleet = join(server, &troupe, sellers..players, |_| {})?;
    eprintln!("listing {listings} auctions");
    let mut floor = Floor::gather(server, &troupe, sellers)?;
    floor.list(server, listings)?;

    floor.run_for(WARM_UP, |_, _| Ok(()))?;
    eprintln!("measuring twice for {seconds} s (server pid {})", server.pid());
    let calm = Stretch::during(server, &mut fleet, || floor.run_for(duration, |_, _| Ok(())))?;
    let (mut searches, mut announcements) = (0, 0);
    let busy = Stretch::during(server, &mut fleet, || {
        floor.run_for(duration, |floor, elapsed| {
            while PERIOD * searches / sellers as u32 <= elapsed {
                floor.search(searches as usize)?;
                searches += 1;
            }
            if PERIOD * announcements <= elapsed {
                server
                    .admin
                    .post("announcements", &json!({ "text": "The auction house is open." }))?;
                announcements += 1;
            }
            Ok(())
        })
    })?;
    floor.run_for(PERIOD, |_, _| Ok(()))?;
    let heard = busy.tally.announcements_heard + fleet.take_tally()?.announcements_heard;
    [&calm, &busy].iter().try_for_each(|it| bots::check(&it.tally, players))?;
    fleet.finish()?;
    ensure!(floor.open.is_empty(), "{} searches got no answer", floor.open.len());
    server.verify()?;

    let search_ms = |share| rounded(quantile(&floor.times, share).as_secs_f64() * 1000.0, 1);
    Ok(json!({
        "players": players,
        "listings": listings,
        "searches_per_s": rounded(floor.times.len() as f64 / busy.seconds, 1),
        "listings_per_page": rounded(floor.found as f64 / floor.times.len() as f64, 1),
        "search_p50_ms": search_ms(0.5),
        "search_p99_ms": search_ms(0.99),
        "announcements": announcements,
        "announcements_delivered": rounded(heard as f64 / (u64::from(announcements) * (players - sellers)).max(1) as f64, 4),
        "tick_p99_ms": busy.tick_p99_ms(),
        "tick_p99_ms_calm": calm.tick_p99_ms(),
        "realm_cores": rounded(busy.busy_beside_shards(), 2),
        "shed_ticks": calm.grown(Counter::ShedTicks) + busy.grown(Counter::ShedTicks),
    }))
}

/// The sellers.
struct Floor {
    clients: Vec<Client>,
    auctioneer: EntityId,
    /// When each request was made, by its seller and its id.
    open: BTreeMap<(usize, RequestId), Instant>,
    /// How long those took that have been granted.
    times: Vec<Duration>,
    /// The listings in all pages.
    found: usize,
}

impl Floor {
    fn gather(server: &Server, troupe: &Troupe, sellers: u64) -> Result<Self> {
        let mut mint = troupe.tokens(0..sellers as usize)();
        let connect = |seller| Ok(Client::connect(mint(seller, None)?, Options::default())?);
        let (clients, (open, times, found)) =
            ((0..sellers).map(connect).collect::<Result<_>>()?, Default::default());
        let mut floor = Self { clients, auctioneer: EntityId(0), open, times, found };
        floor
            .run_until(FRAME, |floor| Ok(floor.clients.iter().all(|it| it.my_body().is_some())))?;

        let mut post = None;
        floor.run_until(FRAME, |_| {
            let census: Census = serde_json::from_slice(&server.census(None)?)?;
            let mut entities = census.shards.into_iter().flat_map(|shard| shard.entities);
            post = entities.find(|it| it.player.is_none());
            Ok(post.is_some())
        })?;
        let post = post.context("it has been found")?;
        let [x, y, height_m] = post.position.map(metres);
        for (id, _) in floor.clients.iter().filter_map(|client| client.my_body()) {
            let to = json!({ "entity": id.0, "map": "field", "position_m": [x, y], "height_m": height_m });
            server.admin.post("teleport", &to)?;
        }
        floor.auctioneer = EntityId(post.id);
        floor.run_until(FRAME, |it| {
            let is_there = |me: [f32; 3]| (me[0] - x).hypot(me[1] - y) < 2.0;
            let mut clients = it.clients.iter();
            Ok(clients.all(|client| {
                client
                    .entity(it.auctioneer)
                    .and(client.me())
                    .is_some_and(|it| is_there(it.position))
            }))
        })?;
        Ok(floor)
    }

    fn list(&mut self, server: &Server, listings: u64) -> Result<()> {
        for (seller, client) in self.clients.iter().enumerate() {
            let to = format!("character:{}", client.character().context("it has joined")?.id);
            let stack = |stack| {
                let template =
                    format!("ware_{}", (seller * STACKS as usize + stack) * 7 % TEMPLATES);
                json!({ "from": "source:bots", "to": to, "template": template, "count": LISTINGS_PER_SELLER / STACKS })
            };
            let moves: Vec<_> = (0..STACKS as usize).map(stack).collect();
            server.admin.post(
                "ledger/transactions",
                &json!({ "id": to, "reason": "bots", "moves": moves }),
            )?;
        }
        // A stack is listed from in turn, so none runs out while requests for it are open.
        let (mut asked, mut random) = (vec![0; self.clients.len()], fastrand::Rng::with_seed(1));
        let mut stacks = vec![Vec::new(); self.clients.len()];
        self.run_until(FRAME, |Self { clients, auctioneer, open, times, .. }| {
            for (seller, client) in clients.iter_mut().enumerate() {
                let due = (listings - seller as u64 * LISTINGS_PER_SELLER).min(LISTINGS_PER_SELLER);
                if stacks[seller].is_empty() {
                    let items = client.character().into_iter().flat_map(|it| &it.holdings.items);
                    stacks[seller].extend(
                        items.filter(|it| it.1.template.starts_with("ware")).map(|it| *it.0),
                    );
                } else if asked[seller] < due && client.open_requests().len() < OPEN_LISTINGS {
                    let lot = Lot::new(stacks[seller][(asked[seller] % STACKS) as usize], 1);
                    let opening = random.u64(1..10_000);
                    let buyout = random.bool().then_some(2 * opening);
                    let request = client.list_auction(*auctioneer, lot, opening, buyout, 24)?;
                    open.insert((seller, request), Instant::now());
                    asked[seller] += 1;
                }
            }
            Ok(times.len() as u64 == listings)
        })?;
        self.times.clear();
        Ok(())
    }

    /// In turn: everything, a word, a category and levels, a rarity, a part of many names, and a next page.
    fn search(&mut self, turn: usize) -> Result<()> {
        let (seller, round) = (turn % self.clients.len(), turn / self.clients.len());
        let client = &mut self.clients[seller];
        let next =
            client.latest::<AuctionPage>().map(|page| page.next.to_vec()).unwrap_or_default();
        let (mut search, thing) = (SearchAuctions::default(), THINGS[turn % THINGS.len()]);
        match (seller + round) % 6 {
            0 => {}
            1 => search.text = thing,
            2 => (search.category, search.levels) = (thing, Some([11, 40])),
            3 => search.rarity = Some(Rarity::COMMON),
            4 => search.text = "o",
            _ => search.after = &next,
        }
        let request = client.search_auctions(self.auctioneer, search)?;
        self.open.insert((seller, request), Instant::now());
        Ok(())
    }

    fn serve(&mut self, seller: usize) -> Result<()> {
        self.clients[seller].update(Input::default());
        while let Some(event) = self.clients[seller].next_event() {
            match event {
                Event::Outcome(request, outcome) => {
                    outcome.context("a seller was refused")?;
                    self.times.extend(self.open.remove(&(seller, request)).map(|it| it.elapsed()));
                }
                Event::Letter(letter) => {
                    self.found +=
                        letter.get::<AuctionPage>().map_or(0, |it| it.listings.iter().count());
                }
                Event::Closed(close) => bail!("a seller was disconnected: {close}"),
                _ => {}
            }
        }
        Ok(())
    }
}

impl Frames for Floor {
    fn frame(&mut self) -> Result<()> {
        (0..self.clients.len()).try_for_each(|seller| self.serve(seller))
    }
}
