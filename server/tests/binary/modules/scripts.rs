//! What scripts can do, what they cannot, and what `check` says of them.

use rustix::process::Signal;
use throng_client::Event;

use super::*;
use crate::rig::{eventually, run};

#[test]
fn check_names_the_file_the_line_and_the_cause_of_each_mistake() {
    let mistakes = [
        ("local x = = 1", "Expected identifier"),
        ("throng.on('wonded', print)", "choose from joined"),
        ("throng.on('died', 'wulf', print)", "wolf"),
        ("throng.on('timer', print)", "needs a name"),
        ("throng.calendar('a', { at = '25:00' }, print)", "no time of day"),
        ("throng.calendar('b', { every = 5 }, print)", "unknown field `every`"),
        ("throng.set('a', 1)", "only a handler"),
        ("require('./lib/missing')", "there is no"),
        ("require('../../etc/passwd')", "outside the world's folder"),
        ("error({})", "a table was thrown"),
        ("while true do end", "it has run for more than"),
        ("string.upper = nil", "readonly"),
        ("throng.on = nil", "readonly"),
        ("os.exit()", "attempt to index nil"),
    ];
    let files = Vec::from_iter(mistakes.iter().zip(10..).map(|((text, _), number)| {
        (format!("scripts/{number}.luau"), format!("\u{feff}-- A comment\r\n{text}\r\n"))
    }));
    // A syntax error could be in what the others require, so it has a check of its own.
    for (files, mistakes) in [(&files[..1], &mistakes[..1]), (&files[1..], &mistakes[1..])] {
        let folder = world(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))));
        let output = run(folder.path(), &["check", "world"]);
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(!output.status.success());
        for ((path, _), (_, cause)) in files.iter().zip(mistakes) {
            let line = text.lines().find(|it| it.contains(&format!("{path}:2:")));
            assert!(line.is_some_and(|it| it.contains(cause)), "{path} {cause}\n{text}");
        }
    }
}

#[test]
fn a_script_has_no_way_out_and_no_way_to_another() {
    let probe = r#"
        for _, name in { "os", "io", "debug", "loadstring", "getfenv", "setfenv", "collectgarbage", "shared_by_a" } do
            assert(_G[name] == nil, name)
        end
        assert(getmetatable(_G) == false and require("./lib/tally").count == 0)
        assert(not pcall(function() getmetatable("").__index = {} end))
    "#;
    let folder = world(&[
        ("scripts/a.luau", "shared_by_a = 1 require('./lib/tally').count += 1"),
        (
            "scripts/b.luau",
            &format!("{probe} throng.on('joined', function(me) me:notify('sealed') end)"),
        ),
        ("scripts/lib/tally.luau", "return { count = 0 }"),
    ]);
    let server = serve(folder.path(), "");
    Player::named(&server, "Ada").hear("sealed");
}

#[test]
fn errors_name_their_line_are_rate_limited_and_end_with_a_reload_that_keeps_state() {
    let script = |body: &str| {
        format!(
            "throng.on('message', 'go', function(me)\nme:set('tries', (me:get('tries') or 0) + 1)\nthrong.add('runs', 1)\n{body}\nend)"
        )
    };
    let folder = world(&[("scripts/go.luau", &script("me:cast('no\\nspell')"))]);
    let server = serve(folder.path(), "");
    let mut player = Player::named(&server, "Ada");
    player.skip_to([110.0, 128.0]);
    (0..15).for_each(|_| player.client.send_custom("go", "1").unwrap());
    player.wait(|_| {
        count(&server, "scripts", "failed_runs") == 15
            && server.log().contains("scripts/go.luau:4: the world has no spell")
    });
    assert_eq!(server.log().matches("go.luau").count(), 1);

    write_world(
        folder.path(),
        &[("scripts/go.luau", &script("me:notify(`try {me:get('tries')}`)"))],
    );
    report(folder.path(), &["reload"]);
    player.skip_to([146.0, 128.0]);
    player.client.send_custom("go", "1").unwrap();
    assert_eq!(player.hear("try"), "try 16");
    player.wait(|_| variable(&server, "runs").is_some());
    assert_eq!(variable(&server, "runs").unwrap(), "1");
}

#[test]
fn hooks_change_and_veto_and_bad_calls_are_errors_that_a_script_can_catch() {
    let script = r#"
        throng.on("damage", "wolf", function(me, event) event.amount = math.huge end)
        throng.on("damage", "player", function() return false end)
        throng.on("slew", "wolf", function(me, event) me:notify(`slew {event.creature} {event.has_tagged}`) end)
        throng.on("entered_zone", "meadow", function(me)
            local endless = {}
            endless.again = endless
            local caught = 0
            for _, call in {
                function() me:set("a", endless) end,
                function() me:set("a", string.rep("x", 600)) end,
                function() me:set("a", { 1, nil, 3, x = 0 / 0 }) end,
                function() me:say("two\nlines") end,
                function() me:after(-1, "soon") end,
                function() me:deal({ give = { gold = -5 } }) end,
                function() me:deal({ give = { items = { excalibur = 1 } } }) end,
                function() me:hurt("much") end,
                function() me.level() end,
                function() throng.announce("a\u{202e}b") end,
                function() error("not enough memory", 0) end,
                function() ("a"):rep(8e5):find(("a"):rep(4e5) .. "b", 1, true) end,
                function() throng.on("died", print) end,
            } do
                caught += if pcall(call) then 0 else 1
            end
            me:notify(`caught {caught}`)
        end)
    "#;
    let folder = world(&[("scripts/hooks.luau", script)]);
    let server = serve(folder.path(), "");
    let mut player = Player::named(&server, "Ada");
    player.skip_to([128.0, 168.0]);
    assert_eq!(player.hear("caught"), "caught 13");
    player.kill("wolf");
    assert_eq!(player.hear("slew"), "slew wolf true");
    let me = player.client.my_body().unwrap().0;
    let hits = Vec::from_iter(
        player
            .events
            .iter()
            .filter_map(|it| if let Event::Hit(hit) = it { Some(hit) } else { None }),
    );
    assert!(
        hits.iter().filter(|it| it.amount > 0).all(|it| it.target != me && it.amount > 50),
        "{hits:?}"
    );
}

