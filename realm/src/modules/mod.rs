//! Takes requests, deeds, calls and commands to the modules that they are for.

mod books;

use std::sync::Arc;

use throng_codec::{Envelope, Key, Message, Refusal};
use throng_core::hosting::Installed;
use throng_core::module::{self, Asker, Counter, Matter};
use throng_core::realm::words::Declined;
use throng_core::realm::{Call, Deed, Order, OrderKind, Sealed};

use self::books::Ledger;
use crate::deal::Deal;
use crate::desk::{Decided, Desk, Stop, gather};
use crate::player::Player;
use crate::rows;

pub(crate) type Modules = Arc<[Arc<Installed>]>;

/// What a module has done besides its rows and its orders. It takes place after the commit.
pub(crate) enum Effect {
    Count(Arc<Installed>, Counter, u64),
    Announce(String),
    Fail(Arc<Installed>, String),
}

/// What an operator's command prints, or why it has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply(pub Result<String, String>);

impl Desk {
    pub fn module_for_request(&self, tag: u32) -> Option<Arc<Installed>> {
        self.modules.iter().find(|it| it.takes_request(tag)).cloned()
    }

    fn module(&self, key: Key) -> Decided<Arc<Installed>> {
        Ok(self.modules.iter().find(|it| it.key() == key).cloned().ok_or(Refusal::SWITCHED_OFF)?)
    }
}

pub(crate) fn take_request(
    deal: &mut Deal<'_>,
    module: &Arc<Installed>,
    player: &Player<'_>,
    request: Envelope<'_>,
) -> Decided<()> {
    decide(deal, module, Some(player), Matter::request(asker(player), request))
}

/// One that is to be done once stays in the journal for good.
pub(crate) fn take_deed(desk: &mut Desk, player: &Player<'_>, deed: Sealed<'_>) -> Decided<()> {
    let module = &desk.module(deed.module)?;
    let (name, matter) = (module.manifest.name, Matter::deed(asker(player), deed.envelope()));
    let work = |deal: &mut Deal<'_>| decide(deal, module, Some(player), matter);
    if deed.once.is_empty() {
        return Deal::run(desk, name, work);
    }
    let id = format!("module/{name}/{}/{}", player.id, deed.once);
    if desk.find::<rows::Transaction>(rows::Transaction::ID, id.clone())?.is_some() {
        return Err(Refusal::ID_REUSED.into());
    }
    Deal::run_as(desk, id.clone(), name, "", work)?;
    crate::ledger::make_lasting(desk, id)
}

/// The order that tells a module of a deed which has been refused, if that is a module's.
pub(crate) fn decline(
    &Deed { character, tag, body, .. }: &Deed<'_>,
    reason: Refusal,
) -> Option<Order> {
    let deed = Envelope { tag, body }.decode().ok()?;
    Some(Order::new(character, OrderKind::Word(Declined::new(deed, reason).encoded())))
}

pub(crate) fn take_call(desk: &mut Desk, &Call { shard, note, .. }: &Call<'_>) -> Decided<()> {
    let module = &desk.module(note.module)?;
    Deal::run(desk, module.manifest.name, |deal| {
        decide(deal, module, None, Matter::call(shard, note.envelope()))
    })
}

pub(crate) fn take_command(
    desk: &mut Desk,
    module: &str,
    name: &str,
    arguments: &[String],
) -> Decided<Reply> {
    let (module, mut reply) = (&desk.module(Key::of(module))?, None);
    let start = desk.mark();
    let done = Deal::run(desk, module.manifest.name, |deal| {
        let mut ledger = Ledger { deal, module, player: None, answer: String::new() };
        match module.decide(&mut ledger, Matter::command(name, arguments)) {
            Ok(()) => reply = Some(Ok(ledger.answer)),
            Err(module::Stop::Invalid(problem)) => {
                reply = Some(Err(problem));
                return Err(Refusal::MALFORMED.into());
            }
            Err(stop) => return Err(translate(deal, module, stop)),
        }
        Ok(())
    });
    if let Some(Err(problem)) = reply {
        desk.undo_to(start);
        return Ok(Reply(Err(problem)));
    }
    done.map(|()| Reply(reply.expect("it has been decided")))
}

/// A module that cannot does not keep a character from being erased.
pub(crate) fn erase(desk: &mut Desk, character: u64) -> Decided<()> {
    let modules = Arc::clone(&desk.modules);
    let erased = modules.iter().map(|module| {
        let (start, name) = (desk.mark(), module.manifest.name);
        match Deal::run(desk, name, |deal| decide(deal, module, None, Matter::erased(character))) {
            Err(Stop::Refused(_)) => desk.undo_to(start),
            other => other?,
        }
        Ok(())
    });
    gather(erased).map(drop)
}

fn decide(
    deal: &mut Deal<'_>,
    module: &Arc<Installed>,
    player: Option<&Player<'_>>,
    matter: Matter<'_>,
) -> Decided<()> {
    let outcome =
        module.decide(&mut Ledger { deal, module, player, answer: String::new() }, matter);
    outcome.map_err(|stop| translate(deal, module, stop))
}

fn translate(desk: &mut Desk, module: &Arc<Installed>, stop: module::Stop) -> Stop {
    match stop {
        module::Stop::Unread if desk.has_reads() => Stop::Unread,
        module::Stop::Refused(reason) => reason.into(),
        module::Stop::Denied(_) => Refusal::VETOED.into(),
        other => {
            let text = if let module::Stop::Failed(text) = other {
                text
            } else {
                format!("{other:?} is out of place")
            };
            desk.failures.push(Effect::Fail(Arc::clone(module), text));
            Refusal::MODULE_FAILED.into()
        }
    }
}

fn asker<'a>(player: &'a Player<'_>) -> Asker<'a> {
    Asker::new(player.id, &player.name, player.situation)
}
