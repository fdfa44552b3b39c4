//! A world node's links to all of its realms. Each message of the shards goes to the realm that it concerns.

use throng_codec::{Envelope, Envelopes, Message, Reader, Wire};
use throng_core::realm::nodes::{Hosting, Itinerary, Travel, realm_of};
use throng_core::realm::{Call, Order, OrderKind, Recall, Remember};

use super::instances::Owners;
use super::limits::BEAT_US;
use super::uplink::Uplink;
use super::{Condition, Frame, Profile};

/// How a world node stands with a realm.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// The realm's number.
    pub realm: u8,
    /// That of its lease, or zero.
    pub epoch: u64,
    /// How much longer that holds.
    pub remaining_us: u64,
    /// The maps whose shared instances it has.
    pub maps: Vec<String>,
    /// The realm's characters on it.
    pub characters: usize,
    /// How often the realm has given its lease away.
    pub expulsions: u64,
    /// How often the node may have missed some of the realm's news.
    pub gaps: u64,
}

/// Connects the shards of a world node to realms elsewhere. Times are on the shards' clock.
///
/// [Say](Self::follow) which run each realm has. Pass it what [shards say](Self::hear) and the
/// realms' [frames](Self::receive). Every few milliseconds [poll](Self::poll) it, and give the
/// shards its [orders](Self::take_orders).
pub struct Uplinks {
    run: u64,
    /// The key of its entrance may change.
    pub profile: Profile,
    condition: Condition,
    is_leaving: bool,
    /// In the order of the profile's realms.
    links: Vec<Uplink>,
    owners: Owners,
    orders: Vec<Order>,
    review_us: u64,
}

impl Uplinks {
    /// Frames for it are addressed to `run`.
    pub fn new(run: u64, profile: Profile) -> Self {
        let links = profile.realms.iter().map(|&realm| Uplink::new(realm)).collect();
        let (condition, owners, orders) = Default::default();
        Self { run, profile, condition, is_leaving: false, links, owners, orders, review_us: 0 }
    }

    /// Says which run a realm has now.
    pub fn follow(&mut self, realm: u8, run: u64) {
        self.link(realm).into_iter().for_each(|link| link.follow(run));
    }

    /// The realms hear of it at once, unless only the load has changed.
    pub fn report(&mut self, condition: Condition) {
        let before = std::mem::replace(&mut self.condition, condition);
        if (Condition { load: condition.load, ..before }) != condition {
            self.links.iter_mut().for_each(Uplink::beat_soon);
        }
    }

    /// Gives up the leases, after all that has been heard. The shards must have stopped.
    pub fn leave(&mut self) {
        self.is_leaving = true;
    }

    /// The realms that have not committed that yet. One that is away is not waited for if the node
    /// has nothing of its characters.
    pub fn awaited(&self, now_us: u64) -> Vec<u8> {
        let links = self.profile.realms.iter().zip(&self.links);
        links.filter(|it| !it.1.has_left(now_us)).map(|it| *it.0).collect()
    }

    /// One for each realm.
    pub fn standings(&self, now_us: u64) -> Vec<Standing> {
        let standing = |(&realm, link): (&u8, &Uplink)| Standing {
            realm,
            epoch: link.epoch,
            remaining_us: link.until_us.saturating_sub(now_us),
            maps: link.maps.clone(),
            characters: link.present.len(),
            expulsions: link.expulsions,
            gaps: link.gaps,
        };
        self.profile.realms.iter().zip(&self.links).map(standing).collect()
    }

    /// Takes a batch of messages from a shard.
    pub fn hear(&mut self, now_us: u64, batch: &[u8]) {
        for envelope in Envelopes::new(batch).flatten() {
            if let Some(link) = self.addressee(now_us, envelope).and_then(|it| self.link(it)) {
                link.hear(now_us, envelope);
            }
        }
    }

