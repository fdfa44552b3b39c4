//! The realm's side: hiring, upkeep and the limits. Each contract is a row.

use throng_core::module::codec::deal::{ContractEnded, DismissMercenary, ForHire, Hire, Terms};
use throng_core::module::codec::{Key, Refusal};
use throng_core::module::{Asker, Deal, Outcome, Stop, tables};

use crate::notes::{Line, Roster};
use crate::{MAX_PER_PLAYER, Mercenaries, templates};

tables! {
    /// One of a kind that today's content lacks is kept, and neither serves nor costs.
    struct Contract in "mercenaries_contracts" key 2 {
        character: u64,
        id: u64,
        mercenary: String,
        paid_until: u64,
    }
}

/// A contract of a party's member who is in the world.
struct Engagement {
    contract: Contract,
    terms: Terms,
    may_serve: bool,
}

impl Mercenaries {
    pub(crate) fn offer(&self, deal: &mut Deal<'_>, character: u64) -> Outcome {
        let (broker, offers) = (deal.partner()?.id, offers(deal)?);
        deal.tell(character, &ForHire::new(broker, offers[..].into()));
        Ok(())
    }

    pub(crate) fn hire(&self, deal: &mut Deal<'_>, asker: &Asker<'_>, hire: Hire) -> Outcome {
        let (character, offers) = (asker.character, offers(deal)?);
        let terms =
            offers.iter().find(|it| it.mercenary == hire.mercenary).ok_or(Refusal::NOT_STOCKED)?;
        let (party, engaged) = self.engagements(deal, character)?;
        let own = engaged.iter().filter(|it| it.contract.character == character).count();
        let serving = engaged.iter().filter(|it| it.may_serve).count();
        if asker.situation.level < terms.level {
            return Err(Refusal::LEVEL_TOO_LOW.into());
        } else if own >= self.config.per_player.into() {
            return Err(Refusal::RETINUE_FULL.into());
        } else if party.len() > 1 && serving >= self.config.per_party.into() {
            return Err(Refusal::PARTY_RETINUE_FULL.into());
        }
        deal.charge(character, &deal.gold(), terms.fee.into())?;
        let template = templates::find(deal.content(), terms.mercenary).ok_or(Refusal::UNKNOWN)?;
        let (mercenary, paid_until) =
            (template.id.clone(), deal.now_s() + u64::from(terms.period_s));
        let contract = Contract { character, id: deal.next_id(), mercenary, paid_until };
        deal.put(contract)?;
        deal.count(self.hires, 1);
        self.send_rosters(deal, character, terms.mercenary)
    }

    pub(crate) fn dismiss(
        &self,
        deal: &mut Deal<'_>,
        character: u64,
        it: DismissMercenary,
    ) -> Outcome {
        let contract =
            deal.rows(character)?.into_iter().find(|own: &Contract| own.id == it.contract);
        deal.remove(contract.ok_or(Refusal::NO_SUCH_CONTRACT)?)?;
        deal.count(self.dismissals, 1);
        self.send_rosters(deal, character, Key::NONE)
    }

    /// A period begins when it is paid for, so time away costs nothing, and asking twice pays once.
    pub(crate) fn review(&self, deal: &mut Deal<'_>, character: u64) -> Outcome {
        let (now_s, gold) = (deal.now_s(), deal.gold());
        for Engagement { contract, terms, may_serve } in self.engagements(deal, character)?.1 {
            if contract.character != character || !may_serve || contract.paid_until > now_s {
                continue;
            } else if deal.balance(character, &gold)? >= terms.upkeep.into() {
                deal.charge(character, &gold, terms.upkeep.into())?;
                deal.put(Contract { paid_until: now_s + u64::from(terms.period_s), ..contract })?;
            } else {
                deal.tell(character, &ContractEnded::new(contract.id, terms.creature));
                deal.remove(contract)?;
                deal.count(self.lapses, 1);
            }
        }
        self.send_rosters(deal, character, Key::NONE)
    }

    /// One member's contracts decide which of the others' may serve, so all who have any are told.
    fn send_rosters(&self, deal: &mut Deal<'_>, character: u64, hired: Key) -> Outcome {
        let ((party, engaged), now_s) = (self.engagements(deal, character)?, deal.now_s());
        for member in party {
            let line = |Engagement { contract, terms, may_serve }: &Engagement| {
                let paid_for_s = contract.paid_until.saturating_sub(now_s).min(u32::MAX.into());
                Line::new(contract.id, terms.mercenary, *may_serve, paid_for_s as u32)
            };
            let own = engaged.iter().filter(|it| it.contract.character == member);
            let lines: Vec<_> = own.take(MAX_PER_PLAYER).map(line).collect();
            if member == character || !lines.is_empty() {
                let hired = if member == character { hired } else { Key::NONE };
                deal.instruct(member, &Roster::new(lines[..].into(), hired));
            }
        }
        Ok(())
    }

    /// A character's party, and its contracts. Where a limit is passed, the oldest serve.
    fn engagements(
        &self,
        deal: &mut Deal<'_>,
        character: u64,
    ) -> Outcome<(Vec<u64>, Vec<Engagement>)> {
        let (own, party) = (deal.rows::<Contract>(character), deal.party(character));
        let (party, mut engaged) = (own.and(party)?, Vec::new());
        for contracts in Vec::from_iter(party.iter().map(|&member| deal.rows::<Contract>(member))) {
            let known = contracts?.into_iter().filter_map(|contract| {
                let template = templates::find(deal.content(), Key::of(&contract.mercenary))?;
                Some((contract, templates::terms(template)))
            });
            engaged.extend(known.zip(0..).map(|((contract, terms), place)| Engagement {
                contract,
                terms,
                may_serve: place < usize::from(self.config.per_player),
            }));
        }
        engaged.sort_by_key(|it| it.contract.id);
        if party.len() > 1 {
            let beyond =
                engaged.iter_mut().filter(|it| it.may_serve).skip(self.config.per_party.into());
            beyond.for_each(|it| it.may_serve = false);
        }
        Ok((party, engaged))
    }
}

/// Those of the broker that a request is made with.
fn offers(deal: &Deal<'_>) -> Outcome<Vec<Terms>> {
    let (broker, all) = (deal.partner()?.kind, templates::all(deal.content()).iter());
    let offers = all.filter(|it| it.value.brokers.iter().any(|it| it.key() == broker.0));
    let offers: Vec<_> = offers.map(templates::terms).collect();
    if offers.is_empty() { Err(Refusal::NO_TARGET.into()) } else { Ok(offers) }
}

pub(crate) fn list(deal: &mut Deal<'_>, arguments: &[String]) -> Outcome {
    let character = if let [id] = arguments { id.parse::<u64>().ok() } else { None };
    let character =
        character.ok_or(Stop::Invalid("give the id of one character, as a number".into()))?;
    let line = |it: Contract| format!("{} {} paid until {}", it.id, it.mercenary, it.paid_until);
    let lines: Vec<_> = deal.rows(character)?.into_iter().map(line).collect();
    deal.answer(if lines.is_empty() { "no contracts".into() } else { lines.join("\n") });
    Ok(())
}

pub(crate) fn erase(deal: &mut Deal<'_>, character: u64) -> Outcome {
    deal.rows(character)?.into_iter().try_for_each(|it: Contract| deal.remove(it))
}
