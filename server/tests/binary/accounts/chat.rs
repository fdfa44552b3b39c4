//! The admin API's announcements, mutes and reports.

use rustix::process::Signal;
use serde_json::json;
use tempfile::tempdir;
use throng_client::Refusal;
use throng_client::deal::{Announcement, Asked, Muted, Said};
use throng_codec::Message;

use super::*;

fn outcome(client: &mut Client, ask: impl FnOnce(&mut Client) -> Asked) -> Result<(), Refusal> {
    ask(client).unwrap();
    let event = wait_for(client, |event| matches!(event, Event::Outcome(..)));
    let Event::Outcome(_, outcome) = event else { unreachable!() };
    outcome.map(drop)
}

fn letter<'a, M: Message<'a>>(client: &'a mut Client, is_it: impl Fn(&Client) -> bool) -> M {
    crate::rig::eventually(|| {
        client.update(Default::default());
        is_it(client)
    });
    client.latest().unwrap()
}

#[test]
fn an_operator_speaks_to_everyone_reads_a_report_and_mutes_the_speaker() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "");
    let (seller, buyer) = (server.account("eve"), server.account("ada"));
    let (mut eve, mut ada) = (play(&seller, "Eve"), play(&buyer, "Ada"));
    let sent = operate(&server, "POST", "/announcements", r#"{"text": "Back at six"}"#);
    assert_eq!(sent, (200, json!({ "receivers": 2 })));
    let heard: Announcement = letter(&mut ada, |it| it.latest::<Announcement>().is_some());
    assert_eq!(heard.text, "Back at six");

    outcome(&mut eve, |it| it.join_channel("Trade")).unwrap();
    outcome(&mut eve, |it| it.befriend("Ada")).unwrap();
    outcome(&mut eve, |it| it.whisper("Ada", "cheap gold")).unwrap();
    let Said { line, .. } = letter(&mut ada, |it| it.latest::<Said>().is_some());
    outcome(&mut ada, |it| it.report_line(line, "a seller")).unwrap();
    outcome(&mut ada, |it| it.ignore("Eve")).unwrap();
    let mute = format!("/accounts/{}/mute", seller.id());
    let (_, muted) = operate(&server, "PUT", &mute, r#"{"reason": "selling", "seconds": 9000}"#);
    let told: Muted = letter(&mut eve, |it| it.latest::<Muted>().is_some());
    assert_eq!(muted, json!({ "until_s": told.until_s, "reason": "selling" }));
    assert_eq!(outcome(&mut eve, |it| it.say("why?")), Err(Refusal::MUTED));
    server.signal(Signal::KILL);

    let server = start(&folder, "");
    assert_eq!(operate(&server, "GET", &mute, "").1, muted);
    assert_eq!(operate(&server, "DELETE", &mute, "").1["until_s"], Value::Null);
    let report = operate(&server, "GET", "/reports", "").1[0].take();
    assert_eq!(report["speaker"], json!({ "account": seller.id(), "name": "Eve" }));
    assert_eq!([&report["room"], &report["text"]], ["whisper", "cheap gold"]);
    let close = format!("/reports/{}", report["id"]);
    assert_eq!(operate(&server, "DELETE", &close, "").1, report);
    let mistakes = [
        ("DELETE", &close[..], "", 404, "no_such_report"),
        ("GET", "/accounts/99/mute", "", 404, "no_such_account"),
        ("PUT", &mute, r#"{"reason": "for ever"}"#, 400, "bad_request"),
        ("PUT", &mute, r#"{"reason": "", "seconds": 5}"#, 400, "bad_text"),
        ("POST", "/announcements", r#"{"text": ""}"#, 400, "no_text"),
        ("POST", "/announcements", r#"{"text": "a\nb"}"#, 400, "control_character"),
    ];
    for (method, route, body, status, error) in mistakes {
        let (found, problem) = operate(&server, method, route, body);
        assert_eq!((found, &problem["error"]), (status, &json!(error)), "{route} {body}");
    }
}
