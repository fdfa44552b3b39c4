//! Each kind of node, NATS and PostgreSQL are killed, paused and partitioned in turn, while 300 bots
//! play in two realms. Every process has a network namespace of its own, behind one router.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::process::Stdio;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;
use rustix::process::Signal;

use super::*;
use crate::network::{self, Namespace};
use crate::operations::Helper;
use crate::rig;

const BOTS_PER_REALM: u64 = 150;
const LEASE_S: u64 = 5;
const NODES: [(&str, &str); 8] = [
    ("realm-0-a", ""),
    ("realm-0-b", ""),
    ("realm-1-a", ""),
    ("realm-1-b", ""),
    ("world-1", "realms = [0, 1]"),
    ("world-2", "realms = [1, 0]"),
    ("world-3", "realms = [0, 1]"),
    ("login", "http_connections_per_source = 4096"),
];
const WORLDS: std::ops::Range<usize> = 4..7;
const LOGIN: usize = 7;
const NATS: usize = 8;
const POSTGRES: usize = 9;

#[derive(Clone, Copy, Debug)]
enum Victim {
    World,
    Realm,
    Login,
    Nats,
    Postgres,
}

#[derive(Clone, Copy, Debug)]
enum Harm {
    Kill,
    Pause,
    Partition,
}

fn address(machine: usize) -> String {
    format!("10.0.{machine}.2")
}

fn network() -> Result<(Namespace, Vec<Namespace>), String> {
    let (router, machines) = (Namespace::new()?, (0..=POSTGRES).map(|_| Namespace::new()));
    let machines = machines.collect::<Result<Vec<_>, _>>()?;
    router.run("echo 1 > /proc/sys/net/ipv4/ip_forward")?;
    for (number, machine) in machines.iter().enumerate() {
        router.wire(
            (&format!("port{number}"), &format!("10.0.{number}.1")),
            machine,
            &address(number),
        )?;
        machine.run(&format!("ip route add default via 10.0.{number}.1"))?;
    }
    Ok((router, machines))
}

struct Site {
    nodes: Vec<Option<Node>>,
    ground: Ground,
    machines: Vec<Namespace>,
}

impl Site {
    fn start(&mut self, machine: usize) {
        let ((name, config), [udp, http, admin]) =
            (NODES[machine], [3565, 8080, 8081].map(|port| format!("{}:{port}", address(machine))));
        let config = format!("{config}\nlease_s = {LEASE_S}\nhandshakes_per_source_per_s = 10000");
        let flags = ["--listen", &udp, "--http", &http, "--admin", &admin];
        self.nodes[machine] =
            Some(self.machines[machine].inside(|| self.ground.start_with(name, &config, &flags)));
    }

    fn node(&self, machine: usize) -> &Node {
        self.nodes[machine].as_ref().unwrap()
    }

    /// The world node with the most players, or the active node of a realm.
    fn choose(&self, victim: Victim, realm: u8) -> usize {
        let heard = nodes(self.node(LOGIN)).into_iter();
        let node = match victim {
            Victim::World => heard
                .filter(|it| it["role"] == "world" && it["silent_s"].is_null())
                .max_by_key(|it| it["players"].as_u64()),
            Victim::Realm => heard
                .filter(|it| it["role"] == "realm" && it["realms"][0] == realm)
                .max_by_key(|it| it["realm"]["term"].as_u64()),
            Victim::Login => return LOGIN,
            Victim::Nats => return NATS,
            Victim::Postgres => return POSTGRES,
        };
        NODES.iter().position(|it| node.as_ref().unwrap()["name"] == it.0).unwrap()
    }

