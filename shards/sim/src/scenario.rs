//! What a seed stands for: the world, the load and the faults.

use fastrand::Rng;
use throng_content::{Content, Map};
use throng_core::Tuning;
use throng_shards::Settings;

use crate::{Activity, Fault, atlas, content};

/// The shortest time under faults. A clock that is meant to wrap does so within it.
const MIN_PLAY_US: u64 = 6_000_000;

/// The setting of one run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenario {
    /// Decides all that is left to chance during the run.
    pub seed: u64,
    /// The maps.
    pub maps: Vec<Map>,
    /// The content on those maps, or none for a bare world. The server starts with the first and
    /// reloads any but the last, which ends all fights so that the world can come to rest.
    pub editions: Vec<Content>,
    /// The game's numbers.
    pub tuning: Tuning,
    /// The server's settings. Clients have the same timeout.
    pub settings: Settings,
    /// The players. Not all of them are in the world at all times.
    pub players: usize,
    /// How many of them, from the first on, play characters. The others are visitors.
    pub characters: usize,
    /// All are characters, start in the middle and deal in every way, under few faults but crashes.
    pub is_bazaar: bool,
    /// Whether the mercenaries and the population are on when a server starts.
    pub modules: [bool; 2],
    /// The kinds of fault that strike.
    pub faults: Vec<Fault>,
    /// The mean time between two strikes.
    pub fault_gap_us: u64,
    /// The share of players whom no fault is aimed at.
    pub sheltered_share: f32,
    /// What the players and the game do.
    pub activities: Vec<Activity>,
    /// The time under faults.
    pub play_us: u64,
    /// The server's clock when the run begins.
    pub start_us: u64,
    /// Multiplies the time that a shard's work takes.
    pub cost_factor: f64,
    /// Multiplies the cost that a shard is told of, so that a few players make the borders move.
    pub charge_factor: f64,
    /// Where all players are sent, in units, if anywhere.
    pub gathering: Option<[i32; 2]>,
    /// The datagrams that a shard's socket holds.
    pub socket_datagrams: usize,
    /// The datagrams that a shard sends before it receives again.
    pub slice_datagrams: usize,
}

impl Scenario {
    /// The scenario that `seed` stands for.
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(!seed);
        let (mut maps, players) = (atlas::maps(random), mostly(random, 2..=24, 25..=48));
        let shards = mostly(random, 1..=8, 9..=72).min(64);
        let tuning = tuning(random, &maps[0], shards);
        let mut settings = settings(random, &tuning, shards, players);

        // A subset reaches states that all kinds together would keep each other from.
        let fault_share = pick(random, &[0.0, 0.2, 0.2, 0.4, 0.4, 0.6, 0.6, 1.0]);
        let mut faults = Fault::ALL.to_vec();
        faults.retain(|_| random.f32() < fault_share);
        let activity_share = pick(random, &[0.4, 0.7, 1.0]);
        let (mut fights, mut activities): (Vec<_>, Vec<_>) =
            Activity::ALL.iter().partition(|it| it.needs_content());
        activities.retain(|&it| it == Activity::Walk || random.f32() < activity_share);

        // Content has randomness of its own, so that a change to it leaves bare worlds as they are.
        let (other, mut editions) = (&mut Rng::with_seed(seed.rotate_left(32)), Vec::new());
        if maps[0].width() < 2000 && other.u8(..5) > 0 {
            editions = content::editions(&mut maps, other);
            fights.retain(|&it| {
                matches!(it, Activity::Cast | Activity::Reply) || other.f32() < activity_share
            });
            activities.append(&mut fights);
        }
        let is_bazaar = !editions.is_empty() && other.u8(..3) == 0;
        if is_bazaar {
            let needed = [Activity::AutoAttack, Activity::UseObject, Activity::Respawn];
            activities.retain(|it| !it.is_dealing() && !needed.contains(it) && other.bool());
            activities.extend(Activity::ALL.iter().filter(|it| it.is_dealing()).chain(&needed));
            (settings.view_m, settings.view_entities) = (settings.view_m.max(40.0), 400);
            faults.retain(|&it| it != Fault::ServerCrash);
            faults.push(Fault::ServerCrash);
        }

