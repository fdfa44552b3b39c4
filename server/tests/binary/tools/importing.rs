//! `throng db import`.

use serde_json::json;

use super::{words, write};
use crate::player::Player;
use crate::rig::{Server, report, run};

#[test]
fn accounts_arrive_once_with_their_characters_and_holdings() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let ada = json!({ "id": "1042", "name": "ada", "currencies": { "gems": 7 }, "characters": [{
        "name": "Ada", "class": "mage", "level": 12, "experience": 40, "map": "vale", "at_m": [100.5, 128.5],
        "currencies": { "gold": 5300 }, "items": [{ "template": "healing_potion", "count": 45 }, { "template": "ash_wand", "data": "c0de" }],
    }] });
    let banned = json!({ "id": "7", "ban": { "reason": "cheating" } });

    write(
        folder,
        "old.jsonl",
        format!("{ada}\n{}\n{ada}", json!({ "id": "2", "items": [{ "template": "moon" }] })),
    );
    let refusal = String::from_utf8(run(folder, &words("db import old.jsonl")).stderr).unwrap();
    assert!(refusal.contains("old.jsonl:2") && refusal.contains("no item \"moon\""), "{refusal}");

    assert!(refusal.contains("old.jsonl:3: line 1 has the same id"), "{refusal}");

    write(folder, "old.jsonl", format!("{ada}\r\n\n{banned}"));
    let [first, second] = [(); 2].map(|()| report(folder, &words("db import old.jsonl")));
    assert_eq!(
        [&first["accounts"], &first["characters"], &second["accounts"], &second["known"]],
        [2, 1, 0, 2]
    );
    report(folder, &words("db verify"));

    let server = Server::start(folder, "", &[]);
    let account = server.account("1042");
    let mut player = Player::join(&server, &account, account.characters().unwrap()[0].id);
    player.wait(|client| {
        let (Some(it), Some(me), sheet) = (client.character(), client.me(), client.hero().sheet())
        else {
            return false;
        };
        let held = [
            it.holdings.balance("gold"),
            it.holdings.count("healing_potion"),
            it.account.balance("gems"),
        ];
        let has_wand = it.holdings.stacks("ash_wand").any(|it| it.1.data == [0xc0, 0xde]);
        held == [5300, 45, 7]
            && has_wand
            && (sheet.level, sheet.experience) == (12, 40)
            && me.position[..2] == [100.5, 128.5]
    });
    let ticket = server.portal().issue_ticket(&server.service_key(), "7");
    assert!(
        ticket.and_then(|it| server.portal().log_in_with_ticket(&it)).unwrap_err().ban().is_some()
    );
}