    fn harm(&mut self, machine: usize, harm: Harm, time: Duration) {
        let Self { nodes, ground: Ground { nats, postgres, .. }, machines } = self;
        let place = &machines[machine];
        match (harm, machine) {
            (Harm::Kill, NATS) => nats.kill(),
            (Harm::Kill, POSTGRES) => postgres.kill(),
            (Harm::Kill, _) => nodes[machine] = None,
            (Harm::Pause, NATS) => nats.nudge(Signal::STOP),
            (Harm::Pause, POSTGRES) => postgres.freeze(),
            (Harm::Pause, _) => nodes[machine].as_ref().unwrap().nudge(Signal::STOP),
            // Players and the test still reach it, so that a world node could go on if it did not stop.
            (Harm::Partition, _) => {
                let others =
                    Vec::from_iter((0..=POSTGRES).filter(|&it| it != machine).map(address))
                        .join(", ");
                let chain = |hook, end| {
                    format!(
                        "chain {hook} {{ type filter hook {hook} priority 0; ip {end} {{ {others} }} drop; }};"
                    )
                };
                place
                    .run(&format!(
                        "nft 'table ip cut {{ {} {} }}'",
                        chain("input", "saddr"),
                        chain("output", "daddr")
                    ))
                    .unwrap();
            }
        }
        sleep(time);
        match (harm, machine) {
            (Harm::Kill, NATS) => place.inside(|| nats.start()),
            (Harm::Kill, POSTGRES) => place.inside(|| postgres.start()),
            (Harm::Kill, _) => self.start(machine),
            (Harm::Pause, NATS) => nats.nudge(Signal::CONT),
            (Harm::Pause, POSTGRES) => postgres.thaw(),
            (Harm::Pause, _) => nodes[machine].as_ref().unwrap().nudge(Signal::CONT),
            (Harm::Partition, _) => place.run("nft delete table ip cut").unwrap(),
        }
    }
}

/// Asks a node that may be dead or paused.
struct Probe {
    url: String,
    token: String,
}

impl Probe {
    fn new(site: &Site, machine: usize) -> Self {
        Self { url: site.node(machine).url("/api/v1/"), token: site.node(machine).admin_token() }
    }

    fn ask(&self, method: &str, route: &str, body: &Value) -> Option<Value> {
        let request =
            ureq::http::Request::builder().method(method).uri(format!("{}{route}", self.url));
        let request = request
            .header("authorization", format!("Bearer {}", self.token))
            .header("content-type", "application/json");
        let agent: ureq::Agent = ureq::Agent::config_builder()
            .proxy(None)
            .timeout_global(Some(Duration::from_millis(700)))
            .build()
            .into();
        agent.run(request.body(body.to_string()).unwrap()).ok()?.into_body().read_json().ok()
    }

    /// Its characters, each with its entity and map.
    fn bodies(&self) -> BTreeMap<u64, (u64, String)> {
        let bodies =
            self.ask("GET", "bodies", &Value::Null).and_then(|it| it["bodies"].as_array().cloned());
        let body = |it: Value| {
            (
                it["character"].as_u64().unwrap(),
                (it["entity"].as_u64().unwrap(), it["map"].as_str().unwrap().into()),
            )
        };
        bodies.into_iter().flatten().map(body).collect()
    }
}

/// Looks at the world nodes in turn. A body that one has before and after another has had the same
/// character has been there all the while. It also sends players between maps, and so between nodes.
/// Returns how many bodies it has seen.
fn watch(worlds: &[Probe], is_over: &AtomicBool) -> usize {
    let (mut last, mut sightings, mut random) =
        (vec![BTreeMap::new(); worlds.len()], 0, Rng::with_seed(1));
    for (index, world) in worlds.iter().enumerate().cycle().take_while(|_| !is_over.load(Relaxed)) {
        let bodies = world.bodies();
        for (character, (entity, _)) in &bodies {
            let has_stayed =
                last[index].get(character).is_some_and(|it: &(u64, String)| it.0 == *entity);
            let elsewhere = last
                .iter()
                .enumerate()
                .find(|(other, it)| *other != index && it.contains_key(character));
            assert!(!has_stayed || elsewhere.is_none(), "{character} is active on two nodes");
        }
        if let Some((entity, map)) = random.choice(bodies.values()) {
            let (map, copy) =
                if map == "vale" { ("crypt", random.u64(1..20)) } else { ("vale", 0) };
            let position_m = (map == "vale").then_some([128, 128]);
            world.ask(
                "POST",
                "teleport",
                &json!({ "entity": entity, "map": map, "copy": copy, "position_m": position_m }),
            );
        }
        sightings += bodies.len();
        last[index] = bodies;
        sleep(Duration::from_millis(50));
    }
    sightings
}

