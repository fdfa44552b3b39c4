//! Who may attack whom, and who may help whom.

use throng_codec::Key;
use throng_codec::play::{Denial, Status};
use throng_content::schema::{Affects, Pvp};

use crate::rules::{NOBODY, Play, Verdict, require};
use crate::{Kind, Presence};

impl Play<'_> {
    /// Whether a spell of `caster` can work on `other`.
    pub(in crate::rules) fn check_affected(
        &self,
        affects: Affects,
        caster: &Presence,
        other: &Presence,
    ) -> Verdict {
        let denial =
            if affects == Affects::Enemies { Denial::NOT_AN_ENEMY } else { Denial::NOT_A_FRIEND };
        require(other.status.level > 0, denial)?;
        require(caster.status.is(Status::EXTRA) == other.status.is(Status::EXTRA), denial)?;
        require(!other.status.is(Status::DEAD), Denial::TARGET_DEAD)?;
        let [one, other] = [caster, other].map(|it| self.principal(it));
        let pvp = [one, other].map(|it| self.pvp_at(it.position));
        if affects == Affects::Enemies {
            require(!pvp.contains(&Pvp::Safe), Denial::SAFE_ZONE)?;
            return require(self.are_opposed(&one, &other, pvp), denial);
        }
        let factions = [one, other].map(|it| it.status.faction);
        let is_friend = match [one, other].map(|it| it.kind == Kind::PLAYER) {
            _ if one.id == other.id => true,
            [true, true] if one.status.team != 0 => one.status.team == other.status.team,
            // Nobody meddles in a duel.
            [true, true] => {
                other.bond == NOBODY
                    && (are_companions(&one, &other) || !self.is_hostile(factions[0], factions[1]))
                    && !self.are_opposed(&one, &other, pvp)
            }
            _ => self.is_friendly(factions[0], factions[1]),
        };
        require(is_friend, denial)
    }

    pub(in crate::rules) fn is_hostile(&self, one: Key, other: Key) -> bool {
        self.rules.are_hostile(one.0, other.0)
    }

    pub(in crate::rules) fn pvp_at(&self, position: [i32; 3]) -> Pvp {
        let zone = self.rules.zones.get(self.sheet().zone_at(self.cell_of(position)));
        zone.and_then(|zone| zone.pvp)
            .or(self.map_settings().map(|map| map.pvp))
            .unwrap_or_default()
    }

    fn are_opposed(&self, one: &Presence, other: &Presence, pvp: [Pvp; 2]) -> bool {
        let (factions, teams) =
            ([one, other].map(|it| it.status.faction), [one, other].map(|it| it.status.team));
        match [one, other].map(|it| it.kind == Kind::PLAYER) {
            _ if one.id == other.id => false,
            [true, true] if !teams.contains(&0) => teams[0] != teams[1],
            [true, true] if (one.bond, other.bond) == (other.id, one.id) => true,
            [true, true] if are_companions(one, other) => false,
            [true, true] => {
                other.badge.guild != 0 && one.badge.enemies.contains(&other.badge.guild)
                    || pvp.iter().all(|&it| {
                        it == Pvp::All
                            || it == Pvp::Factions && self.is_hostile(factions[0], factions[1])
                    })
            }
            _ => !self.is_friendly(factions[0], factions[1]),
        }
    }

    fn is_friendly(&self, one: Key, other: Key) -> bool {
        self.rules.are_friendly(one.0, other.0)
    }

    /// A pet counts as its master, where it stands itself.
    fn principal(&self, presence: &Presence) -> Presence {
        if !presence.status.is(Status::PET) {
            return *presence;
        }
        let absent = Presence { id: presence.bond, kind: Kind::PLAYER, bond: NOBODY, ..*presence };
        Presence { position: presence.position, ..self.scene.find(presence.bond).unwrap_or(absent) }
    }
}

fn are_companions(one: &Presence, other: &Presence) -> bool {
    one.badge.party != 0 && one.badge.party == other.badge.party
}
