//! A player's side of a battleground's queue and match.

use bytemuck::{Pod, Zeroable};
use throng_codec::play::{Denial, Ending, MatchNews, MatchPhase, Status};
use throng_codec::{EntityId, Key, Message};
use throng_content::Ref;
use throng_content::schema::Place;

use super::Marshal;
use super::marshal::{CHARACTER, HEARTBEAT_MS};
use crate::realm::deeds::{Enlisting, Fought};
use crate::realm::nodes::Luggage;
use crate::rules::errands::{Enlisted, Fallen, Muster, Source, Withdrawn};
use crate::rules::{Actor, NOBODY, Verdict, require};
use crate::{Action, World};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::rules) struct Enlistment {
    /// That of its match, or zero in the queue.
    copy: u64,
    heartbeat_ms: u64,
    ends_ms: u64,
    scores: [u32; 2],
    /// None unless it is in a queue or a match.
    battleground: Key,
    team: u16,
    has_set_out: u16,
}

impl World {
    /// What a row takes along to another node.
    pub fn luggage(&self, row: usize) -> Luggage {
        let standing = self.entities.get(row, self.game.parts.standing);
        let Enlistment { battleground, copy, team, has_set_out, ends_ms, .. } = standing.enlistment;
        Luggage::new(
            standing.is_respawning != 0,
            battleground,
            copy,
            team,
            has_set_out != 0,
            ends_ms,
        )
    }

    /// Gives a row what it has brought along.
    pub fn unpack(&mut self, row: usize, luggage: Luggage) {
        let Luggage { is_respawning, battleground, copy, team, has_set_out, ends_ms, .. } = luggage;
        let (part, has_set_out) = (self.game.parts.standing, has_set_out.into());
        let mut standing = *self.entities.get(row, part);
        standing.is_respawning = is_respawning.into();
        standing.enlistment =
            Enlistment { battleground, copy, team, has_set_out, ends_ms, ..Enlistment::zeroed() };
        self.entities.set(row, part, standing);
    }
}

impl Actor<'_, '_> {
    pub(in crate::rules) fn enlist(&mut self, battleground: Option<Key>) -> Verdict {
        let Some(battleground) = battleground else {
            self.withdraw();
            return Ok(());
        };
        let level = self.rules.battlegrounds.get(battleground).ok_or(Denial::UNKNOWN)?.level;
        require(self.status().level >= level, Denial::LEVEL_TOO_LOW)?;
        require(self.enlistment().copy == 0, Denial::OCCUPIED)?;
        require(!self.is_congested(), Denial::BUSY)?;
        self.standing_mut().enlistment = Enlistment { battleground, ..Enlistment::zeroed() };
        self.tell_enlistment();
        Ok(())
    }

    pub(in crate::rules) fn withdraw(&mut self) {
        if self.enlistment().battleground != Key::NONE {
            self.tell_marshal(&Withdrawn::new(self.recruit()));
            self.discharge(None, 0);
        }
    }

    /// The marshal forgets one that falls silent, so nothing is left of a player who is suddenly gone.
    pub(in crate::rules) fn run_enlistment(&mut self) {
        self.set_out();
        let Enlistment { battleground, copy, heartbeat_ms, .. } = self.enlistment();
        // Its way home from a match can be replaced by a journey that is then refused.
        let is_stranded = copy == 0 && self.end_of_copy_ms().is_none();
        if (battleground != Key::NONE || is_stranded) && self.is_due(heartbeat_ms) {
            self.standing_mut().enlistment.heartbeat_ms = self.after(HEARTBEAT_MS);
            if battleground != Key::NONE {
                let player = self.recruit();
                let address = if self.is_by_marshal() { self.id } else { player };
                self.tell_marshal(&Enlisted::new(player, address, battleground, copy));
            }
            if is_stranded {
                self.go_home();
            }
        }
    }

    pub(in crate::rules) fn take_muster(&mut self, Muster { copy, news, earned }: Muster) {
        let (old, is_over) = (self.enlistment(), news.phase == MatchPhase::OVER);
        if old.battleground != news.battleground || old.copy != copy && (old.copy != 0 || is_over) {
            return;
        }
        let (ends_ms, team) = (self.now_ms + u64::from(news.remaining_ms), news.team.into());
        self.standing_mut().enlistment =
            Enlistment { copy, ends_ms, team, scores: news.scores, ..old };
        if is_over {
            return self.discharge(news.ending, earned);
        }
        self.tell_enlistment();
    }