/// `seconds` gives how long each fault lasts, and the calm after it.
fn run(rounds: u8, seconds: impl Fn(Victim, u8) -> [u64; 2] + Send) {
    let Some((router, machines)) = network::or_skip(network()) else { return };
    let access = [("pg_hba.conf", "host all all 10.0.0.0/16 password\n")];
    let nats = machines[NATS].inside(|| Nats::new(&address(NATS), ""));
    let postgres = machines[POSTGRES].inside(|| Postgres::with(&address(POSTGRES), &access));
    let Some((nats, postgres)) = nats.zip(postgres) else { return };
    let victims = [Victim::World, Victim::Realm, Victim::Login, Victim::Nats, Victim::Postgres];
    let harms = (0..rounds)
        .flat_map(|round| [Harm::Kill, Harm::Pause, Harm::Partition].map(|it| (it, round)));
    let faults = Vec::from_iter(
        harms.flat_map(|(harm, round)| victims.map(|it| (it, harm, seconds(it, round)))),
    );
    router.inside(|| {
        let mut site = Site { nodes: NODES.map(|_| None).into(), ground: Ground::on(nats, postgres), machines };
        (0..NODES.len()).for_each(|machine| site.start(machine));
        assemble(site.node(LOGIN), NODES.len());
        let seconds = faults.iter().flat_map(|it| it.2).sum::<u64>() + 2 * u64::from(rounds) + 5;
        let words = format!("bots --play --json --players {BOTS_PER_REALM} --seconds {seconds}");
        let start_bots = |machine| Helper::start(rig::command(site.node(machine).folder, &Vec::from_iter(words.split(' '))).stderr(Stdio::inherit()));
        let bots = [0, 2].map(start_bots);
        let players = |site: &Site| site.node(LOGIN).portal().realms().unwrap().iter().map(|it| it.players).sum::<u64>();
        eventually(|| players(&site) == 2 * BOTS_PER_REALM);

        let (worlds, is_over) = (Vec::from_iter(WORLDS.map(|it| Probe::new(&site, it))), AtomicBool::new(false));
        let sightings = std::thread::scope(|scope| {
            let watcher = scope.spawn(|| watch(&worlds, &is_over));
            let harmed = scope.spawn(|| {
                for (number, &(victim, harm, [lasting_s, calm_s])) in faults.iter().enumerate() {
                    let machine = site.choose(victim, (number / victims.len() % 2) as u8);
                    eprintln!("{harm:?} of {victim:?} on machine {machine} for {lasting_s} s, with {} players", players(&site));
                    site.harm(machine, harm, Duration::from_secs(lasting_s));
                    sleep(Duration::from_secs(calm_s));
                }
            });
            let harmed = harmed.join();
            is_over.store(true, Relaxed);
            harmed.and(watcher.join()).unwrap()
        });
        let summaries = (0..).zip(bots).map(|(realm, bots)| settle(&site, realm, bots));
        let summary = format!("{} faults, {sightings} bodies seen, none twice; {}\n", faults.len(), Vec::from_iter(summaries).join("; "));
        // The test harness would swallow `eprintln!`.
        std::io::stderr().write_all(summary.as_bytes()).unwrap();
        assert!(sightings > 10_000);
    });
}

/// All bots have come back from every interruption, and the books have exactly their confirmed gifts.
fn settle(site: &Site, realm: u8, mut bots: Helper) -> String {
    let mut report = String::new();
    bots.0.stdout.take().unwrap().read_to_string(&mut report).unwrap();
    let logs = || {
        Vec::from_iter(
            site.nodes.iter().flatten().map(|it| format!("{}\n{}", it.folder.display(), it.log())),
        )
        .join("\n")
    };
    assert!(bots.0.wait().unwrap().success(), "{report}\n{}", logs());
    let report: Value = serde_json::from_str(&report).unwrap();
    let [gifts, transfers, resumed] =
        ["transfers", "node_transfers", "resumed"].map(|it| report[it].as_u64().unwrap());
    assert!(gifts > 0 && transfers > 0 && report["interrupted"] == resumed, "{report}");
    assert_eq!(
        site.ground.texts(realm, "SELECT count(*)::text FROM transactions WHERE reason = 'gift'"),
        [gifts.to_string()]
    );
    let books = throng(site.node(2 * usize::from(realm)), "db verify");
    assert_eq!(books["problems"], 0);
    format!(
        "realm {realm} has {gifts} gifts in {} transactions, {transfers} transfers and {resumed} returns",
        books["transactions"]
    )
}

/// World nodes lose their leases and realms their databases. The others are back within a lease.
#[test]
#[ignore = "it needs the machine for two minutes"]
fn brief_faults_lose_and_double_nothing() {
    run(1, |victim, _| match victim {
        Victim::World => [LEASE_S + 3, 4],
        Victim::Realm => [5, 2],
        _ => [2, 2],
    });
}

/// Each fault ends within a lease, at about its end, and long after.
#[test]
#[ignore = "it takes a quarter of an hour"]
fn soak_faults_of_any_length_lose_and_double_nothing() {
    run(3, |_, round| [[2, LEASE_S + 1, 15][usize::from(round)], 12]);
}
