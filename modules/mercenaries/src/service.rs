//! A mercenary's side: whom it heals, whom it attacks, and how it keeps up.

use bytemuck::{Pod, Zeroable};
use throng_core::module::codec::deal::{MercenaryOrder, Stance};
use throng_core::module::codec::play::{Denial, Status};
use throng_core::module::codec::{EntityId, Key, Message};
use throng_core::module::{Event, Kind, Me, Outcome, Presence, Stop, Walk, distance_m};

use crate::Mercenaries;
use crate::notes::{Bidding, Recall, Tidings};
use crate::templates::{self, Mercenary, Role};

pub(crate) const TIDINGS_MS: u64 = 1000;

const THOUGHT_MS: u64 = 250;

/// One that has had no way to its owner for this long has lost it.
const PATIENCE_MS: u64 = 3000;

/// The first of a company follows from this far, and each further one from a metre more.
const HEEL_M: f32 = 2.5;

/// It arrives there at this share of its speed, and has gained all of that so much further out.
const SLOWEST_PACE: f32 = 0.25;
const SLOWING_M: f32 = 5.0;

/// It looks this far around its owner for friends and enemies.
const WATCH_M: f32 = 20.0;

/// An aggressive one attacks the hostile within this distance of its owner.
const AGGRO_M: f32 = 12.0;

/// A healer heals those with less health than this, of 255.
const HURT_BELOW: u8 = 200;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Service {
    contract: u64,
    /// Whom it has been told to attack.
    target: EntityId,
    tidings_ms: u64,
    /// Since when it has had no way to its owner, or zero.
    astray_ms: u64,
    mercenary: Key,
    stance: Stance,
    order: MercenaryOrder,
    place: u16,
}

impl Service {
    pub fn new(contract: u64, mercenary: Key, stance: Stance, place: usize) -> Self {
        Self { contract, mercenary, stance, place: place as u16, ..Self::zeroed() }
    }

    pub fn is_hired(&self) -> bool {
        self.contract != 0
    }
}

impl Mercenaries {
    pub(crate) fn serve(&self, me: &mut Me<'_>, event: &Event<'_>) -> Outcome {
        let mut service = *me.get(self.service);
        match *event {
            Event::Action(action) if action.tag == Recall::TAG => me.despawn(),
            Event::Died { .. } => service.tidings_ms = 0,
            _ if me.status().is(Status::DEAD) => {}
            Event::Action(action) => {
                let Bidding { stance, order, target } = action.decode()?;
                (service.stance, service.order) = (stance, order.unwrap_or(service.order));
                service.target = target.unwrap_or(service.target);
                if order.is_some() {
                    me.disengage();
                    me.halt();
                }
                me.wake_in(1);
            }
            Event::Timer { .. } => {
                let wait_ms = self.think(me, &mut service);
                me.wake_in(wait_ms);
            }
            _ => {}
        }
        let is_lost = service.astray_ms != 0 && me.now_ms() >= service.astray_ms + PATIENCE_MS;
        if is_lost || me.now_ms() >= service.tidings_ms {
            let (owner, health) =
                (me.presence().bond, [me.vitals().health, me.max_vitals().health]);
            let tidings = Tidings::new(service.contract, me.id(), health, service.order, is_lost);
            // An owner that hears nothing musters a new one.
            let _ = me.send(owner, &tidings);
            service.tidings_ms = if health[0] == 0 { u64::MAX } else { me.now_ms() + TIDINGS_MS };
        }
        if is_lost {
            me.despawn();
        }
        *me.edit(self.service) = service;
        Ok(())
    }