    /// A match is no way out of a fight or a grave, so it waits for both to be over.
    fn set_out(&mut self) {
        let Enlistment { battleground, copy, team, has_set_out, .. } = self.enlistment();
        if copy == 0 || has_set_out != 0 || self.status().is(Status::DEAD | Status::FIGHTING) {
            return;
        }
        let start =
            self.rules.battlegrounds.get(battleground).map(|it| it.starts[usize::from(team - 1)]);
        if let Some(mut to) = start.and_then(|place| self.book.destination(place)) {
            (to.instance.copy, self.standing_mut().enlistment.has_set_out) = (copy, 1);
            self.end_duel(Ending::DRAWN);
            self.play.world.travel(self.handle, to);
        }
    }

    /// Withdraws from a match that it has set out for and is not in.
    pub(in crate::rules) fn give_up_match(&mut self) {
        if self.enlistment().has_set_out != 0 && self.enlistment().copy != self.world.instance.copy
        {
            self.withdraw();
        }
    }

    /// For a player who has landed. One who is not where its match is has deserted.
    pub(in crate::rules) fn take_side(&mut self) {
        self.give_up_match();
        let mut status = self.status();
        status.team = (self.enlistment().team * self.enlistment().has_set_out) as u8;
        self.set_status(status);
        // Its match has ended while it was on its way.
        if status.team == 0 && self.end_of_copy_ms().is_none() {
            self.go_home();
        }
    }

    pub(in crate::rules) fn count_as_fallen(&mut self, killer: Source) {
        if self.status().team != 0 && ![NOBODY, self.id].contains(&killer.player) {
            self.tell_marshal(&Fallen::new(self.recruit()));
        }
    }

    pub(in crate::rules) fn team_start(&self) -> Option<Ref<Place>> {
        let starts = self.rules.battlegrounds.get(self.enlistment().battleground)?.starts;
        Some(starts[usize::from(self.status().team.checked_sub(1)?)])
    }

    pub(in crate::rules) fn tell_enlistment(&mut self) {
        let Enlistment { battleground, copy, .. } = self.enlistment();
        if battleground != Key::NONE {
            self.tell_match(if copy == 0 { MatchPhase::QUEUED } else { MatchPhase::PLAYING }, None);
        }
    }

    fn discharge(&mut self, ending: Option<Ending>, earned: u32) {
        self.tell_match(MatchPhase::OVER, ending);
        let Enlistment { battleground, copy, .. } =
            std::mem::replace(&mut self.standing_mut().enlistment, Enlistment::zeroed());
        if copy == 0 || copy != self.world.instance.copy {
            return;
        }
        if let Some((template, ending)) = self.rules.battlegrounds.get(battleground).zip(ending) {
            let rewards = match ending {
                Ending::WON => [template.winner_experience, template.winner_gold],
                _ => [template.loser_experience, template.loser_gold],
            };
            let [experience, gold] =
                rewards.map(|it| (f64::from(it) * f64::from(earned) / 1000.0).round() as u32);
            match self.badge().character {
                0 => self.gain_experience(None, battleground, experience.into()),
                _ => {
                    self.report_deed(&Fought::new(battleground, copy, experience, gold), None, &[])
                }
            }
        }
        self.go_home();
    }

    /// What the marshal knows it by.
    fn recruit(&self) -> EntityId {
        match (self.game.tuning().node, self.badge().character) {
            (Some(_), character @ 1..) => EntityId(CHARACTER | character),
            _ => self.id,
        }
    }

    /// A match is on its marshal's node, and so goes on while the realm is away.
    fn is_by_marshal(&self) -> bool {
        let copy = self.enlistment().copy;
        self.recruit() == self.id || copy != 0 && copy == self.world.instance.copy
    }

    fn tell_marshal<'m>(&mut self, message: &impl Message<'m>) {
        if self.is_by_marshal() {
            return self.play.send(Marshal::ID, message);
        }
        let Enlistment { battleground, copy, .. } = self.enlistment();
        let action = Action::new(Marshal::ID, message).expect("it is short");
        self.report_deed(&Enlisting::new(battleground, copy, action.bytes()), None, &[]);
    }

    fn go_home(&mut self) {
        self.standing_mut().is_respawning = 1;
        let haven = self.world.haven(self.row);
        self.play.world.travel(self.handle, haven);
    }

    fn tell_match(&mut self, phase: MatchPhase, ending: Option<Ending>) {
        let Enlistment { battleground, team, scores, ends_ms, .. } = self.enlistment();
        self.tell(&MatchNews::new(
            battleground,
            phase,
            team as u8,
            scores,
            self.remaining_ms(ends_ms),
            ending,
        ));
    }

    fn enlistment(&self) -> Enlistment {
        self.standing().enlistment
    }
}
