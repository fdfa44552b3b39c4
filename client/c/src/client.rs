//! A connection, and what a player asks of it. Only `throng_client_play` and `throng_client_connect` block.

use std::collections::BTreeMap;
use std::mem::MaybeUninit;

use throng_client::game::{Aim, RestoreError};
use throng_client::{Channel, Client, ConnectToken, EntityId, Input, Key, Options, Transport};
use throng_codec::Envelope;

use crate::account::{ThrongAccount, ThrongPortal};
use crate::boundary::{ThrongBytes, ThrongText, free, give, given};
use crate::failure::{Failure, ThrongResult, guard};

/// One player's stay on a server. One thread at a time may use it.
pub struct ThrongClient {
    pub(crate) client: Client,
    /// The newest message of each tag.
    pub(crate) latest: BTreeMap<u32, Vec<u8>>,
    /// What the last event's bytes lie in.
    pub(crate) lent: Vec<u8>,
}

/// How a client behaves. Zero stands for each default.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ThrongOptions {
    /// The game's build. A server can refuse older ones.
    build: u32,
    /// Terrain is fetched this far around the player.
    terrain_reach_m: f32,
    /// The connection has dropped after this long a silence.
    timeout_ms: u32,
    /// It is then resumed for up to this long.
    resume_s: u32,
    /// 0 for UDP and then the gateway, 1 for only UDP, 2 for only the gateway.
    transport: u32,
    /// Zeros.
    reserved: [u32; 11],
}

/// What the player wants in this frame.
#[repr(C)]
pub struct ThrongInput {
    /// East and south. A length of one or more is full speed.
    direction: [f32; 2],
    /// In radians from east towards south.
    yaw: f32,
    /// In radians above the horizon.
    pitch: f32,
    /// 1 jumps, 2 dives, and the other bits are the game's.
    buttons: u16,
    /// The game's.
    game: [u8; 4],
}

fn options_from(given: Option<&ThrongOptions>) -> Result<Options, Failure> {
    let (given, mut options) = (given.copied().unwrap_or_default(), Options::default());
    (options.build, options.resume_s, options.raw_messages) = (given.build, given.resume_s, true);
    if given.terrain_reach_m > 0.0 {
        options.terrain_reach_m = given.terrain_reach_m;
    }
    if given.timeout_ms > 0 {
        options.timeout_ms = given.timeout_ms;
    }
    let transport = [Transport::Auto, Transport::Udp, Transport::Gateway]
        .into_iter()
        .nth(given.transport as usize);
    options.transport = transport.ok_or_else(|| Failure::argument("transport is not 0, 1 or 2"))?;
    Ok(options)
}

/// To try later is of no use once it has closed.
fn open(client: Option<&mut ThrongClient>) -> Result<&mut Client, Failure> {
    let client = of(client)?;
    if client.is_closed() {
        Err(Failure::of(false, "the client has closed; free it"))
    } else {
        Ok(client)
    }
}

fn wrap(client: Client) -> Box<ThrongClient> {
    ThrongClient { client, latest: BTreeMap::new(), lent: Vec::new() }.into()
}

fn of(client: Option<&mut ThrongClient>) -> Result<&mut Client, Failure> {
    Ok(&mut given(client, "client")?.client)
}

/// Selects a character and starts connecting. It resumes by itself. `options` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_play(
    account: Option<&ThrongAccount>,
    character: u64,
    options: Option<&ThrongOptions>,
    out: Option<&mut MaybeUninit<Box<ThrongClient>>>,
) -> ThrongResult {
    give(out, || {
        Ok(wrap(Client::play(&given(account, "account")?.0, character, options_from(options)?)?))
    })
}

/// Starts connecting with a token. With a portal it can fall back to that one's gateway.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_connect(
    token: ThrongBytes,
    portal: Option<&ThrongPortal>,
    options: Option<&ThrongOptions>,
    out: Option<&mut MaybeUninit<Box<ThrongClient>>>,
) -> ThrongResult {
    give(out, || {
        let token = ConnectToken::from_bytes(token.get("token")?).map_err(Failure::argument)?;
        Ok(wrap(match (portal, options_from(options)?) {
            (Some(portal), options) => Client::connect_with(token, portal.0.gateway(), options)?,
            (None, options) => Client::connect(token, options)?,
        }))
    })
}