    /// Returns the time until the next thought.
    fn think(&self, me: &mut Me<'_>, service: &mut Service) -> u64 {
        let (owner, template) =
            (me.find(me.presence().bond), templates::find(me.content(), service.mercenary));
        let owner =
            owner.filter(|it| distance_m(me.position(), it.position) <= self.config.leash_m);
        let astray_ms = std::mem::take(&mut service.astray_ms);
        let astray_ms = if astray_ms == 0 { me.now_ms() } else { astray_ms };
        let Some((owner, template)) = owner.zip(template.map(|it| &it.value)) else {
            service.astray_ms = astray_ms;
            me.disengage();
            me.halt();
            return THOUGHT_MS;
        };
        me.set_level(owner.status.level);
        let (enemy, stays) = (
            choose_enemy(me, service, template.role, &owner),
            service.order == MercenaryOrder::STAY,
        );
        if me.casting().is_some() {
            return THOUGHT_MS;
        } else if template.role == Role::Healer
            && let Some(patient) = choose_patient(me, &owner)
        {
            match cast(me, template, patient.id) {
                Ok(()) => {
                    me.halt();
                    return THOUGHT_MS;
                }
                Err(Stop::Denied(Denial::OUT_OF_RANGE | Denial::OUT_OF_SIGHT)) if !stays => {
                    return me.walk_to(patient.position, 1.0).wait_ms(THOUGHT_MS);
                }
                Err(_) => {}
            }
        }

        if let Some(enemy) = enemy {
            if template.role == Role::Damage
                || template.role == Role::Tank && enemy.target != me.id()
            {
                let _ = cast(me, template, enemy.id);
            }
            let wait_ms = me.engage(&enemy);
            if service.order == MercenaryOrder::ATTACK || template.role != Role::Healer && !stays {
                return wait_ms;
            }
        } else {
            me.hold_fire();
        }
        // It slows down as it closes in, and so keeps in step with an owner who walks.
        let beyond_m =
            distance_m(me.position(), owner.position) - HEEL_M - f32::from(service.place);
        let (is_near, pace) = (beyond_m <= 0.0, SLOWEST_PACE + beyond_m / SLOWING_M);
        if stays || is_near || me.casting().is_some() {
            me.halt();
            return THOUGHT_MS;
        }
        let walk = me.walk_to(owner.position, pace);
        service.astray_ms = if walk == Walk::Stuck { astray_ms } else { 0 };
        walk.wait_ms(THOUGHT_MS)
    }
}

/// The first of its role's spells that it can cast. The error is that of the last.
fn cast(me: &mut Me<'_>, template: &Mercenary, target: EntityId) -> Outcome {
    let none = Err(Denial::NOT_LEARNT.into());
    template
        .spells
        .iter()
        .fold(none, |before, &spell| before.or_else(|_| me.cast(spell, Some(target))))
}

fn choose_enemy(
    me: &mut Me<'_>,
    service: &mut Service,
    role: Role,
    owner: &Presence,
) -> Option<Presence> {
    let attacker = me.attacker();
    if service.order == MercenaryOrder::ATTACK {
        match me.enemy(service.target) {
            Ok(target) if !target.status.is(Status::EVADING) => return Some(target),
            _ => service.order = MercenaryOrder::FOLLOW,
        }
    }
    let (is_fighting, is_aggressive) =
        (owner.status.is(Status::FIGHTING), service.stance == Stance::AGGRESSIVE);
    if service.stance == Stance::PASSIVE || !is_fighting && !is_aggressive {
        return attacker.filter(|_| service.stance != Stance::PASSIVE);
    }

    // The nearest who attacks another of its side, and the nearest who is only hostile.
    let (rules, mut nearest) = (&me.content().rules, [None::<(f32, EntityId)>; 2]);
    me.near(owner.position, WATCH_M, |it| {
        let distance_m = distance_m(owner.position, it.position);
        let threatens = it.status.is(Status::FIGHTING)
            && it.target != me.id()
            && !is_of_side(&it, owner)
            && me.find(it.target).is_some_and(|victim| is_of_side(&victim, owner));
        let is_hostile = is_aggressive
            && distance_m <= AGGRO_M
            && it.kind != Kind::PLAYER
            && rules.are_hostile(owner.status.faction.0, it.status.faction.0);
        for (nearest, fits) in nearest.iter_mut().zip([threatens, is_hostile]) {
            let is_out = it.status.is(Status::DEAD | Status::EVADING | Status::EXTRA);
            if fits && !is_out && nearest.is_none_or(|nearest| (distance_m, it.id) < nearest) {
                *nearest = Some((distance_m, it.id));
            }
        }
    });
    let [threat, hostile] = nearest.map(|it| it.map(|(_, id)| id));
    let (target, attacker) = (Some(owner.target).filter(|_| is_fighting), attacker.map(|it| it.id));
    let choices = match role {
        Role::Tank => [threat, attacker, target, hostile],
        _ => [target, attacker, threat, hostile],
    };
    choices.into_iter().flatten().find_map(|id| me.enemy(id).ok())
}

fn choose_patient(me: &Me<'_>, owner: &Presence) -> Option<Presence> {
    let mut worst = None::<Presence>;
    me.near(owner.position, WATCH_M, |it| {
        let is_worse =
            worst.is_none_or(|worst| (it.status.health, it.id) < (worst.status.health, worst.id));
        if it.status.health < HURT_BELOW
            && !it.status.is(Status::DEAD)
            && is_worse
            && is_of_side(&it, owner)
        {
            worst = Some(it);
        }
    });
    worst
}

/// Whether it is the owner, serves that, or is in its party.
fn is_of_side(it: &Presence, owner: &Presence) -> bool {
    it.id == owner.id
        || it.status.is(Status::PET) && it.bond == owner.id
        || owner.badge.party != 0 && it.badge.party == owner.badge.party
}
