//! The world nodes' leases. The hub times them, and these decisions grant and end them.

use throng_codec::Refusal;
use throng_core::realm::nodes::{CHARACTER_BITS, realm_of};

use super::limits::CLEARANCES_PER_ROUND;
use super::matter::{LinkId, Notice};
use super::protocol::{Beat, Down};
use super::{berths, placement};
use crate::Halt;
use crate::desk::{Decided, Desk, Stop, gather};
use crate::rows::{Berth, Head, Node, Placement};

/// Each realm numbers its parties and guilds from its own multiple of two to this power, so that
/// those who meet in a match do not seem to be in one.
const GROUP_BITS: u32 = 23;

/// Where a task has come from.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    /// The node's epoch.
    pub node: u64,
    /// Its number, if it is a deed or a module's call.
    pub deed: Option<u64>,
}

/// A database takes a number as long as it has had no character.
pub(crate) fn numbered(head: Head, number: u8) -> Result<Head, Halt> {
    match realm_of(head.last_character) {
        own if own == number => Ok(head),
        own if head.last_character.trailing_zeros() < CHARACTER_BITS => Err(Halt::Misnumbered(own)),
        _ => {
            let [last_character, last_group] =
                [CHARACTER_BITS, GROUP_BITS].map(|it| u64::from(number) << it);
            Ok(Head { last_character, last_group, ..head })
        }
    }
}

/// Refuses the task of a node that has been expelled. Says whether it is no repeat of a deed.
pub(crate) fn vouch(desk: &mut Desk, Origin { node, deed }: Origin) -> Decided<bool> {
    desk.node = node;
    // The pass will be undone. The task goes on, to ask for its own rows in the same read.
    let Ok(row) = desk.get::<Node>(node) else { return Ok(true) };
    let row = row.filter(|it| !it.is_expelled).ok_or(Refusal::NO_WORLD)?;
    match deed {
        Some(number) if number <= row.last_deed => return Ok(false),
        Some(last_deed) => desk.put(Node { last_deed, ..row }),
        None => {}
    }
    Ok(true)
}

/// The epochs of the leases that hold.
pub(super) fn leased(desk: &mut Desk) -> Decided<Vec<u64>> {
    Ok(desk.all::<Node>(Node::IS_EXPELLED, false)?.iter().map(|it| it.epoch).collect())
}

pub(super) fn pulse(desk: &mut Desk) -> Decided<()> {
    let nodes: Vec<Node> = desk.all(Node::IS_EXPELLED, false)?;
    desk.head.pulse += 1;
    desk.notices
        .push(Notice::Leases(nodes.iter().map(|it| (it.epoch, 1000 * it.lease_ms)).collect()));
    Ok(())
}

/// A renewal writes nothing. That its round commits shows that no other run has taken over.
pub(super) fn renew(desk: &mut Desk, link @ (run, _): LinkId, beat: &Beat) -> Decided<()> {
    let (&Beat { epoch, sent_us, .. }, profile) = (beat, &beat.profile);
    let reply = if epoch == 0 {
        let (epoch, name, lease_ms) =
            (desk.next_id(), profile.name.clone(), profile.lease_us / 1000);
        desk.put(Node { epoch, name, run, lease_ms, ..Node::default() });
        Down::Granted { epoch, sent_us, maps: Vec::new() }
    } else {
        let (node, maps) = (desk.get::<Node>(epoch), placement::review(desk, beat));
        match node?.filter(|it| !it.is_expelled && it.run == run) {
            Some(_) => Down::Granted { epoch, sent_us, maps: maps? },
            None => Down::Expelled,
        }
    };
    desk.notices.push(Notice::Reply(link, reply));
    Ok(())
}

pub(super) fn expel(desk: &mut Desk, epoch: u64) -> Decided<()> {
    if let Some(node) = desk.get::<Node>(epoch)? {
        desk.put(Node { is_expelled: true, ..node });
    }
    desk.notices.push(Notice::Expelled(epoch));
    Ok(())
}

/// Takes out what dead nodes and lost travellers have left. Says whether there may be more to do.
pub(crate) fn tidy(desk: &mut Desk) -> Decided<bool> {
    if desk.survey.is_none() {
        return Ok(false);
    }
    let clear = |desk: &mut Desk| {
        let Some(node) = desk.all::<Node>(Node::IS_EXPELLED, true)?.pop() else { return Ok(false) };
        let berths: Vec<Berth> = desk.all(Berth::NODE, node.epoch)?;
        if berths.len() <= CLEARANCES_PER_ROUND {
            desk.remove(node);
        }
        gather(berths.into_iter().take(CLEARANCES_PER_ROUND).map(|it| berths::vacate(desk, it)))?;
        Ok::<_, Stop>(true)
    };
    let overdue = desk.work_off(Berth::DUE_AT, CLEARANCES_PER_ROUND, berths::give_up);
    let more = [overdue, clear(desk), desk.sweep::<Placement>(Placement::ERASE_AT)];
    Ok(gather(more.into_iter())?.contains(&true))
}