    fn addressee(&mut self, now_us: u64, envelope: Envelope<'_>) -> Option<u8> {
        if envelope.tag == Call::TAG {
            return self.profile.realms.first().copied();
        } else if let Ok(Remember { map, copy, .. }) = envelope.decode() {
            return self.owner(now_us, map, copy);
        } else if let Ok(Hosting { map, copy, .. }) = envelope.decode() {
            // A match has characters of several realms.
            self.owner(now_us, map, copy);
            let links = self.links.iter_mut().filter(|it| now_us < it.until_us);
            links.for_each(|link| link.hear(now_us, envelope));
            return None;
        } else if let Ok(Recall { shard, map, copy, .. }) = envelope.decode() {
            let owner = self.owner(now_us, map, copy);
            if owner.is_none() && copy == 0 {
                self.owners.recalls.insert((map.into(), shard));
            } else if owner.is_none() {
                let kind = OrderKind::Marks { map: map.into(), copy, marks: Vec::new() };
                self.orders.push(Order::new(shard.into(), kind));
            }
            return owner;
        }
        // All others begin with their character.
        let realm = realm_of(u64::read(&mut Reader::new(envelope.body)).ok()?);
        if let Ok(Travel { to, .. }) = envelope.decode() {
            self.owners.of_copy(now_us, (to.map.into(), to.copy), Some(realm));
        }
        Some(realm)
    }

    fn owner(&mut self, now_us: u64, map: &str, copy: u64) -> Option<u8> {
        match copy {
            0 => self.shared().into_iter().filter(|it| it.0 == map).map(|it| it.1).min(),
            _ => self.owners.of_copy(now_us, (map.into(), copy), None),
        }
    }

    /// The maps whose shared instances are here, each with a realm.
    fn shared(&self) -> Vec<(String, u8)> {
        let links = self.links.iter().zip(&self.profile.realms);
        links
            .flat_map(|(link, &realm)| link.maps.iter().map(move |map| (map.clone(), realm)))
            .collect()
    }

    /// Takes a frame from a realm.
    pub fn receive(&mut self, now_us: u64, frame: Frame) {
        let Some(index) = self.links.iter().position(|it| it.peer == Some(frame.from)) else {
            return;
        };
        let mut orders = Vec::new();
        self.links[index].receive(now_us, frame, &self.profile, &mut orders);
        for order in orders {
            match &order.kind {
                // Modules have one state on a node, which is that of its home realm.
                OrderKind::Bulletin { .. } if index > 0 => continue,
                OrderKind::Admit { itinerary: Some(bytes), .. } => {
                    if let Ok(to) = Itinerary::read(&mut Reader::new(bytes)) {
                        self.owners.of_copy(
                            now_us,
                            (to.map.into(), to.copy),
                            Some(realm_of(order.character)),
                        );
                    }
                }
                _ => {}
            }
            self.orders.push(order);
        }
    }

    /// Returns frames of up to about `most` bytes, each with the run that it is for.
    pub fn poll(&mut self, now_us: u64, most: usize) -> Vec<(u64, Frame)> {
        if now_us >= self.review_us {
            self.review_us = now_us + BEAT_US;
            self.review(now_us);
        }
        let (shared, mut frames) = (self.shared(), Vec::new());
        for (link, realm) in self.links.iter_mut().zip(&self.profile.realms) {
            let taken = shared.iter().filter(|it| it.1 != *realm).cloned();
            let describe = || (self.profile.clone(), self.condition, taken.collect());
            link.poll((now_us, self.run, most), self.is_leaving, describe, &mut frames);
        }
        frames
    }

    /// The orders for shards, in the order in which they must arrive.
    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.orders)
    }

    fn review(&mut self, now_us: u64) {
        self.owners.expire(now_us);
        for (map, shard) in std::mem::take(&mut self.owners.recalls) {
            self.hear(now_us, &Recall::new(shard, &map, 0).encoded());
        }
        for (link, &realm) in self.links.iter().zip(&self.profile.realms) {
            if !link.present.is_empty() && now_us < link.until_us {
                let (maps, keeps_copies) = (link.maps.clone(), !self.condition.is_evacuating);
                self.orders.push(Order::new(0, OrderKind::Vacate { realm, maps, keeps_copies }));
            }
        }
    }

    fn link(&mut self, realm: u8) -> Option<&mut Uplink> {
        self.links.get_mut(self.profile.realms.iter().position(|&it| it == realm)?)
    }
}
