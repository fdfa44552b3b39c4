//! The console in Chromium, and players' text in every place that shows it.

use std::io::{BufRead, BufReader};

use serde_json::json;
use throng_client::Refusal;
use throng_client::deal::Said;

use super::*;

/// A WebDriver session.
struct Browser {
    url: String,
    _driver: Helper,
}

impl Browser {
    fn open(page: &str) -> Self {
        let mut driver = Helper::start(Command::new("chromedriver").arg("--port=0"));
        let mut lines =
            BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .find_map(|it| {
                Some(it.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
            })
            .unwrap();
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --window-size=1400,1200";
        let flags = Vec::from_iter(
            flags.split(' ').chain(rustix::process::geteuid().is_root().then_some("--no-sandbox")),
        );
        let mut browser = Self { url: format!("http://127.0.0.1:{port}/session"), _driver: driver };
        let wanted = json!({ "goog:chromeOptions": { "args": flags }, "goog:loggingPrefs": { "browser": "SEVERE" } });
        let session = browser.call("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.url +=
            &format!("/{}", session["sessionId"].as_str().unwrap_or_else(|| panic!("{session}")));
        browser.call("/url", json!({ "url": page }));
        browser
    }

    fn call(&self, route: &str, body: Value) -> Value {
        rig::agent()
            .post(format!("{}{route}", self.url))
            .send_json(body)
            .unwrap()
            .into_body()
            .read_json::<Value>()
            .unwrap()["value"]
            .take()
    }

    fn evaluate(&self, expression: &str) -> Value {
        self.call("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    fn sees(&self, id: &str, text: &str) {
        let shown = format!(
            "[document.getElementById('{id}')].filter(it => it.checkVisibility())[0]?.innerText"
        );
        rig::eventually(|| self.evaluate(&shown).as_str().is_some_and(|it| it.contains(text)));
    }

    /// Clicks, and types if there is anything to type. It tries again if the page has been drawn anew.
    fn operate(&self, selector: &str, keys: &str) {
        rig::eventually(|| {
            let found =
                self.call("/element", json!({ "using": "css selector", "value": selector }));
            let id =
                found.as_object().unwrap().values().next().unwrap().as_str().unwrap().to_owned();
            let verb = if keys.is_empty() { "click" } else { "value" };
            found["error"].is_null()
                && self.call(&format!("/element/{id}/{verb}"), json!({ "text": keys })).is_null()
        });
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = rig::agent().delete(&self.url).call();
    }
}

/// Has one of two players say the worst that it can, and the other report that.
fn misbehave<'a>(server: &'a Server<'a>) -> [Player<'a>; 2] {
    let [mut ada, mut eve] = ["Ada", "Eve O'Neil"].map(|name| Player::named(server, name));
    assert_eq!(eve.ask(|it| it.whisper("Ada", "\u{1b}[2J")), Err(Refusal::CONTROL_CHARACTER));
    assert!(
        ["<b>Eve", "Eve\"", "Eve\u{1b}[2J"]
            .iter()
            .all(|name| server.account("other").create(name).is_err())
    );
    eve.ask(|it| it.whisper("Ada", HOSTILE)).unwrap();
    ada.wait(|client| client.latest::<Said>().is_some());
    let line = ada.client.latest::<Said>().unwrap().line;
    ada.ask(|it| it.report_line(line, HOSTILE)).unwrap();
    [ada, eve]
}

#[test]
fn the_console_shows_the_server_manages_a_player_and_keeps_text_as_text() {
    if !is_installed("chromedriver") {
        return;
    }
    let folder = world(&[]);
    let server =
        serve(folder.path(), "allow_faults = true\ntimeout_s = 600\nrealm_name = '<i>Vale</i>'");
    let (browser, [_ada, mut eve]) = (Browser::open(&server.url("/")), misbehave(&server));
    browser.operate("#token", &format!("{}\n", server.admin_token()));
    throng(&server, "fault start failing_events");
    for (id, text) in [
        ("realm", "<i>Vale</i>"),
        ("zones", "vale/town"),
        ("alerts", "failing_events"),
        ("timeline", "is injected"),
        ("checks", "slow_leak"),
        ("health", "degraded"),
    ] {
        browser.sees(id, text);
        eve.frame();
    }
    rig::eventually(|| {
        browser
            .evaluate("document.getElementById('map').title")
            .to_string()
            .contains("2 characters, 2 shards")
    });
    let colours = "[...document.querySelectorAll('#overview canvas')].map(it => new Set(new Uint32Array(it.getContext('2d').getImageData(0, 0, it.width, it.height).data.buffer)).size > 20)";
    assert_eq!(browser.evaluate(colours), json!([true, true, true, true]));

    browser.operate("[data-page=players]", "");
    browser.sees("reports", HOSTILE);
    browser.operate("#search", "eve o");
    rig::eventually(|| browser.evaluate("document.querySelectorAll('#found button').length") == 1);
    browser.operate("#found button", "");
    browser.sees("player", "Eve O'Neil");
    browser.operate("[name=Pay] input", "gold\t25\n");
    browser.sees("player", "125 gold");
    browser.operate("[name=Mute] input", &format!("{HOSTILE}\t2\n"));
    browser.sees("player", "muted");
    assert_eq!(server.fetch("accounts/player:id:2/mute")["reason"], HOSTILE);
    browser.operate("[data-page=players]", "");
    browser.sees("audit", "<img src=x");

    let foreign = "performance.getEntriesByType('resource').filter(it => !it.name.startsWith(location.origin)).length";
    assert_eq!(
        [
            browser.evaluate("document.querySelectorAll('main img, h1 i').length"),
            browser.evaluate(foreign)
        ],
        [0, 0]
    );
    assert_eq!(browser.call("/se/log", json!({ "type": "browser" })), json!([]));
}

#[test]
fn hostile_text_stays_text_in_terminals_logs_and_metrics() {
    let folder = world(&[]);
    let server = serve(folder.path(), "realm_name = 'A \"realm\" \u{202e}'");
    let [mut ada, _eve] = misbehave(&server);
    throng(&server, "admin role Ada game_master");
    ada.ask(|it| it.say(&format!("/gm announce {HOSTILE}"))).unwrap();
    announced(&mut ada, "<img");
    assert_eq!(server.post("/api/v1/announcements", "\u{1b}[31m\u{9b}2J\nforged").0, 400);
    assert_eq!(throng(&server, "admin reports")["reports"][0]["text"], HOSTILE);
    rig::eventually(|| server.get("/metrics", "").1.contains("throng_zone_players"));

    let files = ["log", "throng-data/log.jsonl", "throng-data/audit.jsonl"]
        .map(|it| std::fs::read_to_string(server.folder.join(it)).unwrap());
    assert!(files[1..].iter().flat_map(|it| it.lines()).all(|line| line.parse::<Value>().is_ok()));
    let commands = [
        "admin reports",
        "admin audit",
        "admin audit --json",
        "admin inspect id:2",
        "top --once",
        "status",
        "logs --follow throng-data/log.jsonl",
    ];
    for shown in commands.map(|it| text(&server, it)).into_iter().chain(files) {
        assert!(
            !shown.is_empty()
                && !shown.contains("\nforged")
                && !shown.contains(|it: char| it == '\u{202e}' || it.is_control() && it != '\n'),
            "{shown}"
        );
    }
}
