//! The character behind a request or a deed, and the checks that many of them share.

use throng_codec::Refusal;
use throng_codec::play::Status;
use throng_content::schema::{Rules, Service};
use throng_core::realm::{Other, Situation};

use crate::desk::{Decided, require};
use crate::ledger::Holder;

pub(crate) struct Player<'a> {
    pub id: u64,
    pub account: u64,
    pub name: String,
    pub holder: Holder,
    pub situation: Situation<'a>,
}

impl Player<'_> {
    pub fn check_alive(&self) -> Decided<()> {
        require(self.situation.flags & Status::DEAD == 0, Refusal::DEAD)
    }

    /// It is alive, and in no fight.
    pub fn check_at_ease(&self) -> Decided<()> {
        self.check_alive()?;
        require(self.situation.flags & Status::FIGHTING == 0, Refusal::IN_COMBAT)
    }

    /// What the request is made with, alive or dead, if the living player is near enough to it.
    pub fn reach(&self, content: &Rules) -> Decided<Other> {
        self.check_alive()?;
        let other = self.situation.other.ok_or(Refusal::NO_TARGET)?;
        let is_near = other.distance_mm as f32 <= 1000.0 * content.combat.talk_range_m;
        require(is_near, Refusal::OUT_OF_RANGE)?;
        require(other.is_in_sight, Refusal::OUT_OF_SIGHT)?;
        Ok(other)
    }

    /// The same, if it is alive and will deal with the player.
    pub fn partner(&self, content: &Rules) -> Decided<Other> {
        let other = self.reach(content)?;
        require(other.flags & Status::DEAD == 0, Refusal::NO_TARGET)?;
        require(!other.is_hostile, Refusal::HOSTILE)?;
        Ok(other)
    }

    pub fn check_service(&self, content: &Rules, service: Service) -> Decided<()> {
        let kind = self.partner(content)?.kind;
        let services = content.creatures.get(kind).map(|it| &it.services);
        let services = services.or(content.objects.get(kind).map(|it| &it.services));
        require(services.is_some_and(|it| it.contains(&service)), Refusal::NO_TARGET)
    }

    /// What multiplies the chances of rarities in its loot.
    pub fn luck(&self) -> f32 {
        self.situation.rare_drops as f32 / 1e6
    }

    /// A price or a fee after its discount, rounded up.
    pub fn discounted(&self, price: u64) -> u64 {
        discounted(price, self.situation.discount)
    }
}

/// The same for a discount in millionths.
pub(crate) fn discounted(price: u64, discount: u32) -> u64 {
    let paid = 1_000_000 - u128::from(discount.min(1_000_000));
    (u128::from(price) * paid).div_ceil(1_000_000) as u64
}

/// `amount` times a factor of the content, which counts to the millionth. It is rounded up, and exact
/// for any amount.
pub(crate) fn times(amount: u64, factor: f32) -> Decided<u64> {
    Ok(millionths(amount, factor).div_ceil(1_000_000).try_into().or(Err(Refusal::OVER_CAP))?)
}

/// The same, rounded down.
pub(crate) fn times_down(amount: u64, factor: f32) -> Decided<u64> {
    Ok((millionths(amount, factor) / 1_000_000).try_into().or(Err(Refusal::OVER_CAP))?)
}

fn millionths(amount: u64, factor: f32) -> u128 {
    // A factor is the decimal that a file has, and not its nearest binary fraction.
    let decimal: f64 = factor.to_string().parse().unwrap_or_default();
    u128::from(amount) * (decimal * 1e6).round() as u128
}