        let modules = [other.u8(..4) > 0, other.bool()];

        if faults.contains(&Fault::SmallRings) {
            settings.ring_batches = random.usize(2..=4);
        }
        if faults.contains(&Fault::SequenceWrap) {
            settings.first_sequence = (1 << pick(random, &[32, 63])) - random.u64(1..100);
        }

        Self {
            seed,
            start_us: start_us(random, &faults, tuning.tick_hz),
            maps,
            editions,
            tuning,
            settings,
            players,
            characters: pick(random, &[0, players / 2, players, players])
                .max(players * usize::from(is_bazaar)),
            is_bazaar,
            modules,
            faults,
            fault_gap_us: pick(random, &[150_000, 400_000, 1_000_000])
                .max(1_000_000 * u64::from(is_bazaar)),
            sheltered_share: pick(random, &[0.0, 0.25, 0.5]),
            activities,
            play_us: random.u64(MIN_PLAY_US..=20_000_000),
            cost_factor: pick(random, &[0.5, 1.0, 1.0, 2.0, 8.0]),
            charge_factor: pick(random, &[1.0, 30.0, 300.0]),
            gathering: None,
            socket_datagrams: pick(random, &[256, 1024, 8192]),
            slice_datagrams: pick(random, &[1, 3, 64, 64]),
        }
    }
}

/// One of `choices`, which is not empty.
pub(crate) fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

type Span = std::ops::RangeInclusive<usize>;

fn mostly(random: &mut Rng, usual: Span, rare: Span) -> usize {
    let span = if random.u8(..8) == 0 { rare } else { usual };
    random.usize(span)
}

fn tuning(random: &mut Rng, map: &Map, shards: usize) -> Tuning {
    let mut tuning = Tuning::default();
    // A tick polls the rings of every pair of shards, so many shards get a low rate.
    let rates: &[u16] = if shards > 24 { &[20] } else { &[20, 30, 30, 60, 60, 60, 120] };
    tuning.tick_hz = pick(random, rates);
    tuning.speed_m_per_s = pick(random, &[5.0, 5.0, 9.0]);
    let creatures = mostly(random, 1..=60, 61..=400).min(map.walkable()) as u32;
    tuning.creatures = Some(if map.width() > 2000 { 8000 } else { creatures });
    tuning.seed = random.u64(..);
    tuning
}

fn settings(random: &mut Rng, tuning: &Tuning, shards: usize, players: usize) -> Settings {
    let mut settings = Settings::default();
    settings.shards = shards;
    if random.bool() {
        // With no more room than the players need, connection ids are soon reused.
        settings.max_players = pick(random, &[players, players, players.div_ceil(2)]) as u32;
        settings.max_queued = players as u32 - settings.max_players;
    }
    settings.max_instances = pick(random, &[2, 1000, 1000]);
    settings.instance_idle_s = pick(random, &[0, 1, 5]);
    settings.resume_s = pick(random, &[0, 1, 4, 4]);
    let rates = [5, 10, 15, 20, 30, 60].into_iter();
    let rates: Vec<_> = rates.filter(|&hz| tuning.tick_hz.is_multiple_of(hz)).collect();
    settings.snapshot_hz = pick(random, &rates);
    settings.view_m = pick(random, &[8.0, 20.0, 40.0, 100.0]);
    settings.view_entities = pick(random, &[6, 40, 400, 400]);
    settings.connections.key_lifetime_us = pick(random, &[50_000, 700_000, 4_000_000]);
    settings.connections.timeout_us = pick(random, &[5_000_000, 5_000_000, 10_000_000]);
    settings
}

fn start_us(random: &mut Rng, faults: &[Fault], tick_hz: u16) -> u64 {
    let wraps: Vec<_> = faults.iter().filter_map(|fault| fault.wrap_us(tick_hz)).collect();
    match random.choice(wraps) {
        Some(wrap_us) => wrap_us - random.u64(1_000_000..MIN_PLAY_US),
        None => pick(random, &[0, 86_400_000_000]),
    }
}
