//! The schema, its later versions, and databases that this release must leave alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use rustix::process::Signal;
use throng_realm::store::sql::{DatabaseError, MIGRATIONS, Migration, Schema, migrate};
use throng_realm::store::{Kind, TABLES};

use super::site::{Site, block_on, grant, granted};

on_both_engines!(
    the_schema_is_that_of_the_tables,
    a_later_schema_that_only_adds_runs,
    a_later_schema_that_needs_its_release_is_refused_untouched,
    a_migration_that_fails_leaves_nothing,
    a_database_of_something_else_is_refused_untouched,
);

const ADDITIONS: &str = "
    ALTER TABLE balances ADD COLUMN frozen INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE fleets (name TEXT PRIMARY KEY);
    INSERT INTO fleets VALUES ('weavers');";

/// Runs one more migration, as release 9.9.0 might.
fn upgrade(site: &Site, sql: &'static str, is_compatible: bool) -> Result<Schema, DatabaseError> {
    let oldest_version = MIGRATIONS.len() + usize::from(!is_compatible);
    let later = Migration { release: "9.9.0", oldest_version, sqlite: sql, postgres: sql };
    block_on(migrate(&site.database(), &[MIGRATIONS, &[later]].concat()))
}

/// SQLite's files, or how far PostgreSQL's transactions that write have got and what is there.
fn state(site: &Site) -> BTreeMap<String, Vec<u8>> {
    if site.postgres.is_some() {
        let sql = "SELECT pg_snapshot_xmax(pg_current_snapshot())::text UNION ALL
                   SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'";
        return site.texts(sql).into_iter().map(|text| (text, Vec::new())).collect();
    }
    let files = fs::read_dir(site.data()).unwrap().map(|entry| entry.unwrap());
    files
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
        .filter(|(name, _)| name.starts_with("realm.db") && !name.ends_with("-shm"))
        .collect()
}

fn assert_refused_untouched(site: &Site, why: &str) {
    let (before, url) = (state(site), site.url());
    let mut errors = vec![site.refusal(&["--database", &url])];
    for command in ["migrate", "verify", "backup out", "copy --to sqlite:out", "history item:1"] {
        errors.push(site.db_error(&format!("{command} --database {url}")));
    }
    assert!(errors.iter().all(|error| error.contains(why)), "{errors:#?}");
    assert!(state(site) == before && !site.path().join("out").exists());
}

