//! Mercenaries. A module answers these, and a server may have it switched off.

use crate::{EntityId, Key, List, wire_structs};

codes! {
    /// What a mercenary is for.
    MercenaryRole {
        0 TANK "tank" "draws enemies to itself",
        1 HEALER "healer" "heals its owner and its owner's side",
        2 DAMAGE "damage" "deals damage",
    }

    /// What a mercenary has been told to do.
    MercenaryOrder {
        0 FOLLOW "follow" "follows its owner",
        1 STAY "stay" "stays where it is",
        2 ATTACK "attack" "attacks a target, and then follows",
    }

    /// Which fights a mercenary joins unasked.
    Stance {
        0 DEFENSIVE "defensive" "joins its owner's fights, and defends itself",
        1 AGGRESSIVE "aggressive" "also attacks the hostile that come near",
        2 PASSIVE "passive" "attacks only when it is told to",
    }

    /// How a mercenary is.
    Duty {
        0 SERVING "serving" "is in the world",
        1 FALLEN "fallen" "has died, and comes back after a time, once its owner is in no fight",
        2 WAITING "waiting" "waits, as its owner is dead or a limit has been reached",
    }
}

wire_structs! {
    /// A request, with a broker: asks who is [`ForHire`] there.
    pub struct AskForHire = 512 {}

    /// A request, with a broker: pays a mercenary's fee, which covers its first period.
    pub struct Hire = 513 {
        /// One of those on offer.
        mercenary: Key,
    }

    /// A request: ends a contract. Nothing is paid back.
    pub struct DismissMercenary = 514 {
        /// The contract.
        contract: u64,
    }

    /// A command: gives mercenaries an order.
    pub struct OrderMercenary = 515 {
        /// The contract of one, or zero for all.
        contract: u64,
        /// The order.
        order: MercenaryOrder,
        /// Whom to attack.
        target: Option<EntityId>,
    }

    /// A command: sets their stance.
    pub struct SetStance = 516 {
        /// The contract of one, or zero for all.
        contract: u64,
        /// The stance.
        stance: Stance,
    }

    /// What a kind of mercenary is, and costs.
    pub struct Terms {
        /// The kind.
        mercenary: Key,
        /// Its creature, whose template has its name, icon and model.
        creature: Key,
        /// What it is for.
        role: MercenaryRole,
        /// The level that its owner needs.
        level: u8,
        /// The gold to hire it.
        fee: u32,
        /// The gold for each further period.
        upkeep: u32,
        /// The length of a period.
        period_s: u32,
    }

    /// One that has been hired.
    pub struct Mercenary {
        /// Names it for as long as it is hired.
        contract: u64,
        /// What it is.
        terms: Terms,
        /// How it is.
        duty: Duty,
        /// Its entity, while it serves.
        entity: Option<EntityId>,
        /// Its order.
        order: MercenaryOrder,
        /// Its stance.
        stance: Stance,
        /// Its health, and the most that it can have.
        health: [u32; 2],
        /// Until its upkeep is next due.
        upkeep_in_s: u32,
        /// Until it can come back, if it has fallen.
        back_in_s: u32,
    }

    /// Answers an [`AskForHire`].
    pub struct ForHire<'a> = 520 {
        /// The broker.
        broker: EntityId,
        /// Who can be hired there.
        offers: List<'a, Terms>,
    }

    /// All of a player's mercenaries. It comes on joining, and with each change.
    pub struct Retinue<'a> = 521 {
        /// How many a player may have. It is zero while the module is off.
        per_player: u8,
        /// How many of a party's serve at once.
        per_party: u8,
        /// Oldest first.
        mercenaries: List<'a, Mercenary>,
    }

    /// A mercenary has left, because its upkeep could not be paid.
    pub struct ContractEnded = 522 {
        /// The contract.
        contract: u64,
        /// Its creature.
        creature: Key,
    }
}
