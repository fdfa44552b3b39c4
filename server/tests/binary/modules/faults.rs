//! A module or a script that misbehaves leaves the players, the other modules and the other scripts alone.

use throng_client::{Event, Input};

use super::*;
use crate::player::towards;

const ECHO: (&str, &str) =
    ("scripts/echo.luau", "throng.on('command', 'echo', function(me, it) me:notify(it.text) end)");

/// Each is a script's name, the body of its command, and what the log then says.
const HOGS: [(&str, &str, &str); 13] = [
    ("loop", "while true do end", "it has run for more than"),
    (
        "caught",
        "while true do pcall(function() while true do end end) end",
        "it has run for more than",
    ),
    (
        "handled",
        "xpcall(function() while true do end end, function() while true do end end)",
        "it has run for more than",
    ),
    (
        "resumed",
        "coroutine.resume(coroutine.create(function() while true do end end))",
        "it has run for more than",
    ),
    (
        "pattern",
        "string.find(string.rep('a', 60), string.rep('a*', 30) .. 'b')",
        "it has run for more than",
    ),
    (
        "sorted",
        "table.sort({ 1, 2 }, function() while true do end end)",
        "it has run for more than",
    ),
    ("hoard", "while true do table.insert(kept, buffer.create(500000)) end", "it needs more than"),
    (
        "hidden",
        "coroutine.wrap(function() while true do kept[#kept + 1] = buffer.create(500000) end end)()",
        "it needs more than",
    ),
    ("doubled", "local text = 'x' while true do text ..= text end", "it needs more than"),
    (
        "long",
        "local x = ('x'):rep(1e6) local t, u = { x .. 1, x .. 2 }, {} for i = 1, 5e4 do u[i] = t[i % 2 + 1] end table.sort(u)",
        "it has run for more than",
    ),
    ("gulp", "pcall(string.rep, 'x', 1e9)", "it needs more than"),
    (
        "masked",
        "xpcall(function() return table.create(1e7, 1) end, function() return 'fine' end)",
        "it needs more than",
    ),
    ("threaded", "coroutine.resume(coroutine.create(buffer.create), 1e9)", "it needs more than"),
];

/// It walks over the border, its mercenary follows, a script answers it, and it was never cut off.
fn assert_undisturbed(server: &Server<'_>, player: &mut Player<'_>) {
    let to = [if player.client.me().unwrap().position[0] < 128.0 { 134.0 } else { 122.0 }, 128.0];
    player.play(|client| Some(towards(client, to)).filter(|it| it.1 > 1.0).map(|it| it.0));
    player.wait(|client| in_sight(client).len() == 1 && status(server, "scripts")["state"] == "on");
    player.ask(|it| it.say("/echo still here")).unwrap();
    player.hear("still here");
    assert!(!player.events.iter().any(|it| matches!(it, Event::Interrupted(_) | Event::Closed(_))));
    assert_eq!((server.total("counters", "faults"), server.get("/readyz", "").0), (0, 200));
}

fn bystander<'a>(server: &'a Server<'a>) -> Player<'a> {
    let mut player = Player::named(server, "Bo");
    let broker = meet_broker(&mut player);
    player.ask(|it| it.hire(broker, "sellsword")).unwrap();
    player
}

