//! The SQL store does what `store/mod.rs` says, and so what the store in memory does.

use std::ops::Range;

use fastrand::Rng;
use throng_realm::store::sql::{IfMissing, Problem, SqlStore};
use throng_realm::store::{
    Cells, Filter, Found, Job, Kind, MemoryStore, Read, StoreError, TABLES, Table, Value, Write,
};

use super::site::{Site, block_on, table};

on_both_engines!(
    every_table_keeps_what_memory_keeps,
    a_rejected_commit_leaves_nothing,
    the_first_job_takes_the_write_lock,
    one_store_has_the_database_at_a_time,
);

/// Keys and unique columns are made of `serial`, and the rest is random.
fn row(table: &Table, serial: i64, rng: &mut Rng) -> Cells {
    let cell = |(place, column): (usize, &throng_realm::store::Column)| {
        let is_fixed = place < table.key_columns || table.indexes.contains(&(place, true));
        let is_shared = place == 0 && table.key_columns == 2;
        let number = match () {
            () if is_shared => serial / 3,
            () if is_fixed => serial,
            () => [0, -1, i64::MIN, i64::MAX, rng.i64(..), rng.i64(0..9)][rng.usize(..6)],
        };
        match column.kind {
            _ if column.is_nullable && rng.bool() => Value::Null,
            Kind::Integer => Value::Integer(number),
            Kind::Text if number == 0 => Value::Text(String::new()),
            Kind::Text => Value::Text(format!("Å'?\"$1\\{{,🐉{number}")),
            Kind::Bytes if is_fixed => Value::Bytes(spread(number)),
            Kind::Bytes => Value::Bytes((0..rng.usize(..4)).map(|_| rng.u8(..2) * 255).collect()),
        }
    };
    table.columns.iter().enumerate().map(cell).collect()
}

/// Bytes of several lengths, low and high, that no other number has.
fn spread(number: i64) -> Vec<u8> {
    let zeros = vec![0; number as usize % 3];
    [&(number as u16).wrapping_mul(40_503).to_be_bytes()[..], &zeros].concat()
}

fn commit(table: &'static Table, deletes: &[Cells], updates: &[Cells], inserts: &[Cells]) -> Job {
    let deletes = deletes.iter().map(|cells| table.key(cells)).collect();
    Job::Commit(vec![Write { table, deletes, updates: updates.into(), inserts: inserts.into() }])
}

fn any_of(table: &'static Table, column: usize, rows: &[Cells]) -> Job {
    let mut values: Vec<_> = rows.iter().map(|cells| cells[column].clone()).collect();
    values.retain(|value| *value != Value::Null);
    values.sort();
    values.dedup();
    Job::Read(vec![Read { table, column, filter: Filter::AnyOf(values) }])
}

fn sorted(found: Result<Found, StoreError>) -> Vec<(usize, Cells)> {
    let mut rows: Vec<_> = found.unwrap().into_iter().map(|(it, row)| (it.number, row)).collect();
    rows.sort();
    rows
}

async fn open(site: &Site) -> SqlStore {
    SqlStore::open(&site.database(), IfMissing::Create).await.unwrap()
}

fn every_table_keeps_what_memory_keeps(site: Site) {
    block_on(async {
        let (mut store, mut memory) = (open(&site).await, MemoryStore::default());
        let mut rng = Rng::with_seed(1);
        let mut both = async |job: &dyn Fn() -> Job| {
            let found = sorted(store.carry_out(job()).await);
            assert_eq!(found, sorted(memory.carry_out(job())));
            found.len()
        };
        for &table in TABLES {
            // These counts take statements of several sizes.
            let [old, new] =
                [(); 2].map(|()| (1..=600).map(|it| row(table, it, &mut rng)).collect::<Vec<_>>());
            both(&|| commit(table, &[], &[], &old[..531])).await;
            both(&|| commit(table, &old[..7], &new[10..311], &new[531..])).await;
            both(&|| commit(table, &old[400..401], &new[402..403], &new[..1])).await;
            assert_eq!(both(&|| any_of(table, 0, &old)).await, 593, "{}", table.name);
            both(&|| any_of(table, 0, &[])).await;
            for &(column, _) in table.indexes {
                assert!(both(&|| any_of(table, column, &new)).await > 0);
                if table.columns[column].kind == Kind::Integer {
                    let up_to = |limit| Filter::UpTo { value: 3, limit };
                    let job = |limit| Job::Read(vec![Read { table, column, filter: up_to(limit) }]);
                    // A part of the key repeats less.
                    assert!(both(&|| job(8)).await == 8 || column < table.key_columns);
                    both(&|| job(1000)).await;
                }
                if table.columns[column].kind == Kind::Bytes
                    && table.indexes.contains(&(column, true))
                {
                    let job = |spans: &[Range<Vec<u8>>], limit| {
                        let filter = Filter::Within { spans: spans.into(), limit };
                        Job::Read(vec![Read { table, column, filter }])
                    };
                    let stripes: Vec<_> =
                        (0..21).map(|it| vec![12 * it]..vec![12 * it + 6]).collect();
                    assert_eq!(both(&|| job(&stripes, 3)).await, 63);
                    let (all, one) = (vec![]..vec![255; 9], spread(20));
                    assert_eq!(both(&|| job(&[all.clone(), all.clone()], 1000)).await, 2 * 593);
                    // A span has its start, and not its end.
                    let ends = [
                        one.clone()..[&one[..], &[0]].concat(),
                        one.clone()..one,
                        all.end..all.start,
                    ];
                    assert_eq!(both(&|| job(&ends, 5)).await, 1);
                }
            }
        }
    });
}

