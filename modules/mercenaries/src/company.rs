//! The owner's side: it keeps an entity in the world for each contract, and its client's panel current.
//!
//! A mercenary never travels. When its owner warps or outruns it, it goes, and a new entity with its
//! wounds takes its place. The owner knows one entity for each contract and recalls any other that it
//! hears from, so none is ever there twice for long.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use throng_core::module::codec::deal::{
    Duty, Mercenary, MercenaryOrder, OrderMercenary, Retinue, SetStance, Stance,
};
use throng_core::module::codec::play::{Denial, Status};
use throng_core::module::codec::{EntityId, Key, Message};
use throng_core::module::{Event, Me, Newcomer, Outcome};

use crate::notes::{Bidding, Recall, Review, Roster, Tidings};
use crate::service::{Service, TIDINGS_MS};
use crate::{MAX_PER_PLAYER, Mercenaries, templates};

const MUSTER_MS: u64 = 1000;

/// The realm is asked no more often than this for the same reason.
const REVIEW_MS: u64 = 5000;

/// A mercenary that has been silent for this long is taken to be gone.
const SILENCE_MS: u64 = 5 * TIDINGS_MS;

const NOBODY: EntityId = EntityId(0);

/// A contract, for one stay in the world.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Post {
    /// Zero in a free place.
    contract: u64,
    entity: EntityId,
    heard_ms: u64,
    paid_until_ms: u64,
    health: [u32; 2],
    mercenary: Key,
    order: MercenaryOrder,
    may_serve: u8,
    reserved: u16,
}

