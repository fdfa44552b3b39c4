//! Hunts the nearest creatures for a minute, and tells how it goes.
//!
//! With a server running:
//!
//! ```sh
//! cargo run --release -- token | cargo run --release --example fight
//! ```

use std::collections::BTreeSet;
use std::error::Error;
use std::time::{Duration, Instant};

use throng_client::game::{Aim, Denial, Shelf, Status};
use throng_client::{
    Client, ConnectToken, Entity, EntityId, Event, Input, Key, Options, SendError, Session,
};

fn main() -> Result<(), Box<dyn Error>> {
    let token =
        ConnectToken::from_bytes(&hex::decode(std::io::read_to_string(std::io::stdin())?.trim())?)?;
    let mut client = Client::connect(token, Options::default())?;
    let (start, mut hunter, mut input) = (Instant::now(), Hunter::default(), Input::default());
    let mut thought = start;

    while start.elapsed() < Duration::from_secs(60) {
        client.update(input);
        while let Some(event) = client.next_event() {
            match event {
                Event::Hit(hit)
                    if hit.is_fatal && Some(hit.target) == hunter.prey.map(|it| it.0) =>
                {
                    let kind = client.entity(hit.target).map_or(Key::NONE, Entity::kind);
                    println!("killed {}", name(&client, Shelf::CREATURES, kind));
                }
                Event::Rewarded(reward) => println!("gained {} experience", reward.experience),
                Event::Died(_) => println!("died"),
                Event::Denied(denied) if denied.reason == Denial::NOT_AN_ENEMY => {
                    hunter.friends.extend(hunter.prey.take().map(|(_, kind)| kind))
                }
                Event::Denied(denied) => println!("denied: {}", denied.reason),
                Event::Closed(close) => return Err(close.to_string().into()),
                _ => {}
            }
        }
        if thought.elapsed() > Duration::from_millis(250) {
            (input, thought) = (hunter.think(&mut client)?, Instant::now());
        }
        std::thread::sleep(Duration::from_millis(7));
    }
    println!("ended at level {}", client.hero().sheet().level);
    Ok(())
}

/// The first look at a template asks the server for it.
fn name(session: &Session, shelf: Shelf, key: Key) -> &str {
    session.template(shelf, key).map_or("something", |template| &template.name)
}

#[derive(Default)]
struct Hunter {
    prey: Option<(EntityId, Key)>,
    /// The kinds of creature that it may not attack.
    friends: BTreeSet<Key>,
}

impl Hunter {
    fn think(&mut self, session: &mut Session) -> Result<Input, SendError> {
        let (hero, stand) = (session.hero(), Input::default());
        let Some(me) = session.me().filter(|_| hero.casting().is_none()) else { return Ok(stand) };
        if let Some(wait) = hero.respawn_in() {
            return if wait.is_zero() { session.respawn().map(|()| stand) } else { Ok(stand) };
        }
        let is_ready = |&spell: &Key| (hero.cooldown(spell) + hero.global_cooldown()).is_zero();
        let spell = hero.spells().iter().copied().find(is_ready);
        let attribute = hero.sheet().attributes().next().filter(|_| hero.sheet().points > 0);
        if let Some((attribute, _)) = attribute {
            session.spend_points(attribute, 1)?;
        }

        let creatures = session.entities().filter(|it| {
            let is_out = it.status().is(Status::DEAD | Status::OBJECT | Status::PET);
            it.kind() != Key::NONE && !is_out && !self.friends.contains(&it.kind())
        });
        let ways = creatures.map(|it| {
            let [east, south] = [0, 1].map(|axis| it.pose().position[axis] - me.position[axis]);
            (east.hypot(south), south.atan2(east), it.id(), it.kind())
        });
        let Some((gap_m, heading, prey, kind)) = ways.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Ok(Input::walking(0.0));
        };
        if self.prey.replace((prey, kind)) != Some((prey, kind)) {
            println!("hunting {}", name(session, Shelf::CREATURES, kind));
        }
        if gap_m > 2.0 {
            return Ok(Input::walking(heading));
        }
        if session.my_fields().target() != Some(prey) {
            session.attack(prey)?;
        } else if let Some(spell) = spell {
            session.cast(spell, Aim::Target(prey))?;
        }
        Ok(Input::walking(heading).released())
    }
}
