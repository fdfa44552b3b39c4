//! The player address without the SDK.

use serde_json::{Value, json};
use sha2::Sha256;
use srp::ClientG2048;

use crate::rig::{Server, agent};

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub body: Value,
}

impl Answer {
    pub fn outcome(&self) -> (u16, &str) {
        (self.status, self.body["error"].as_str().unwrap_or(""))
    }

    pub fn text(&self, field: &str) -> &str {
        self.body[field].as_str().unwrap_or_else(|| panic!("{self:?}"))
    }
}

pub fn send(
    server: &Server,
    method: &str,
    route: &str,
    headers: &[(&str, &str)],
    body: &str,
) -> Answer {
    let url = format!("http://{}/api/v1{route}", server.http_address());
    let request = ureq::http::Request::builder().method(method).uri(url);
    let request =
        headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
    let (head, mut body) = agent().run(request.body(body).unwrap()).unwrap().into_parts();
    Answer { status: head.status.as_u16(), headers: head.headers, body: body.read_json().unwrap() }
}

pub fn post(server: &Server, route: &str, body: &Value) -> Answer {
    send(server, "POST", route, &[], &body.to_string())
}

pub fn challenge(server: &Server, name: &str) -> Answer {
    post(server, "/challenges", &json!({ "name": name }))
}

/// `stretched` can be any bytes: the server cannot tell.
pub fn credential(stretched: &[u8]) -> Value {
    let verifier = ClientG2048::<Sha256>::new().compute_verifier(b"", stretched, &[7; 16]);
    json!({ "scheme": 1, "salt": hex::encode([7; 16]), "verifier": hex::encode(verifier) })
}

pub fn register(server: &Server, name: &str, stretched: &[u8]) -> Answer {
    post(server, "/accounts", &json!({ "name": name, "credential": credential(stretched) }))
}

pub fn proof(challenge: &Answer, stretched: &[u8]) -> Value {
    let (client, private) = (ClientG2048::<Sha256>::new(), [9; 32]);
    let [salt, public] =
        ["salt", "server_public"].map(|it| hex::decode(challenge.text(it)).unwrap());
    let verifier = client.process_reply(&private, b"", stretched, &salt, &public).unwrap();
    json!({
        "challenge": challenge.text("challenge"),
        "client_public": hex::encode(client.compute_public_ephemeral(&private)),
        "client_proof": hex::encode(verifier.proof()),
    })
}

pub fn log_in(server: &Server, name: &str, stretched: &[u8]) -> Answer {
    post(server, "/sessions/password", &proof(&challenge(server, name), stretched))
}
