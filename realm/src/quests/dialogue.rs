//! Talking. The realm keeps nothing of a conversation, so it checks each line anew.

use std::collections::BTreeSet;

use throng_codec::deal::{Conversation, Lead, Leads, QuestState, SeekQuests, Talk};
use throng_codec::{Key, Refusal};
use throng_content::key_of;
use throng_content::schema::Rules;
use throng_core::realm::words::Talked;

use super::offers::{self, Applicant};
use super::{log, undertaking};
use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::limits::OFFERED_QUESTS;
use crate::player::Player;

pub(crate) fn talk(deal: &mut Deal<'_>, player: &Player<'_>, talk: Talk) -> Decided<()> {
    let (content, speaker) = (deal.content, player.partner(deal.content)?);
    let bags = deal.items_of(&player.holder);
    let applicant = Applicant::load(deal, player).and_then(|it| bags.map(|_| it))?;
    let (line, choices) = answer(content, &applicant, speaker.kind, talk.line)?;

    let mut quests = Vec::new();
    for quest in applicant.log.iter().filter_map(|it| log::current(content, it)) {
        if quest.taker == speaker.kind && undertaking::is_met(deal, &quest)? {
            quests.push((quest, QuestState::READY));
        } else if [quest.giver, quest.taker].contains(&speaker.kind) {
            quests.push((quest, QuestState::UNDER_WAY));
        }
    }
    let offered: Vec<_> = match speaker.character {
        0 => applicant.offers(|giver| giver == speaker.kind.0).take(OFFERED_QUESTS).collect(),
        member => {
            let shared = offers::shared(deal, player, member)?;
            shared.into_iter().filter_map(|key| applicant.offer(key).ok()).collect()
        }
    };
    quests.extend(offered.into_iter().map(|quest| (quest, QuestState::OFFERED)));
    let quests: Vec<_> = quests.iter().map(|(it, state)| log::shown(content, it, *state)).collect();
    deal.tell(
        player.id,
        &Conversation::new(speaker.id, line, choices[..].into(), quests[..].into()),
    );
    deal.instruct(player.id, &Talked::new(speaker.id, line));
    Ok(())
}

pub(crate) fn seek(deal: &mut Deal<'_>, player: &Player<'_>, _: SeekQuests) -> Decided<()> {
    let (content, map) = (deal.book.content(), player.situation.map.0);
    let spawns = content.rules.spawns.entries().iter().filter(|it| it.value.map.key() == map);
    let mut present: BTreeSet<_> = spawns.map(|it| it.value.kind()).collect();
    let own = content.maps.iter().filter(|it| key_of(it.name()) == map).flat_map(|it| it.spawns());
    present.extend(own.map(|it| key_of(&it.creature)));

    let applicant = Applicant::load(deal, player)?;
    let offers = applicant.offers(|giver| present.contains(&giver)).take(OFFERED_QUESTS);
    let leads: Vec<_> = offers.map(|it| Lead::new(it.giver, it.quest)).collect();
    deal.tell(player.id, &Leads::new(leads[..].into()));
    Ok(())
}

/// The line that is said, and those that can follow. One that is asked for must be among those that
/// the player can come to from the speaker's greeting.
fn answer(
    content: &Rules,
    applicant: &Applicant<'_>,
    speaker: Key,
    asked: Option<Key>,
) -> Decided<(Key, Vec<Key>)> {
    let is_open = |&line: &Key| {
        content.lines.get(line).is_some_and(|it| applicant.check(&it.prerequisites).is_ok())
    };
    let choices = |line: Key| {
        let choices = content.lines.get(line).into_iter().flat_map(|it| &it.choices);
        choices.map(|it| Key(it.key())).filter(is_open)
    };
    let greeting = content.creatures.get(speaker).map(|it| it.greeting);
    let greeting = greeting.or(content.objects.get(speaker).map(|it| it.greeting)).flatten();
    let greeting = greeting.map(|it| Key(it.key())).filter(is_open);
    if let Some(asked) = asked {
        let (mut open, mut reached) = (Vec::from_iter(greeting), BTreeSet::from_iter(greeting));
        while let Some(line) = open.pop() {
            open.extend(choices(line).filter(|&it| reached.insert(it)));
        }
        require(reached.contains(&asked), Refusal::BAD_CHOICE)?;
    }
    let line = asked.or(greeting).unwrap_or(Key::NONE);
    Ok((line, choices(line).collect()))
}