/// Tells the server that the player has left.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_free(client: Option<Box<ThrongClient>>) {
    free(client);
}

/// Runs one frame, at any frame rate. A null input stands still.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_update(
    client: Option<&mut ThrongClient>,
    input: Option<&ThrongInput>,
) -> ThrongResult {
    guard(|| {
        let mut tick = Input::default();
        if let Some(&ThrongInput { direction: [east, south], yaw, pitch, buttons, game }) = input {
            tick.direction =
                [east, south].map(|it| (128.0 * it / east.hypot(south).max(1.0)).round() as i8);
            [tick.yaw, tick.pitch] = [yaw, pitch].map(throng_codec::quantise::angle);
            (tick.buttons, tick.game) = (buttons, game);
        }
        of(client).map(|client| client.update(tick))
    })
}

/// Casts at an entity unless that is zero, or else at a point of three coordinates unless that is null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_cast(
    client: Option<&mut ThrongClient>,
    spell: u32,
    target: u64,
    point: Option<&ThrongPoint>,
) -> ThrongResult {
    let aim = if target == 0 {
        point.map_or(Aim::None, |it| Aim::Point([it.x, it.y, it.z]))
    } else {
        Aim::Target(EntityId(target))
    };
    guard(|| Ok(open(client)?.cast(Key(spell), aim)?))
}

/// In metres, or metres a second.
#[repr(C)]
pub struct ThrongPoint {
    /// East.
    pub x: f32,
    /// South.
    pub y: f32,
    /// Up.
    pub z: f32,
}

/// Queues a message on channel 0 (unreliable), 1 (ordered) or 2 (unordered). `throng_messages.h` writes them.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_send(
    client: Option<&mut ThrongClient>,
    channel: u32,
    tag: u32,
    fields: ThrongBytes,
) -> ThrongResult {
    guard(|| {
        let channel = [Channel::Unreliable, Channel::Ordered, Channel::Unordered]
            .into_iter()
            .nth(channel as usize);
        let channel = channel.ok_or_else(|| Failure::argument("channel is not 0, 1 or 2"))?;
        Ok(open(client)?.send_raw(channel, Envelope { tag, body: fields.get("fields")? })?)
    })
}

/// Asks the realm for something, at most once also across a resume, and gives the number that its
/// outcome will have. `entity` is the vendor, corpse or player that it needs, or zero.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_request(
    client: Option<&mut ThrongClient>,
    entity: u64,
    tag: u32,
    fields: ThrongBytes,
    out: Option<&mut MaybeUninit<u64>>,
) -> ThrongResult {
    let with = (entity != 0).then_some(EntityId(entity));
    give(out, || {
        Ok(open(client)?.request_raw(with, Envelope { tag, body: fields.get("fields")? })?.0)
    })
}

/// Has templates come in a language such as `de`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_set_language(
    client: Option<&mut ThrongClient>,
    language: ThrongText,
) -> ThrongResult {
    guard(|| {
        language.get("language").and_then(|language| of(client).map(|it| it.set_language(language)))
    })
}

/// Takes all templates from an installed pack's folder, in place of asking the server for each.
/// It is `THRONG_NONE` if the server has other content.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_load_templates(
    client: Option<&mut ThrongClient>,
    folder: ThrongText,
) -> ThrongResult {
    guard(|| {
        let client = of(client)?;
        let saved = throng_client::updates::Installation::templates(
            folder.get("folder")?.as_ref(),
            client.language(),
        )?;
        client.restore_templates(&saved).map_err(|error| match error {
            RestoreError::Outdated => Failure::none(),
            error => Failure::argument(error),
        })
    })
}

/// Goes on from a new socket, as a phone must after it changes networks.
#[unsafe(no_mangle)]
pub extern "C" fn throng_client_rebind(client: Option<&mut ThrongClient>) -> ThrongResult {
    guard(|| Ok(of(client)?.rebind()?))
}

/// The key that stands for an id such as `fireball`. It is zero for null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_key(id: ThrongText) -> u32 {
    id.get("id").map_or(0, |id| Key::from(id).0)
}
