//! The valley with a stall, and three characters on two shards who can reach it and each other.

use throng_client::deal::{MailHeading, MailPage};
use throng_client::{EntityId, Refusal};

use crate::rules::valley;
use crate::stage::Stage;

const TOWN: &str = r#"
objects.stall = { type = "fixture", services = ["bank", "mail", "auctions"] }
spawns.stall = { map = "field", object = "stall", at = [128, 32] }
belongings.bag_cells = 3
items.ore = { name = "Iron ore", category = "metal", value = 10, stack = 10 }
items.rock = { value = 40 }
items.relic = { binds = "pickup", value = 100 }
"#;

pub const ADA: usize = 0;
pub const BO: usize = 1;
pub const CY: usize = 2;

const PEOPLE: [(&str, [f32; 2]); 3] =
    [("Ada", [126.0, 32.5]), ("Bo", [130.5, 32.5]), ("Cy", [127.5, 34.0])];

pub fn rules(more: &str) -> String {
    valley::rules(&format!("{TOWN}{more}"))
}

pub fn town(more: &str) -> (Stage, EntityId) {
    let mut stage = Stage::playing(&rules(more));
    let stall = stage.gather();
    (stage, stall)
}

impl Stage {
    /// The three come in. Returns the stall.
    pub fn gather(&mut self) -> EntityId {
        for (name, position_m) in PEOPLE {
            self.enter(name, position_m);
        }
        self.actors[ADA].only("stall")
    }

    /// The server is killed, and is back so much later.
    pub fn crash_town(&mut self, more: &str, after_s: u64) -> EntityId {
        self.back.skipped_s += after_s;
        self.crash(&rules(more), 1);
        self.gather()
    }

    pub fn golds(&self) -> [u64; 3] {
        [ADA, BO, CY].map(|actor| self.actors[actor].gold())
    }

    pub fn counts(&self, template: &str) -> [u64; 3] {
        [ADA, BO, CY].map(|actor| self.actors[actor].holdings().count(template))
    }

    /// The first page, oldest first: each mail's id, and its reason, gold and stacks.
    pub fn mail(&mut self, actor: usize) -> (Vec<u64>, Vec<String>) {
        self.deal(actor, |it| it.list_mail(&[])).unwrap();
        let mut mails =
            Vec::from_iter(self.actors[actor].session.latest::<MailPage>().unwrap().mails.iter());
        mails.reverse();
        let show =
            |it: &MailHeading<'_>| (it.id, format!("{} {} {}", it.reason, it.gold, it.items));
        mails.iter().map(show).unzip()
    }

    pub fn take_all_mail(&mut self, actor: usize) {
        let stall = self.actors[actor].only("stall");
        for id in self.mail(actor).0 {
            self.deal(actor, |it| it.take_mail(stall, id)).unwrap();
        }
    }

    /// Accepts its oldest invitation.
    pub fn accept(&mut self, actor: usize) -> Result<(), Refusal> {
        let id = self.actors[actor].session.invitations().next().unwrap().id;
        self.deal(actor, |it| it.accept_invitation(id))
    }

    /// Ada leads it.
    pub fn form_party(&mut self, members: &[usize]) {
        for &member in members {
            let name = self.actors[member].session.character().unwrap().name.clone();
            self.deal(ADA, |it| it.invite_to_party(&name)).unwrap();
            self.accept(member).unwrap();
        }
        self.run_ms(300);
    }

    pub fn experience(&self) -> [u64; 3] {
        [ADA, BO, CY].map(|actor| self.actors[actor].session.hero().sheet().experience)
    }

    /// Kills one of them, once there is one alive. Returns its corpse.
    pub fn slay(&mut self, actor: usize, kind: &str) -> EntityId {
        let alive = |stage: &Stage| {
            let actor = &stage.actors[actor];
            actor.all(kind).into_iter().find(|&it| actor.status_of(it).health > 0)
        };
        self.run_until(|stage| alive(stage).is_some());
        let prey = alive(self).unwrap();
        self.cast_at(actor, "slay", prey);
        prey
    }
}