#[test]
fn a_module_that_panics_or_keeps_failing_is_switched_off_and_one_that_overruns_is_throttled() {
    let folder = world(&[ECHO]);
    let server = serve(folder.path(), "allow_faults = true");
    let mut player = bystander(&server);
    for (fault, state, line) in [
        ("panic", "failed", "a module is switched off, since it has panicked"),
        ("fail", "failed", "it has failed 10 times in a minute"),
        ("overrun", "throttled", ""),
        ("panic_in_realm", "failed", "drill.rs"),
    ] {
        operate(&server, "on drill");
        player.wait(|_| status(&server, "drill")["state"] == "on");
        // A shard that has yet to follow the switch does not hear the command.
        player.wait(|_| {
            server.post("/api/v1/modules/drill/commands", &format!(r#"{{"command": "{fault}"}}"#));
            status(&server, "drill")["state"] == state
        });
        player.wait(|_| server.log().contains(line));
        assert_undisturbed(&server, &mut player);
        assert_eq!(status(&server, "drill")["enabled"], state == "throttled");
        operate(&server, "off drill");
    }
    player.ask(|it| it.say("the realm still answers")).unwrap();
}

#[test]
fn a_script_that_loops_or_eats_memory_is_unloaded_on_all_shards_whatever_catches_that() {
    let hogs = HOGS.map(|(name, body, _)| {
        let text = format!("local kept = {{}}\nthrong.on('command', '{name}', function(me)\n{body}\nme:notify('survived')\nend)");
        (format!("scripts/{name}.luau"), text)
    });
    let folder =
        world(&Vec::from_iter(hogs.iter().map(|(path, text)| (&**path, &**text)).chain([ECHO])));
    // A slow machine must not run out of time where it is to run out of memory.
    let server = serve(folder.path(), "modules.scripts.run_ms = 200");
    let (mut player, mut culprit) = (bystander(&server), Player::named(&server, "Ada"));
    culprit.skip_to([110.0, 128.0]);
    for (name, _, cause) in HOGS {
        culprit.ask(|it| it.say(&format!("/{name}"))).unwrap();
        let line = format!(
            "scripts/{name}.luau is unloaded until the content changes: scripts/{name}.luau:3: {cause}"
        );
        player.play(|_| {
            culprit.frame();
            (!server.log().contains(&line)).then(Input::default)
        });
    }
    assert_undisturbed(&server, &mut player);
    player.wait(|_| {
        count(&server, "scripts", "loaded") == 2
            && count(&server, "scripts", "memory_bytes") < 3 << 20
    });

    // On the other shard too, it is now no command.
    culprit.skip_to([146.0, 128.0]);
    assert_eq!(culprit.ask(|it| it.say("/loop")), Err(throng_client::Refusal::NO_SUCH_COMMAND));
    culprit.ask(|it| it.say("/echo done")).unwrap();
    assert_eq!(culprit.hear(""), "done");
    assert_eq!(count(&server, "scripts", "unloads"), HOGS.len() as u64);
    assert_eq!(count(&server, "scripts", "unloaded"), HOGS.len() as u64);
}

#[test]
fn a_script_that_leaks_is_unloaded_and_one_that_only_litters_is_not() {
    let folder = world(&[
        (
            "scripts/leak.luau",
            "local kept = {} throng.on('message', 'go', function() table.insert(kept, buffer.create(1e6)) end)",
        ),
        (
            "scripts/litter.luau",
            "throng.on('message', 'go', function(me) for _ = 1, 3 do buffer.create(1e6) end me:notify('done') end)",
        ),
    ]);
    let server = serve(folder.path(), "");
    let mut player = Player::named(&server, "Ada");
    player.skip_to([110.0, 128.0]);
    for _ in 0..20 {
        player.client.send_custom("go", "null").unwrap();
        player.hear("done");
    }
    player.wait(|_| server.log().contains("scripts/leak.luau is unloaded"));
    assert!(!server.log().contains("litter"));
}

#[test]
fn a_script_that_feeds_on_its_own_events_or_is_always_busy_takes_no_other_with_it() {
    let storm = "throng.on('command', 'storm', function(me) throng.signal(me:id(), 'more') end)
        throng.on('signal', 'more', function(me) for _ = 1, 2 do throng.signal(me:id(), 'more') end end)";
    let echoes = "throng.on('command', 'ouch', function(me) me:hurt(1) end)
        throng.on('wounded', 'player', function(me) me:heal(1) me:hurt(1) end)";
    let busy = "throng.on('request', 'browse', function() for _ = 1, 2e5 do end end)";
    let scripts = [
        ("scripts/storm.luau", storm),
        ("scripts/echoes.luau", echoes),
        ("scripts/busy.luau", busy),
        ECHO,
    ];
    let folder = world(&scripts);
    let server = serve(folder.path(), "modules.scripts.run_ms = 100");
    let (mut player, mut culprit) = (bystander(&server), Player::named(&server, "Ada"));
    let broker = meet_broker(&mut culprit);
    for command in ["/ouch"; 12].into_iter().chain(["/storm"]) {
        culprit.ask(|it| it.say(command)).unwrap();
    }
    player.play(|_| {
        // Its own rate, or the SDK, refuses some.
        (0..4).for_each(|_| _ = culprit.client.browse(broker));
        culprit.frame();
        let lines = ["events have followed from one", "storm.luau", "busy.luau is unloaded"];
        (!lines.iter().all(|line| server.log().contains(line))).then(Input::default)
    });
    assert_undisturbed(&server, &mut player);
}
