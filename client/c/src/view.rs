//! What a client knows in this frame.

use std::mem::MaybeUninit;

use throng_client::game::{Shelf, Status};
use throng_client::{Client, Entity, EntityId, Key, Pose, Transport};
use throng_codec::{List, Wire, messages, play, quantise};

use crate::boundary::{ThrongBytes, ThrongText, give, given};
use crate::client::{ThrongClient, ThrongPoint};
use crate::failure::{Failure, ThrongResult};

/// A player, a creature or an object, where it is to be drawn.
#[repr(C)]
pub struct ThrongEntity {
    /// It stays the same wherever it goes.
    id: u64,
    /// The entity that it attacks or casts at, or zero.
    target: u64,
    /// That of its feet.
    position: ThrongPoint,
    /// In metres a second.
    velocity: ThrongPoint,
    /// In radians from east towards south.
    yaw: f32,
    /// In radians above the horizon.
    pitch: f32,
    /// The key of its creature or object, or zero for a player.
    kind: u32,
    /// The key of what it casts or uses, or zero.
    casting: u32,
    /// The key of its faction.
    faction: u32,
    /// 0 on the ground, 1 in the air, 2 swimming, 3 flying.
    mode: u8,
    /// From 0 to 255.
    health: u8,
    /// Its level.
    level: u8,
    /// `THRONG_STATUS_DEAD` and the like.
    flags: u8,
    /// Zeros.
    reserved: [u32; 4],
}

impl ThrongEntity {
    fn new(
        id: EntityId,
        pose: Pose,
        (kind, status, target, casting): (Key, Status, Option<EntityId>, Option<Key>),
    ) -> Self {
        let ([position, velocity], Status { faction, health, level, flags, .. }) =
            ([pose.position, pose.velocity].map(|[x, y, z]| ThrongPoint { x, y, z }), status);
        let (target, casting) = (target.map_or(0, |it| it.0), casting.map_or(0, |it| it.0));
        let Pose { yaw, pitch, mode, .. } = pose;
        Self {
            id: id.0,
            target,
            position,
            velocity,
            yaw,
            pitch,
            kind: kind.0,
            casting,
            faction: faction.0,
            mode: mode.0,
            health,
            level,
            flags,
            reserved: [0; 4],
        }
    }

    fn of(it: Entity) -> Self {
        Self::new(it.id(), it.pose(), (it.kind(), it.status(), it.target(), it.casting()))
    }
}

/// What a client has counted and measured.
#[repr(C)]
pub struct ThrongStats {
    /// The server's tick, with its fraction.
    server_tick: f64,
    /// The bytes of all datagrams received.
    bytes_in: u64,
    /// Snapshots applied.
    snapshots: u64,
    /// Those that moved the player from where it was predicted to be.
    corrections: u64,
    /// The smoothed round trip.
    rtt_us: u32,
    /// The entities in view.
    in_view: u32,
    /// The requests without an outcome.
    open_requests: u32,
    /// The shard that has the player.
    shard: u32,
    /// 1 for UDP, 2 for the gateway.
    transport: u32,
    /// Zeros.
    reserved: [u32; 11],
}

/// The map that the player is on.
#[repr(C)]
pub struct ThrongMap {
    /// Its id, as an answer.
    name: ThrongBytes,
    /// Which instance of it. Zero is the one that everybody shares.
    copy: u64,
    /// Its columns and rows.
    cells: [u32; 2],
    /// The side of a cell.
    cell_m: f32,
    /// Zeros.
    reserved: [u32; 5],
}

/// The floors of a cell, from the lowest.
#[repr(C)]
#[derive(Default)]
pub struct ThrongFloors {
    /// It is zero for a cell that is blocked, or not fetched yet.
    count: u32,
    /// Their heights.
    floors_m: [f32; 4],
    /// The heights of what is above each. The sky is at 1,023 m or more.
    ceilings_m: [f32; 4],
}

/// Gives what `look` finds, or `THRONG_NONE`.
fn show<T>(
    client: Option<&ThrongClient>,
    out: Option<&mut MaybeUninit<T>>,
    look: impl FnOnce(&Client) -> Option<T>,
) -> ThrongResult {
    give(out, || look(&given(client, "client")?.client).ok_or_else(Failure::none))
}

/// The player as predicted, or `THRONG_NONE` until it has joined.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_me(
    client: Option<&ThrongClient>,
    out: Option<&mut MaybeUninit<ThrongEntity>>,
) -> ThrongResult {
    show(client, out, |client| {
        let it = client.my_fields();
        Some(ThrongEntity::new(
            client.my_body()?.0,
            client.me()?,
            (it.kind(), it.status(), it.target(), it.casting()),
        ))
    })
}

/// Another entity, or `THRONG_NONE` if it is not in view.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_entity(
    client: Option<&ThrongClient>,
    id: u64,
    out: Option<&mut MaybeUninit<ThrongEntity>>,
) -> ThrongResult {
    show(client, out, |client| client.entity(EntityId(id)).map(ThrongEntity::of))
}

