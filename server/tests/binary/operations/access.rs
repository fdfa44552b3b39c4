//! Tokens, roles and the audit log.

use rustix::process::Signal;
use serde_json::json;

use super::*;

const ROLES: [&str; 4] = ["viewer", "game_master", "support", "administrator"];

fn references(value: &Value) -> Vec<&str> {
    match value {
        Value::Object(map) => map
            .values()
            .flat_map(references)
            .chain(map.get("$ref").and_then(Value::as_str))
            .collect(),
        Value::Array(list) => list.iter().flat_map(references).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn every_route_needs_a_token_with_its_role_and_every_attempt_at_a_change_is_audited() {
    let folder = world(&[]);
    let server = serve(folder.path(), "");
    let tokens = ROLES.map(|role| {
        throng(&server, &format!("admin tokens --add {role} --role {role}"))["token"]
            .as_str()
            .unwrap()
            .to_owned()
    });
    let api: Value = serde_json::from_str(&server.get("/openapi.json", "").1).unwrap();
    assert!(references(&api).iter().all(|it| api.pointer(&it[1..]).is_some()));

    let mut refused = Vec::new();
    for (path, methods) in api["paths"].as_object().unwrap() {
        let path =
            Vec::from_iter(path.split('/').map(|it| if it.starts_with('{') { "1" } else { it }))
                .join("/");
        for (method, operation) in methods.as_object().unwrap() {
            let (method, least) = (
                method.to_uppercase(),
                ROLES.iter().position(|it| operation["x-role"] == *it).unwrap(),
            );
            let status =
                |token: &str| server.send_as(token, &method, &format!("/api/v1{path}"), "").0;
            assert!(operation["summary"].is_string() && status("guess") == 401, "{method} {path}");
            assert!(tokens[..least].iter().all(|token| status(token) == 403), "{method} {path}");
            if method == "GET" {
                assert!([200, 400, 404].contains(&status(&tokens[least])), "{path}");
                refused.extend(path.ends_with("/export").then(|| json!([method, path, 403])));
            } else {
                assert!(least > 0, "a viewer can {method} {path}");
                refused.push(json!([method, path, 403]));
            }
        }
    }
    assert!(refused.len() > 35);
    assert_eq!(
        server.send_as(&tokens[1], "POST", "/api/v1/announcements", r#"{"text": "Hello"}"#).0,
        200
    );
    throng(&server, "admin tokens --revoke support");
    server.signal(Signal::KILL);

    let server = serve(folder.path(), "");
    assert_eq!(
        tokens.each_ref().map(|token| server.get("/api/v1/me", token).0),
        [200, 200, 401, 200]
    );
    let audit = |who: &str| {
        throng(&server, &format!("admin audit --limit 1000 --who {who}"))["entries"].take()
    };
    let seen = Vec::from_iter(
        audit("viewer")
            .as_array()
            .unwrap()
            .iter()
            .rev()
            .map(|it| json!([it["method"], it["route"], it["status"]])),
    );
    assert_eq!(seen, refused);
    assert_eq!(
        [&audit("game_master")[0]["body"], &audit("game_master")[0]["status"]],
        [&json!(r#"{"text": "Hello"}"#), &json!(200)]
    );
    let kept = ["operators.json", "audit.jsonl", "log.jsonl"]
        .map(|it| std::fs::read_to_string(folder.path().join("throng-data").join(it)).unwrap());
    assert!(tokens.iter().all(|token| !kept.concat().contains(token)));

    let mut remote = rig::command(
        &std::env::temp_dir(),
        &["admin", "kick", "Ada", "--admin", server.node["admin_addr"].as_str().unwrap()],
    );
    let said =
        String::from_utf8(remote.env("THRONG_TOKEN", &tokens[0]).output().unwrap().stderr).unwrap();
    assert!(said.contains("takes the role game_master"), "{said}");
}