fn a_rejected_commit_leaves_nothing(site: Site) {
    block_on(async {
        let (mut store, characters) = (open(&site).await, table("characters"));
        let rows: Vec<_> = (1..=3).map(|it| row(characters, it, &mut Rng::with_seed(2))).collect();
        let with = |column: usize, value: &Value| {
            let mut cells = rows[2].clone();
            cells[column] = value.clone();
            [rows[1].clone(), cells]
        };
        store.carry_out(commit(characters, &[], &[], &rows[..1])).await.unwrap();
        for job in [
            commit(characters, &[], &[], &with(0, &rows[0][0])),
            commit(characters, &[], &[], &with(3, &rows[0][3])),
            commit(characters, &rows[..1], &[], &with(2, &Value::Null)),
            commit(characters, &rows[..1], &rows[2..], &rows[1..2]),
        ] {
            assert!(matches!(store.carry_out(job).await, Err(StoreError::Rejected(_))));
            let found = sorted(store.carry_out(any_of(characters, 0, &rows)).await);
            assert_eq!(found, [(characters.number, rows[0].clone())]);
        }
    });
}

fn the_first_job_takes_the_write_lock(site: Site) {
    block_on(async {
        let (mut store, mut other) = (open(&site).await, site.connect().await);
        other.run(site.choose("PRAGMA busy_timeout = 0", "SET lock_timeout = 1")).await.unwrap();
        store.carry_out(any_of(table("items"), 0, &[])).await.unwrap();
        assert!(other.run("UPDATE realm SET commits = 1").await.is_err());
        store.carry_out(Job::Commit(Vec::new())).await.unwrap();

        // A read sees the commit that was under way when it was asked for.
        other.run("BEGIN; UPDATE realm SET commits = 7").await.unwrap();
        let read = store.carry_out(any_of(table("realm"), 0, &[vec![Value::Integer(0)]]));
        let (found, committed) = tokio::join!(read, async {
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
            other.run("COMMIT").await
        });
        committed.unwrap();
        assert_eq!(sorted(found)[0].1[2], Value::Integer(7));
    });
}

fn one_store_has_the_database_at_a_time(site: Site) {
    block_on(async {
        let refused = SqlStore::open(&site.database(), IfMissing::Refuse).await.err().unwrap();
        assert!(matches!(refused.problem, Problem::Missing));
        open(&site).await.close().await;
        drop(open(&site).await);
        SqlStore::open(&site.database(), IfMissing::Refuse).await.unwrap();
    });
}

#[test]
fn commits_are_synchronous_whatever_postgres_is_set_to() {
    let Some(site) = Site::postgres() else { return };
    site.sql("ALTER DATABASE postgres SET synchronous_commit = off");
    let setting =
        || block_on(async { site.connect().await.texts("SHOW synchronous_commit").await });
    assert_eq!(setting().unwrap(), ["on"]);
    site.sql("ALTER DATABASE postgres SET synchronous_commit = local");
    assert_eq!(setting().unwrap(), ["on"]);
    site.sql("ALTER DATABASE postgres SET synchronous_commit = remote_apply");
    assert_eq!(setting().unwrap(), ["remote_apply"]);
}

#[test]
fn sqlite_syncs_its_log_at_each_commit() {
    let site = Site::sqlite();
    block_on(async {
        open(&site).await.close().await;
        let sql = "SELECT journal_mode || synchronous FROM pragma_journal_mode, pragma_synchronous";
        assert_eq!(site.connect().await.texts(sql).await.unwrap(), ["wal2"]);
    });
}