/// Fills an array with the other entities in view, and gives how many there are, which may be more than fit.
///
/// # Safety
/// `entities` has room for `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_client_entities(
    client: Option<&ThrongClient>,
    entities: *mut ThrongEntity,
    capacity: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> ThrongResult {
    show(client, out, |client| {
        for (place, entity) in
            client.entities().take(if entities.is_null() { 0 } else { capacity }).enumerate()
        {
            // SAFETY: the place is below the capacity that the caller has promised.
            unsafe { entities.add(place).write(ThrongEntity::of(entity)) };
        }
        Some(client.entities().count())
    })
}

/// A replicated field such as `look`, `vitals` or a game's own, as an answer, or `THRONG_NONE` while it is all zero.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_field(
    client: Option<&ThrongClient>,
    entity: u64,
    name: ThrongText,
    out: Option<&mut MaybeUninit<ThrongBytes>>,
) -> ThrongResult {
    give(out, || {
        let client = &given(client, "client")?.client;
        let field =
            client.field_number(name.get("name")?).and_then(|number| match client.my_body() {
                Some((me, _)) if me.0 == entity => client.my_field(number),
                _ => client.entity(EntityId(entity))?.field(number),
            });
        let field = field.filter(|it| it.iter().any(|&byte| byte != 0));
        field.map(ThrongBytes::answer).ok_or_else(Failure::none)
    })
}

/// All that the character or its account holds, as an answer with the fields of a `Holdings` message.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_holdings(
    client: Option<&ThrongClient>,
    of_account: bool,
    out: Option<&mut MaybeUninit<ThrongBytes>>,
) -> ThrongResult {
    show(client, out, |client| {
        let held =
            client.character().map(|it| if of_account { &it.account } else { &it.holdings })?;
        let balances = Vec::from_iter(
            held.balances
                .iter()
                .map(|(currency, &amount)| messages::Balance::new(currency, amount)),
        );
        let items = held.items.iter().map(|(&id, it)| {
            messages::Item::new(
                id,
                &it.template,
                it.version,
                &it.data,
                it.count,
                it.place,
                it.quality,
            )
        });
        let items = Vec::from_iter(items);
        let all = messages::Holdings::new(
            of_account,
            0,
            "",
            "",
            List::from(&balances[..]),
            List::from(&items[..]),
            List::default(),
        );
        Some(ThrongBytes::answer(all.to_bytes()))
    })
}

/// How to show a thing, as an answer with the fields of a `Template` message. The first call for it
/// asks the server, and gives `THRONG_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_template(
    client: Option<&ThrongClient>,
    shelf: u8,
    key: u32,
    out: Option<&mut MaybeUninit<ThrongBytes>>,
) -> ThrongResult {
    show(client, out, |client| {
        let (it, version) =
            (client.template(Shelf(shelf), Key(key))?, client.content_version().unwrap_or(0));
        let template = play::Template::new(
            version,
            Shelf(shelf),
            Key(key),
            &it.id,
            &it.name,
            &it.description,
            &it.icon,
            &it.model,
            &it.animation,
            &it.details,
        );
        Some(ThrongBytes::answer(template.to_bytes()))
    })
}

/// The seconds until a spell is ready. Zero stands for the global cooldown.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_cooldown(
    client: Option<&ThrongClient>,
    spell: u32,
    out: Option<&mut MaybeUninit<f32>>,
) -> ThrongResult {
    show(client, out, |client| {
        Some(
            if spell == 0 {
                client.hero().global_cooldown()
            } else {
                client.hero().cooldown(Key(spell))
            }
            .as_secs_f32(),
        )
    })
}

/// The map, or `THRONG_NONE` until the player has joined.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_map(
    client: Option<&ThrongClient>,
    out: Option<&mut MaybeUninit<ThrongMap>>,
) -> ThrongResult {
    show(client, out, |client| {
        let (map, terrain) = client.map().map(|it| (it, &it.terrain))?;
        let cell_m = quantise::metres(1 << terrain.cell_shift());
        Some(ThrongMap {
            name: ThrongBytes::answer(&map.name),
            copy: map.copy,
            cells: terrain.cells(),
            cell_m,
            reserved: [0; 5],
        })
    })
}

/// One cell of it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_floors(
    client: Option<&ThrongClient>,
    column: i32,
    row: i32,
    out: Option<&mut MaybeUninit<ThrongFloors>>,
) -> ThrongResult {
    show(client, out, |client| {
        let mut all = ThrongFloors::default();
        for (place, gap) in client.map()?.terrain.floors([column, row]).take(4).enumerate() {
            [all.floors_m[place], all.ceilings_m[place]] = gap.map(|it| f32::from(it) / 32.0);
            all.count += 1;
        }
        Some(all)
    })
}

/// The counts so far.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_stats(
    client: Option<&ThrongClient>,
    out: Option<&mut MaybeUninit<ThrongStats>>,
) -> ThrongResult {
    show(client, out, |client| {
        let &throng_client::Stats {
            bytes_in, snapshots, corrections, rtt_us, in_view, shard, ..
        } = client.stats();
        Some(ThrongStats {
            server_tick: client.server_tick().unwrap_or(0.0),
            bytes_in,
            snapshots,
            corrections,
            rtt_us,
            in_view: in_view as u32,
            open_requests: client.open_requests().len() as u32,
            shard: shard.into(),
            transport: if client.transport() == Transport::Gateway { 2 } else { 1 },
            reserved: [0; 11],
        })
    })
}
