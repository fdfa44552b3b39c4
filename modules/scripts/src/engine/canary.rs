//! While a canary runs, its scripts are loaded beside the usual ones, for the entities that are in it.

use throng_core::module::codec::Message;
use throng_core::module::{Event, Me, News, Outcome, Region, Scope};

use super::Engine;
use crate::Scripts;
use crate::variables::Spawn;

/// What one shard keeps.
#[derive(Default)]
pub struct Engines {
    usual: Engine,
    /// With the version of its content. It keeps no calendar.
    canary: Option<(u64, Engine)>,
}

impl Engines {
    pub(crate) fn take_event(
        &mut self,
        module: &Scripts,
        me: &mut Me<'_>,
        event: &mut Event<'_>,
    ) -> Outcome {
        // Until the canary's scripts can run, the usual ones stand in, so that no event is lost.
        let is_ready = |it: &&mut Engine| it.variables.is_whole || it.sandbox.is_none();
        let canary = self.canary.as_mut().filter(|_| me.is_on_trial());
        let canary = canary.map(|it| &mut it.1).filter(is_ready);
        canary.unwrap_or(&mut self.usual).take_event(module, me, event)
    }

    pub(crate) fn attend(&mut self, module: &Scripts, region: &mut Region<'_>) -> Outcome {
        let content = region.content_on_trial();
        let is_over = |it: &mut (u64, _)| content.is_none_or(|content| content.version != it.0);
        if self.canary.take_if(is_over).is_some() {
            self.listen(region);
        }
        match (content, &mut self.canary) {
            (Some(content), None) => {
                let (_, canary) = self.canary.insert((content.version, Engine::default()));
                canary.load(module, region, content)?;
            }
            (_, Some((_, canary))) => {
                canary.summoned.forget_the_gone(region);
                canary.ask_for_variables(region)?;
            }
            (None, None) => {}
        }
        self.usual.attend(module, region)
    }

    pub(crate) fn take_news(
        &mut self,
        module: &Scripts,
        region: &mut Region<'_>,
        news: News<'_>,
    ) -> Outcome {
        let content = region.content();
        let outcome = match (news, &mut self.canary) {
            (News::Bulletin(bulletin), Some((_, canary))) if bulletin.tag != Spawn::TAG => {
                canary.hear(region, bulletin).and(self.usual.hear(region, bulletin))
            }
            (News::Bulletin(bulletin), _) => self.usual.hear(region, bulletin),
            _ => self.usual.load(module, region, content),
        };
        self.listen(region);
        outcome
    }

    fn listen(&self, scope: &mut Scope<'_>) {
        let engines = self.canary.iter().map(|it| &it.1).chain([&self.usual]);
        scope.listen(&Vec::from_iter(engines.flat_map(Engine::hooks)));
    }
}