/// What is saved of the contract in the same place.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Habit {
    contract: u64,
    /// When it can come back from its death, or zero.
    back_ms: u64,
    /// The share of its health that it lacks.
    wounds: f32,
    stance: Stance,
    reserved: [u8; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Company {
    posts: [Post; MAX_PER_PLAYER],
    next_review_ms: u64,
    /// The owner's when the realm was last asked.
    party: u32,
    /// The realm has answered since the owner joined.
    is_known: u32,
}

/// An owner's components while an event is dealt with.
struct Owner<'a, 'm> {
    module: &'a Mercenaries,
    me: &'a mut Me<'m>,
    company: Company,
    habits: [Habit; MAX_PER_PLAYER],
    has_news: bool,
}

impl Mercenaries {
    pub(crate) fn lead(&self, me: &mut Me<'_>, event: &Event<'_>) -> Outcome {
        if me.character().is_none() {
            return if matches!(event, Event::Message(_)) {
                Err(Denial::NO_TARGET.into())
            } else {
                Ok(())
            };
        }
        let (company, habits) = (*me.get(self.company), *me.get(self.habits));
        let mut owner = Owner { module: self, me, company, habits, has_news: false };
        let outcome = owner.take(event);
        if owner.has_news {
            owner.show(self.config.per_player);
        }
        let Owner { company, habits: new, .. } = owner;
        *me.edit(self.company) = company;
        if new != habits {
            *me.edit(self.habits) = new;
        }
        outcome
    }
}

impl Owner<'_, '_> {
    fn take(&mut self, event: &Event<'_>) -> Outcome {
        match *event {
            Event::Joined { .. } => (self.company.is_known, self.company.next_review_ms) = (0, 0),
            Event::Arrived { .. } => self.recall_all(),
            Event::Word(word) => self.follow(word.decode()?),
            Event::Action(action) => {
                return action.decode().map(|it| self.hear(it)).map_err(Into::into);
            }
            Event::Message(message) if message.tag == SetStance::TAG => {
                let SetStance { contract, stance, .. } = message.decode()?;
                return self.bid(contract, Some(stance), None, None);
            }
            Event::Message(message) => {
                let OrderMercenary { contract, order, target, .. } = message.decode()?;
                return self.bid(contract, None, Some(order), target);
            }
            Event::Leaving { .. } | Event::SwitchedOff { .. } => {
                self.recall_all();
                (self.company, self.has_news) = (Company::zeroed(), false);
                self.show(0);
                return Ok(());
            }
            _ => {}
        }
        self.ask_for_review();
        self.held().for_each(|place| self.muster(place));
        if self.company.is_known == 0 || self.held().next().is_some() {
            self.me.wake_in(MUSTER_MS);
        }
        Ok(())
    }

    /// The places that have a contract.
    fn held(&self) -> impl Iterator<Item = usize> + use<> {
        0..self.company.posts.iter().take_while(|post| post.contract != 0).count()
    }

    fn ask_for_review(&mut self) {
        let (now_ms, party, company) =
            (self.me.now_ms(), self.me.presence().badge.party, &mut self.company);
        let mut posts = company.posts.iter().filter(|post| post.contract != 0);
        let is_open = company.is_known == 0
            || posts.any(|it| it.may_serve == 0 || it.paid_until_ms <= now_ms);
        let has_regrouped = std::mem::replace(&mut company.party, party) != party;
        if has_regrouped || is_open && now_ms >= company.next_review_ms {
            company.next_review_ms = now_ms + REVIEW_MS;
            let _ = self.me.report(&Review::new());
        }
    }

    fn follow(&mut self, Roster { lines, hired }: Roster<'_>) {
        for place in self.held() {
            if lines.iter().all(|line| line.contract != self.company.posts[place].contract) {
                self.recall(place);
            }
        }
        let (old, habits) = (
            std::mem::replace(&mut self.company.posts, Zeroable::zeroed()),
            std::mem::take(&mut self.habits),
        );
        for (place, line) in lines.iter().enumerate() {
            let (contract, mercenary, may_serve) =
                (line.contract, line.mercenary, line.may_serve.into());
            let post = old.into_iter().find(|it| it.contract == contract).unwrap_or(Post::zeroed());
            let paid_until_ms = self.me.now_ms() + 1000 * u64::from(line.paid_for_s);
            self.company.posts[place] =
                Post { contract, mercenary, may_serve, paid_until_ms, ..post };
            let habit = habits.into_iter().find(|it| it.contract == contract).unwrap_or_default();
            self.habits[place] = Habit { contract, ..habit };
        }
        (self.company.is_known, self.has_news) = (1, true);
        if lines.iter().all(|line| line.may_serve && line.paid_for_s > 0) {
            self.company.next_review_ms = 0;
        }
        if let Some(hired) = templates::find(self.me.content(), hired) {
            let owner = self.me.id();
            let _ = self.me.signal(owner, "mercenaries.hired", hired.value.fee.into(), &hired.id);
        }
    }

    /// Brings one contract's entity into the world, or takes it out.
    fn muster(&mut self, place: usize) {
        let (post, habit, now_ms) =
            (self.company.posts[place], self.habits[place], self.me.now_ms());
        let (owner, template) =
            (self.me.presence(), templates::find(self.me.content(), post.mercenary));
        let template = template.filter(|_| post.may_serve != 0 && !owner.status.is(Status::DEAD));
        if template.is_none() || now_ms > post.heard_ms + SILENCE_MS {
            self.recall(place);
        }
        let is_back =
            habit.back_ms == 0 || now_ms >= habit.back_ms && !owner.status.is(Status::FIGHTING);
        let is_due =
            self.company.posts[place].entity == NOBODY && is_back && now_ms < post.paid_until_ms;
        let Some(template) = template.filter(|_| is_due).map(|it| &it.value) else { return };

        let newcomer =
            Newcomer::at(template.creature, owner.position).serving(&owner, template.power);
        let (service, mut health) = (self.module.service, [0; 2]);
        let spawned = self.me.spawn(newcomer, |it| {
            *it.edit(service) = Service::new(post.contract, post.mercenary, habit.stance, place);
            let mut vitals = it.max_vitals();
            health = [
                ((vitals.health as f32 * (1.0 - habit.wounds)).round() as u32).max(1),
                vitals.health,
            ];
            vitals.health = health[0];
            it.set_vitals(vitals);
            it.wake_in(1);
        });
        if let Ok(entity) = spawned {
            let order = MercenaryOrder::FOLLOW;
            self.company.posts[place] = Post { entity, heard_ms: now_ms, health, order, ..post };
            (self.habits[place].back_ms, self.has_news) = (0, true);
        }
    }

    fn recall_all(&mut self) {
        self.held().for_each(|place| self.recall(place));
    }

    fn recall(&mut self, place: usize) {
        let entity = std::mem::replace(&mut self.company.posts[place].entity, NOBODY);
        if entity != NOBODY {
            // If this is not sent, its next tidings get it.
            let _ = self.me.send(entity, &Recall::new());
            self.has_news = true;
        }
    }

    fn hear(&mut self, Tidings { contract, entity, health, order, is_lost }: Tidings) {
        let place = self.held().find(|&place| self.company.posts[place].contract == contract);
        let Some(place) =
            place.filter(|&place| self.company.posts[place].entity == entity || health[0] == 0)
        else {
            let _ = self.me.send(entity, &Recall::new());
            return;
        };
        let (post, now_ms) = (&mut self.company.posts[place], self.me.now_ms());
        self.has_news |= (post.health, post.order) != (health, order);
        (post.health, post.order, post.heard_ms) = (health, order, now_ms);
        self.habits[place].wounds = 1.0 - health[0] as f32 / health[1] as f32;
        if health[0] == 0 {
            let wait_s = templates::find(self.me.content(), post.mercenary)
                .map_or(0, |it| it.value.back_after_s);
            (self.habits[place].back_ms, self.habits[place].wounds) =
                (now_ms + 1000 * u64::from(wait_s), 0.0);
            // Its corpse stays. One that has been mustered meanwhile does not.
            if post.entity == entity {
                post.entity = NOBODY;
            }
            self.recall(place);
        } else if is_lost {
            self.recall(place);
            self.muster(place);
        }
    }

    fn bid(
        &mut self,
        contract: u64,
        stance: Option<Stance>,
        order: Option<MercenaryOrder>,
        target: Option<EntityId>,
    ) -> Outcome {
        if !stance.is_none_or(|it| Stance::ALL.contains(&it))
            || !order.is_none_or(|it| MercenaryOrder::ALL.contains(&it))
        {
            return Err(Denial::UNKNOWN.into());
        } else if order == Some(MercenaryOrder::ATTACK) {
            self.me.enemy(target.ok_or(Denial::NO_TARGET)?)?;
        }
        let mut verdict = Err(Denial::NO_TARGET.into());
        for place in self.held() {
            let (post, habit) = (&mut self.company.posts[place], &mut self.habits[place]);
            if ![0, post.contract].contains(&contract) || order.is_some() && post.entity == NOBODY {
                continue;
            }
            let stance = stance.unwrap_or(habit.stance);
            if post.entity != NOBODY {
                self.me.send(post.entity, &Bidding::new(stance, order, target))?;
            }
            (habit.stance, post.order, self.has_news) = (stance, order.unwrap_or(post.order), true);
            verdict = Ok(());
        }
        verdict
    }

    fn show(&mut self, per_player: u8) {
        let in_s = |time_ms: u64| time_ms.saturating_sub(self.me.now_ms()).div_ceil(1000) as u32;
        let shown = self.held().filter_map(|place| {
            let (post, habit) = (&self.company.posts[place], &self.habits[place]);
            let terms = templates::terms(templates::find(self.me.content(), post.mercenary)?);
            let entity = Some(post.entity).filter(|&it| it != NOBODY);
            let duty = match entity {
                Some(_) => Duty::SERVING,
                None if habit.back_ms != 0 => Duty::FALLEN,
                None => Duty::WAITING,
            };
            let [upkeep_in_s, back_in_s] = [post.paid_until_ms, habit.back_ms].map(in_s);
            let Post { contract, order, health, .. } = *post;
            Some(Mercenary::new(
                contract,
                terms,
                duty,
                entity,
                order,
                habit.stance,
                health,
                upkeep_in_s,
                back_in_s,
            ))
        });
        let shown: ArrayVec<_, MAX_PER_PLAYER> = shown.collect();
        // Only a tick with tens of thousands of messages has no room.
        let _ =
            self.me.tell(&Retinue::new(per_player, self.module.config.per_party, shown[..].into()));
    }
}
