//! `throng db verify` finds each kind of damage.

use std::fs;

use serde_json::{Value, json};

use super::site::Site;
use crate::rig;

on_both_engines!(each_kind_of_damage_is_found);

/// A statement, and part of what is then reported.
const DAMAGE: [(&str, &str); 16] = [
    ("UPDATE balances SET amount = 4 WHERE amount = 3", "has 4 \"gold\", and the journal says 3"),
    ("UPDATE balances SET amount = 4, opening = 1 WHERE amount = 3", "add up to 1"),
    ("UPDATE balances SET amount = -amount, opening = -2 * amount", "cannot have -3"),
    ("DELETE FROM balances", "has no balance of it"),
    ("UPDATE items SET holder = 'escrow:thief' WHERE id = 1", "the journal did not take it there"),
    (
        "INSERT INTO items SELECT 4, holder, template, 0, data, 1, 0, place, quality, 1 FROM items WHERE id = 1",
        "item 4",
    ),
    ("DELETE FROM items WHERE id = 2", "item 2 went to \"escrow:bank\", and does not exist"),
    ("UPDATE moves SET to_item = 1 WHERE to_item = 2", "which did not hold it"),
    ("UPDATE items SET count = 2 WHERE id = 1", "item 1 is a stack of 2, and the journal says 1"),
    ("UPDATE moves SET giver_before = 0 WHERE number = 3", "does not follow the one before"),
    ("DELETE FROM moves WHERE number = 2", "the journal lacks"),
    ("DELETE FROM transactions WHERE number = 2", "the journal has 2 of"),
    ("UPDATE holders SET items = 9", "should hold 9 items"),
    ("UPDATE realm SET last_item = 1", "would be given again"),
    (
        "INSERT INTO characters VALUES (1, 1, 'A', 'a', 0, 0, NULL, 0, 0, 0)",
        "character 1 has no account",
    ),
    ("DELETE FROM realm", "the table realm has 0 rows"),
];

fn listed(site: &Site) -> String {
    let output = rig::run(site.path(), &["db", "verify", "--json"]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(!output.status.success() && report["balanced"] == false, "{report}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("the books do not balance"));
    report["listed"].as_array().unwrap().iter().filter_map(Value::as_str).collect()
}

fn each_kind_of_damage_is_found(site: Site) {
    site.fill(3);
    let report = site.db("backup sound");
    assert_eq!((&report["transactions"], &report["items"]), (&json!(3), &json!(3)));
    assert_eq!((&report["circulating"], &report["problems"]), (&json!({ "gold": 3 }), &json!(0)));
    for (sql, problem) in DAMAGE {
        site.db("restore sound --replace");
        site.sql(sql);
        let listed = listed(&site);
        assert!(listed.contains(problem), "{sql}: {listed}");
    }
    assert!(site.refusal(&[]).contains("the table realm has lost its row"));
}

#[test]
fn an_index_that_disagrees_with_its_table_is_found() {
    let site = Site::sqlite();
    site.fill(3);
    let sql = "SELECT '' || rootpage FROM sqlite_schema WHERE name = 'transactions_by_id'";
    let start = (site.texts(sql)[0].parse::<usize>().unwrap() - 1) * 4096;
    let path = site.data().join("realm.db");
    let mut bytes = fs::read(&path).unwrap();
    let place = bytes[start..].windows(9).position(|it| it == b"operator/").unwrap();
    bytes[start + place] = b'O';
    fs::write(&path, bytes).unwrap();
    assert!(listed(&site).contains("the file is damaged"));
}

#[test]
fn a_folder_without_a_realm_does_not_verify() {
    let site = Site::sqlite();
    assert!(site.db_error("verify --data nowhere").contains("there is no realm here"));
    assert!(!site.path().join("nowhere").exists());
}
