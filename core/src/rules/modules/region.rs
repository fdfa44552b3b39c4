//! Modules' systems and news, which are about no one entity.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use throng_codec::Envelope;

use super::{Me, Scope};
use crate::module::{Gauge, News, System};
use crate::realm::Sealed;
use crate::rules::Play;
use crate::{Component, Context, Kind, World};

/// A [`Scope`] in which a module can also go through the entities that are awake.
pub struct Region<'a>(Scope<'a>);

impl Region<'_> {
    /// Passes each player to `visit`. All that a module can do to an entity can be done here.
    pub fn each_player(&mut self, visit: impl FnMut(&mut Me<'_>)) {
        self.each_where(
            |world, row| *world.entities.get(row, world.game.kind) == Kind::PLAYER,
            visit,
        );
    }

    /// The same for each entity whose value of `component` is `wanted`.
    pub fn each<T: Pod>(
        &mut self,
        component: Component<T>,
        wanted: impl Fn(&T) -> bool,
        visit: impl FnMut(&mut Me<'_>),
    ) {
        self.each_where(|world, row| wanted(world.entities.get(row, component)), visit);
    }

    /// Each entity's value of `component`. This costs far less than a visit.
    pub fn values<T: Pod>(&self, component: Component<T>) -> impl Iterator<Item = &T> {
        let entities = &self.0.play.world.entities;
        entities.awake().map(move |row| entities.get(row, component))
    }

    /// Where each player is.
    pub fn players(&self) -> impl Iterator<Item = [i32; 3]> {
        let (entities, kind) = (&self.0.play.world.entities, self.0.play.game.kind);
        let rows = entities.awake().filter(move |&row| entities.column(kind)[row] == Kind::PLAYER);
        rows.map(|row| entities.motion().body(row).position)
    }

    /// Sets this world's share of a gauge.
    pub fn show(&mut self, gauge: Gauge, level: u64) {
        let (module, levels) = (self.0.module, &mut self.0.play.world.agenda.modules.levels);
        levels.retain(|it| (it.0, it.1) != (module, gauge.0));
        levels.push((module, gauge.0, level));
    }

    fn each_where(
        &mut self,
        wanted: impl Fn(&World, usize) -> bool,
        mut visit: impl FnMut(&mut Me<'_>),
    ) {
        let Scope { play, module } = &mut self.0;
        // Backwards, because removing a row moves the last one into it.
        for row in play.world.entities.awake().rev() {
            if wanted(play.world, row) {
                play.visit(row, |actor| visit(&mut Me::of(actor, *module)));
            }
        }
    }
}

impl<'a> Deref for Region<'a> {
    type Target = Scope<'a>;

    fn deref(&self) -> &Scope<'a> {
        &self.0
    }
}

impl DerefMut for Region<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Play<'_> {
    /// One that is throttled runs as soon as it no longer is.
    pub fn run_module_systems(&mut self) {
        let (tick, mut number) = (self.world.tick, 0);
        for (module, installed) in self.game.modules().iter().enumerate() {
            for (system, interval) in installed.claims.intervals.iter().enumerate() {
                let (seat, due_ticks) =
                    (&self.host.seats[module], &mut self.world.agenda.modules.due_ticks);
                due_ticks.resize(due_ticks.len().max(number + 1), 0);
                if tick >= due_ticks[number] && seat.is_ready() && !seat.is_throttled() {
                    due_ticks[number] = tick + interval;
                    let _ = self
                        .run_module(module, |it, scope| it.run(&mut Region(scope), System(system)));
                    self.deliver_events();
                }
                number += 1;
            }
        }
    }

    fn tell_module(&mut self, module: usize, news: News<'_>) {
        let _ = self.run_module(module, |runner, scope| runner.on_news(&mut Region(scope), news));
        self.deliver_events();
    }
}

/// For a shard's region of the main map.
impl World {
    /// Tells modules that they have started, or that the content has changed.
    pub fn brief_modules(&mut self, context: &mut Context<'_>) {
        self.contain(|world| {
            let mut play = Play::new(world, context);
            for module in 0..play.host.seats.len() {
                let (seat, version) = (&mut play.host.seats[module], play.book.version());
                match seat.is_on.then(|| seat.version.replace(version)) {
                    Some(None) => play.tell_module(module, News::Started),
                    Some(Some(known)) if known != version => {
                        play.tell_module(module, News::Reloaded)
                    }
                    _ => {}
                }
            }
        });
    }

    /// Passes a [`Sealed`] to its module, if that is on.
    pub fn take_bulletin(&mut self, context: &mut Context<'_>, envelope: Envelope<'_>) {
        let host = &*context.host;
        if let Ok(sealed) = envelope.decode::<Sealed>()
            && let Some(module) = host.find(sealed.module)
            && host.seats[module].is_on
            && host.seats[module].version.is_some()
        {
            let news = News::Bulletin(sealed.envelope());
            self.contain(|world| Play::new(world, context).tell_module(module, news));
        }
    }
}
