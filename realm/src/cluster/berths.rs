//! Which node has each character's body. A node gets one only after the last has let it go, or
//! has been expelled, so no character is ever on two.

use throng_codec::{Message, Reader, Refusal, Wire};
use throng_core::realm::nodes::{Itinerary, Rejoin, Travel};
use throng_core::realm::words::Locate;
use throng_core::realm::{Dismissal, Enter, Order, OrderKind};

use super::directory::leased;
use super::limits::{PARTING_S, TRANSIT_S};
use super::placement;
use crate::desk::{Decided, Desk, Stop, require};
use crate::marks::Instance;
use crate::rows::{Berth, Character, Save};
use crate::{characters, stays};

impl Berth {
    fn itinerary(&self) -> Option<Itinerary<'_>> {
        Itinerary::read(&mut Reader::new(self.itinerary.as_ref()?)).ok()
    }
}

/// Its node is one whose lease holds.
fn find(desk: &mut Desk, character: u64) -> Decided<Berth> {
    let (berth, leased) = (desk.get(character), leased(desk)?);
    let berth = berth?.unwrap_or(Berth { character, ..Berth::default() });
    Ok(Berth { node: berth.node.filter(|it| leased.contains(it)), ..berth })
}

/// Where a character without a body is to get one.
fn goal(desk: &mut Desk, berth: &Berth) -> Decided<Instance> {
    let saved = desk.get::<Save>(berth.character)?.map(|it| (it.map, 0));
    let maps = &desk.book.content().maps;
    let wishes = berth.itinerary().map(|it| (it.map.into(), it.copy)).into_iter().chain(saved);
    let mut known = wishes.filter(|(map, _)| maps.iter().any(|it| it.name() == map));
    Ok(known.next().unwrap_or((maps.first().map_or("", |it| it.name()).into(), 0)))
}

/// The node that a character's next connection is to go to.
pub(crate) fn direct(desk: &mut Desk, character: u64) -> Decided<u64> {
    let (_, berth) = (desk.get::<Save>(character), find(desk, character)?);
    match berth.node.filter(|_| berth.itinerary.is_none()) {
        Some(node) => placement::reachable(desk, node),
        None => goal(desk, &berth).and_then(|goal| placement::host(desk, &goal, false)),
    }
}

/// Whether it is on the node that speaks, and is staying there.
pub(crate) fn is_settled(desk: &mut Desk, character: u64) -> Decided<bool> {
    let berth = desk.get::<Berth>(character)?;
    Ok(berth.is_some_and(|it| it.node == Some(desk.node) && it.itinerary.is_none()))
}

/// A connection whose lease a transfer has ended is told so, since it may then come back.
fn check_lease(desk: &mut Desk, character: u64, lease: u64) -> Decided<Berth> {
    let (row, berth) = (characters::leased(desk, character, lease), find(desk, character)?);
    match row {
        Err(Stop::Refused(_)) if berth.itinerary.is_some() => Err(Refusal::NO_WORLD.into()),
        row => row.map(|_| berth),
    }
}

pub(crate) fn enter(desk: &mut Desk, enter: &Enter) -> Decided<()> {
    let &Enter { character, lease, has_body, .. } = enter;
    let (_, berth) = (desk.get::<Save>(character), check_lease(desk, character, lease)?);
    if has_body {
        require(is_settled(desk, character)?, Refusal::NO_WORLD)?;
    } else if let Some(node) = berth.node.filter(|&it| it != desk.node) {
        hurry(desk, character, lease, node);
        desk.order(character, OrderKind::Wait);
        return Ok(());
    } else {
        let goal = goal(desk, &berth)?;
        require(placement::host(desk, &goal, false)? == desk.node, Refusal::NO_WORLD)?;
        save_arrival(desk, &berth)?;
    }
    desk.put(Berth { character, node: Some(desk.node), ..Berth::default() });
    stays::enter(desk, enter, berth.itinerary)
}

pub(super) fn rejoin(desk: &mut Desk, &Rejoin { character, lease, .. }: &Rejoin) -> Decided<()> {
    check_lease(desk, character, lease)?;
    require(is_settled(desk, character)?, Refusal::NO_WORLD)?;
    stays::greet(desk, character, lease, |desk, _, messages| {
        for message in messages {
            desk.order(character, OrderKind::Letter { lease: Some(lease), message });
        }
        desk.order(character, OrderKind::Word(Locate::new().encoded()));
        Ok(())
    })
}

/// A transfer ends the lease at once. The body plays on until its client has the token.
pub(super) fn travel(desk: &mut Desk, travel: &Travel<'_>) -> Decided<()> {
    let &Travel { character, lease, shard, entity, journey, to, .. } = travel;
    let (row, is_settled) =
        (characters::leased(desk, character, lease), is_settled(desk, character));
    let host = placement::host(desk, &(to.map.into(), to.copy), journey == 0)?;
    let row = row?;
    require(is_settled?, Refusal::REPLACED)?;
    if host == desk.node {
        desk.order(shard.into(), OrderKind::Cleared { entity: entity.0, journey });
    } else {
        let (itinerary, due_at) = (Some(to.to_bytes()), Some(desk.now_s + PARTING_S));
        desk.put(Berth { character, node: Some(desk.node), itinerary, due_at });
        desk.put(Character { lease: lease + 1, ..row });
        desk.order(character, OrderKind::Transfer { to: host, lease });
    }
    Ok(())
}

/// A node also says this of a character that it has never been given.
pub(crate) fn leave(desk: &mut Desk, character: u64) -> Decided<()> {
    let berth = desk.get::<Berth>(character)?.filter(|it| it.node == Some(desk.node));
    berth.map_or(Ok(()), |berth| vacate(desk, berth))
}

/// Its body has gone. A traveller stays online meanwhile.
pub(super) fn vacate(desk: &mut Desk, berth: Berth) -> Decided<()> {
    let character = berth.character;
    if berth.itinerary.is_some() {
        desk.put(Berth { node: None, due_at: Some(desk.now_s + TRANSIT_S), ..berth });
        return Ok(());
    }
    desk.remove(berth);
    stays::leave(desk, character)
}

/// For a traveller that has not left or arrived in time.
pub(super) fn give_up(desk: &mut Desk, Berth { character, .. }: Berth) -> Decided<()> {
    let (row, berth) = (desk.get::<Character>(character), find(desk, character)?);
    if let Some((node, row)) = berth.node.zip(row?) {
        hurry(desk, character, row.lease, node);
        return Ok(());
    }
    save_arrival(desk, &berth)?;
    vacate(desk, Berth { itinerary: None, ..berth })
}

fn hurry(desk: &mut Desk, character: u64, lease: u64, node: u64) {
    let kind = OrderKind::Dismiss { lease, cause: Dismissal::Transferred };
    desk.orders.push(Order { character, kind, node });
}

/// One who was bound for a shared instance starts there from now on, whatever becomes of its node.
fn save_arrival(desk: &mut Desk, berth: &Berth) -> Decided<()> {
    if let Some(to) = berth.itinerary().filter(|it| it.copy == 0)
        && let Some(save) = desk.get::<Save>(berth.character)?
    {
        let [x, y] = [0, 1].map(|axis| to.position.map(|it| it[axis].into()));
        let z = Some(to.height.unwrap_or(i32::MIN).into());
        desk.put(Save { map: to.map.into(), x, y, z, ..save });
    }
    Ok(())
}