#[test]
fn a_calendar_event_takes_place_once_for_each_time_across_shards_and_kills() {
    let script = "throng.calendar('beat', { every_s = 1 }, function(time) throng.add(`at:{time}`, 1) throng.add('beats', 1) end)";
    let folder = world(&[("scripts/beat.luau", script)]);
    let beats = |server: &Server<'_>| variable(server, "beats").map_or(0, |it| it.parse().unwrap());
    let mut server = serve(folder.path(), "");
    for _ in 0..4 {
        let before: usize = beats(&server);
        eventually(|| beats(&server) > before);
        server.signal(Signal::KILL);
        server = serve(folder.path(), "");
    }
    let listing = operate(&server, "run scripts list");
    let lines = Vec::from_iter(listing["output"].as_str().unwrap().lines());
    let times = Vec::from_iter(lines.iter().filter(|it| it.starts_with("at:")));
    assert!(
        times.iter().all(|it| it.ends_with(" 1"))
            && lines.contains(&&*format!("beats {}", times.len())),
        "{lines:?}"
    );
}

#[test]
fn provoking_a_creature_against_nobody_does_nothing() {
    let script = r#"
        throng.on("command", "tease", function(me, event)
            throng.signal(tonumber(event.text), "tease", me:id())
        end)
        throng.on("signal", "tease", function(me, event)
            me:provoke(0, 5)
            throng.signal(event.number, "teased")
        end)
        throng.on("signal", "teased", function(me) me:notify("It shrugs.") end)"#;
    let folder = world(&[("scripts/tease.luau", script)]);
    let server = serve(folder.path(), "");
    let mut player = Player::named(&server, "Ada");
    let warden = player.find("warden");
    player.ask(|it| it.say(&format!("/tease {}", warden.0))).unwrap();
    player.hear("It shrugs.");
}

#[test]
fn a_script_sees_across_a_border_keeps_tables_and_prints() {
    let script = r#"
        throng.on("command", "look", function(me)
            local other = me:near(20, "player")[1]
            me:save("seen", { kind = other.kind, metres = math.round(other.distance) + 0.5 })
            local seen = me:saved("seen")
            print("looked at", seen.kind)
            me:notify(`saw {seen.kind} {seen.metres} {me:find(other.id).level} {me:target()} {#me:near(20, "wolf")}`)
        end)
        throng.on("command", "misuse", function(me)
            for number, misuse in {
                function() me:near(20, "wulf") end,
                function() me:near(1e9) end,
                function() me:set("a b", 1) end,
                function() me:set("a", print) end,
                function() me:set("a", { 1, x = 2 }) end,
                function() me:set("a", string.rep("x", 2000)) end,
            } do
                me:notify(`{number}: {select(2, pcall(misuse))}`)
            end
        end)
    "#;
    let folder = world(&[("scripts/eyes.luau", script)]);
    let server = serve(folder.path(), "");
    let [mut ada, mut bo] = ["Ada", "Bo"].map(|name| Player::named(&server, name));
    ada.skip_to([120.0, 128.0]);
    bo.skip_to([136.0, 128.0]);
    let other = bo.client.my_body().unwrap().0;
    ada.wait(|client| client.entity(other).is_some_and(|it| it.pose().position[0] > 135.5));
    ada.ask(|it| it.say("/look")).unwrap();
    assert_eq!(ada.hear("saw"), "saw player 16.5 1 nil 0");
    eventually(|| server.log().contains("looked at"));

    ada.ask(|it| it.say("/misuse")).unwrap();
    let causes =
        ["wulf", "it can look", "is no name", "cannot be kept", "without gaps", "1024 bytes"];
    for (number, cause) in (1..).zip(causes) {
        let error = ada.hear(&format!("{number}: "));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_deal_takes_items_for_experience_or_does_neither() {
    let script = r#"
        throng.on("command", "stock", function(me) me:deal({ name = "it", give = { items = { linen = 5 } } }) end)
        throng.on("command", "study", function(me) me:deal({ name = "it", take = { items = { linen = 3 } }, experience = 7 }) end)
        throng.on("dealt", "it", function(me, event) me:notify(`dealt {event.refusal}`) end)
    "#;
    let folder = world(&[("scripts/school.luau", script)]);
    let server = serve(folder.path(), "");
    let mut ada = Player::named(&server, "Ada");
    for (command, refusal) in [("/stock", "nil"), ("/study", "nil"), ("/study", "not_enough")] {
        ada.ask(|it| it.say(command)).unwrap();
        assert_eq!(ada.hear("dealt "), format!("dealt {refusal}"));
    }
    drop(ada);
    server.signal(Signal::KILL);

    let server = serve(folder.path(), "");
    let mut ada = Player::named(&server, "Ada");
    ada.wait(|client| client.hero().sheet().experience == 7);
    let items = ada.client.character().unwrap().holdings.items.values();
    assert_eq!(items.filter(|it| it.template == "linen").map(|it| it.count).sum::<u32>(), 2);
}
