//! Holds each zone at its number. One shard keeps a zone, wherever the borders run: it spawns the
//! bots, and so knows which still exist. The others tell it how many real players they have there.

use std::collections::BTreeMap;

use throng_core::module::codec::{EntityId, Envelope, Key, Message, wire_structs};
use throng_core::module::{Destination, Newcomer, Outcome, Region};

use crate::bot;
use crate::quotas::{AskForQuotas, Quotas};
use crate::{Population, templates};

pub(crate) const ROUNDS_PER_S: u32 = 4;

/// A shard that has not spoken of a zone for this long has no players there.
const HEADCOUNT_MS: u64 = 2500;

/// The realm is asked again after this.
const RETRY_MS: u64 = 5000;

wire_structs! {
    /// To a zone's keeper, every second, from each shard that has real players there.
    struct Players = 3 {
        zone: Key,
        shard: u8,
        count: u32,
    }

    /// To a bot.
    struct Leave = 4 {}
}

/// What one shard knows.
#[derive(Default)]
pub struct Keeper {
    /// Those that operators have set. No bot comes before the realm has said.
    quotas: Option<BTreeMap<Key, u32>>,
    ask_ms: u64,
    /// The bots of each zone that it keeps, oldest first.
    bots: BTreeMap<Key, Vec<EntityId>>,
    /// By zone and shard, the real players and until when that holds.
    players: BTreeMap<(Key, u8), (u32, u64)>,
    /// By zone, its own real players while they are counted.
    counted: Vec<(Key, u32)>,
}

impl Keeper {
    pub(crate) fn hear(&mut self, region: &Region<'_>, bulletin: Envelope<'_>) -> Outcome {
        if bulletin.tag == Players::TAG {
            let Players { zone, shard, count } = bulletin.decode()?;
            self.players.insert((zone, shard), (count, region.now_ms() + HEADCOUNT_MS));
        } else {
            let Quotas { quotas } = bulletin.decode()?;
            self.quotas = Some(quotas.iter().map(|it| (it.zone, it.count)).collect());
        }
        Ok(())
    }

    pub(crate) fn count_players(&mut self, region: &mut Region<'_>) {
        for zone in
            region.players().filter(|_| region.instance().copy == 0).map(|it| region.zone_at(it))
        {
            match self.counted.iter_mut().find(|it| it.0 == zone) {
                Some((_, count)) => *count += 1,
                None => self.counted.push((zone, 1)),
            }
        }
        for (zone, count) in self.counted.drain(..) {
            if templates::find(region.content(), zone).is_some() {
                let (keeper, players) =
                    (keeper_of(region, zone), Players::new(zone, region.shard(), count));
                // The next second brings another.
                let _ = region.post(keeper, &players);
            }
        }
    }

    fn wanted(&self, zone: Key, count: u32, now_ms: u64) -> Option<usize> {
        let players = self.players.range((zone, 0)..=(zone, u8::MAX)).filter(|it| it.1.1 > now_ms);
        let count = self.quotas.as_ref()?.get(&zone).unwrap_or(&count);
        Some(count.saturating_sub(players.map(|it| it.1.0).sum()) as usize)
    }
}

impl Population {
    pub(crate) fn keep(&self, keeper: &mut Keeper, region: &mut Region<'_>) -> Outcome {
        let (now_ms, content) = (region.now_ms(), region.content());
        if keeper.quotas.is_none() && now_ms >= keeper.ask_ms {
            keeper.ask_ms = now_ms + RETRY_MS;
            region.call(&AskForQuotas::new())?;
        }
        let mut room = self.config.arrivals_per_s / ROUNDS_PER_S;
        for zone in templates::all(content).iter().map(|it| Key(it.key)) {
            let Some((crowd, area)) = templates::find(content, zone) else { continue };
            let is_here = area.map.key() == region.map().0 && region.instance().copy == 0;
            let wanted = keeper.wanted(zone, crowd.count, now_ms);
            let Some(wanted) =
                wanted.filter(|_| is_here && keeper_of(region, zone) == region.shard())
            else {
                continue;
            };
            let bots = keeper.bots.entry(zone).or_default();
            bots.retain(|&id| region.exists(id));
            while room > 0 && bots.len() != wanted {
                room -= 1;
                match bots.last().filter(|_| bots.len() > wanted) {
                    Some(&newest) => {
                        region.send(newest, &Leave::new())?;
                        bots.pop();
                    }
                    None => {
                        let to = Destination::new(
                            region.instance(),
                            Some(bot::anywhere(region, area)),
                            None,
                        );
                        let creature =
                            *region.random().choice(&crowd.creatures).expect("a crowd has some");
                        let level = region.random().u8(crowd.levels[0]..=crowd.levels[1]);
                        let newcomer = Newcomer::bound_for(creature, to).steered().extra(level);
                        bots.push(region.spawn(newcomer, |me| self.dress(me, zone, crowd))?);
                        region.count(self.arrivals, 1);
                    }
                }
            }
        }
        Ok(())
    }
}

/// An instance that is not seamless is on one shard, which keeps all of its zones.
fn keeper_of(region: &Region<'_>, zone: Key) -> u8 {
    if region.is_seamless() { (zone.0 % u32::from(region.shards())) as u8 } else { region.shard() }
}