fn the_schema_is_that_of_the_tables(site: Site) {
    let schema = block_on(migrate(&site.database(), MIGRATIONS)).unwrap();
    assert_eq!(schema.version, MIGRATIONS.len());
    let mut expected = BTreeSet::new();
    for table in TABLES {
        for (place, column) in table.columns.iter().enumerate() {
            let kind = match column.kind {
                Kind::Integer => site.choose("INTEGER", "bigint"),
                Kind::Text => site.choose("TEXT", "text C"),
                Kind::Bytes => site.choose("BLOB", "bytea"),
            };
            let name = format!("{}.{}", table.name, column.name);
            expected.insert(format!("{name} {kind} {}", u8::from(column.is_nullable)));
            expected
                .extend((place < table.key_columns).then(|| format!("{name} key {}", place + 1)));
            for &(_, is_unique) in table.indexes.iter().filter(|index| index.0 == place) {
                let [is_unique, is_partial] = [is_unique, column.is_nullable].map(u8::from);
                expected.insert(format!("{name} index {is_unique} {is_partial}"));
            }
        }
    }

    let sqlite = "
        WITH tables AS (SELECT name FROM pragma_table_list WHERE strict)
        SELECT t.name || '.' || c.name || ' ' || c.type || ' ' || (NOT c.\"notnull\" AND NOT c.pk)
        FROM tables t, pragma_table_info(t.name) c
        UNION ALL SELECT t.name || '.' || c.name || ' key ' || c.pk
        FROM tables t, pragma_table_info(t.name) c WHERE c.pk
        UNION ALL SELECT t.name || '.' || c.name || ' index ' || i.\"unique\" || ' ' || i.partial
        FROM tables t, pragma_index_list(t.name) i, pragma_index_info(i.name) c
        WHERE i.origin <> 'pk'";
    let postgres = "
        SELECT concat_ws(' ', table_name || '.' || column_name, data_type, collation_name,
            (is_nullable = 'YES')::int)
        FROM information_schema.columns WHERE table_schema = 'public'
        UNION ALL SELECT relname || '.' || attname || CASE WHEN indisprimary THEN ' key ' || place
            ELSE ' index ' || indisunique::int || ' ' || (indpred IS NOT NULL)::int END
        FROM pg_index, unnest(indkey) WITH ORDINALITY AS k (number, place), pg_class, pg_attribute
        WHERE pg_class.oid = indrelid AND attrelid = indrelid AND attnum = number
        AND relnamespace = 'public'::regnamespace";
    let mut found = site.texts(site.choose(sqlite, postgres));
    found.retain(|line| !line.starts_with("throng_"));
    found.sort();
    assert_eq!(found, Vec::from_iter(expected));
}

fn a_later_schema_that_only_adds_runs(site: Site) {
    site.fill(1);
    assert_eq!(upgrade(&site, ADDITIONS, true).unwrap().version, MIGRATIONS.len() + 1);
    site.sql("UPDATE balances SET frozen = 5");
    let server = site.serve();
    assert_eq!((grant(&server, "later").0, granted(&server)), (200, 2));
    assert_eq!(site.texts("SELECT DISTINCT 'frozen ' || frozen FROM balances"), ["frozen 5"]);
    assert_eq!(site.db("verify")["transactions"], 2);
    assert_eq!(site.db("migrate")["applied"], 0);

    if site.postgres.is_some() {
        assert!(site.db_error("backup out").contains("throng 9.9.0 has added"));
    } else {
        site.db("backup out");
        server.signal(Signal::KILL);
        site.db("restore out --replace");
        assert_eq!(
            site.texts("SELECT DISTINCT name || frozen FROM fleets, balances"),
            ["weavers5"]
        );
    }
}

fn a_later_schema_that_needs_its_release_is_refused_untouched(site: Site) {
    site.fill(1);
    let schema = upgrade(&site, "ALTER TABLE items DROP COLUMN data", false).unwrap();
    assert_eq!(schema.oldest_release, "9.9.0");
    assert_refused_untouched(&site, "it needs throng 9.9.0 or later");
}

#[test]
fn the_log_that_a_later_release_left_is_not_touched_either() {
    let site = Site::sqlite();
    let server = site.serve();
    site.sql("INSERT INTO throng_schema VALUES (99, '9.9.0', 99, '9.9.0')");
    server.signal(Signal::KILL);
    assert!(!state(&site)["realm.db-wal"].is_empty());
    assert_refused_untouched(&site, "it needs throng 9.9.0 or later");
}

fn a_migration_that_fails_leaves_nothing(site: Site) {
    assert_eq!(site.db(&format!("migrate --database {}", site.url()))["applied"], MIGRATIONS.len());
    upgrade(&site, "CREATE TABLE fleets (name TEXT); SELECT nonsense", true).unwrap_err();
    assert_eq!(site.db("verify")["schema_version"], MIGRATIONS.len());
    upgrade(&site, ADDITIONS, true).unwrap();
}

fn a_database_of_something_else_is_refused_untouched(site: Site) {
    if let Some(path) = site.database().path() {
        fs::write(path, "a shopping list\n".repeat(99)).unwrap();
        assert_refused_untouched(&site, "this is not a realm");
        fs::write(path, "").unwrap();
    }
    site.sql("CREATE TABLE accounts (iban TEXT)");
    assert_refused_untouched(&site, "this is not a realm");
}

/// The first statement that could trouble a release that does not know it.
fn first_that_does_not_only_add(sql: &str) -> Option<String> {
    let code: Vec<_> = sql.lines().filter_map(|line| line.split("--").next()).collect();
    let (code, mut new_tables) = (code.join(" ").to_uppercase().replace('(', " ("), Vec::new());
    code.split(';').map(str::trim).map(String::from).find(|statement| {
        let words: Vec<_> = statement.split_whitespace().collect();
        let has = |word| words.contains(&word);
        let is_additive = match words[..] {
            [] | ["CREATE", "INDEX", ..] => true,
            ["CREATE", "TABLE", name, ..] => {
                new_tables.push(name.to_owned());
                !has("REFERENCES")
            }
            ["CREATE", "UNIQUE", "INDEX", _, "ON", name, ..] | ["INSERT", "INTO", name, ..] => {
                new_tables.iter().any(|new| new == name)
            }
            ["ALTER", "TABLE", _, "ADD", "COLUMN", ..] => {
                let constrains = ["UNIQUE", "CHECK", "PRIMARY", "REFERENCES"].into_iter().any(has);
                !constrains && !statement.contains(',') && (!has("NOT") || has("DEFAULT"))
            }
            _ => false,
        };
        !is_additive
    })
}

#[test]
fn each_migration_only_adds_so_that_the_release_before_runs() {
    for (before, migration) in MIGRATIONS.iter().enumerate() {
        assert!((1..=before.max(1)).contains(&migration.oldest_version), "{}", migration.release);
        assert_eq!(first_that_does_not_only_add(migration.sqlite), None);
        assert_eq!(first_that_does_not_only_add(migration.postgres), None);
    }
    assert_eq!(first_that_does_not_only_add(ADDITIONS), None);
    for sql in [
        "DROP TABLE saves",
        "ALTER TABLE items RENAME COLUMN data TO bytes",
        "ALTER TABLE items ADD COLUMN wear INTEGER NOT NULL",
        "ALTER TABLE items ADD COLUMN wear INTEGER, DROP COLUMN data",
        "CREATE UNIQUE INDEX one_each ON items (template)",
        "CREATE TABLE gems (item INTEGER REFERENCES items (id))",
        "CREATE TABLE gems (id INTEGER); UPDATE balances SET amount = 0",
    ] {
        assert!(first_that_does_not_only_add(sql).is_some(), "{sql}");
    }
}
