//! A released client's requests and messages still get their answers.
//!
//! No datagram can be replayed to a live server, by design. So the recording has what was sealed in
//! them, and the protocol's golden vectors hold the handshake, the sealing and the snapshots.

use std::path::Path;

use serde_json::{Value, json};
use throng_client::wire::Envelope;
use throng_client::{Channel, Client, ConnectToken, Event, Options};

use super::stored::CONFIG;
use super::{assert_extends, read_json, releases};
use crate::player::Player;
use crate::rig::{Server, agent};

/// Each value replaced by the name of its kind.
fn shape(value: &Value) -> Value {
    match value {
        Value::Object(parts) => parts.iter().map(|(key, it)| (key.clone(), shape(it))).collect(),
        Value::Array(parts) => parts.iter().map(shape).collect(),
        Value::String(_) => "text".into(),
        Value::Number(_) => "number".into(),
        Value::Bool(_) | Value::Null => value.clone(),
    }
}

/// Makes the `calls` and sends the `messages` of a script, on a new realm. Returns the script with what
/// has answered each. It goes on from a message once `is_answered` says so.
pub fn play(
    world: &Path,
    script: &Value,
    is_answered: impl Fn(&Value, &[Value], u32) -> bool,
) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), CONFIG, &["--world", world.to_str().unwrap()]);
    let (mut script, mut secrets) = (script.clone(), json!({ "session": "" }));
    for call in script["calls"].as_array_mut().unwrap() {
        let (method, path) = call["route"].as_str().unwrap().split_once(' ').unwrap();
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("http://{}{path}", server.http_address()))
            .header("content-type", "application/json")
            .header("authorization", format!("Bearer {}", secrets["session"].as_str().unwrap()));
        let body = call.get("body").map_or(String::new(), Value::to_string);
        let response = agent().run(request.body(body).unwrap()).unwrap();
        call["status"] = response.status().as_u16().into();
        let answer: Value = response.into_body().read_json().unwrap();
        call["answer"] = shape(&answer);
        secrets.as_object_mut().unwrap().extend(answer.as_object().unwrap().clone());
    }

    let token = hex::decode(secrets["token"].as_str().unwrap()).unwrap();
    let mut options = Options::default();
    options.raw_messages = true;
    let client = Client::connect(ConnectToken::from_bytes(&token).unwrap(), options).unwrap();
    let mut player = Player::of(&server, client);
    for message in script["messages"].as_array_mut().unwrap() {
        if let Some(tag) = message["tag"].as_u64() {
            let body = hex::decode(message["body"].as_str().unwrap()).unwrap();
            let envelope = Envelope { tag: tag as u32, body: &body };
            if message["is_request"] == true {
                player.client.request_raw(None, envelope).unwrap();
            } else {
                player.client.send_raw(Channel::Ordered, envelope).unwrap();
            }
        }
        let mut answers = Vec::new();
        for frames in (0..).take_while(|&frames| frames < 5000) {
            player.frame();
            answers.extend(player.events.drain(..).filter_map(|it| match it {
                Event::Message(_, tag, body) => Some(json!([tag, hex::encode(body)])),
                _ => None,
            }));
            if is_answered(message, &answers, frames) {
                break;
            }
        }
        message["answers"] = answers.into();
    }
    assert_eq!(["bad_messages", "unknown_messages"].map(|it| server.total("counters", it)), [0, 0]);
    script
}

/// The recorded answers of a message that none of `answers` begins like. Fields may have been added.
fn unanswered<'a>(message: &'a Value, answers: &[Value]) -> Vec<&'a Value> {
    let fits = |now: &Value, then: &Value| {
        now[0] == then[0] && now[1].as_str().unwrap().starts_with(then[1].as_str().unwrap())
    };
    let recorded = message["answers"].as_array().unwrap();
    assert!(!recorded.is_empty(), "{message}");
    recorded.iter().filter(|then| !answers.iter().any(|now| fits(now, then))).collect()
}

#[test]
fn a_recorded_client_gets_the_same_answers() {
    for release in releases() {
        let then = read_json(&release.join("exchange.json"));
        let now = play(&release.join("world"), &then, |it, answers, _| {
            unanswered(it, answers).is_empty()
        });
        assert_extends(&now["calls"], &then["calls"], "calls");
        let [now, then] = [&now, &then].map(|it| it["messages"].as_array().unwrap());
        for (now, then) in now.iter().zip(then) {
            assert_eq!(unanswered(then, now["answers"].as_array().unwrap()), [""; 0], "{now}");
        }
    }
}
