//! The connection to PostgreSQL breaks at a commit. The transaction still takes place once.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use super::site::{SMALL, Site, grant, granted, realm_stats};
use crate::rig::{Server, eventually};

/// What the proxy does with the next commit of a transaction whose id starts with `marked`.
#[derive(Clone, Copy)]
enum Fault {
    CutBefore,
    /// PostgreSQL gets the commit, and its session stays open.
    CutAfter,
    /// Both ends stay open, and nothing more passes.
    Hang,
}

/// Returns its port.
fn proxy(postgres_port: u16, fault: Arc<Mutex<Option<Fault>>>) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let (postgres, fault) =
                (TcpStream::connect(("127.0.0.1", postgres_port)), fault.clone());
            thread::spawn(move || relay(client, postgres?, &fault));
        }
    });
    port
}

fn relay(
    mut client: TcpStream,
    mut postgres: TcpStream,
    fault: &Mutex<Option<Fault>>,
) -> std::io::Result<()> {
    client.set_nodelay(true).and(postgres.set_nodelay(true))?;
    let (mut from, mut to) = (postgres.try_clone()?, client.try_clone()?);
    let replies = thread::spawn(move || std::io::copy(&mut from, &mut to));
    let (mut buffer, mut is_marked) = (vec![0; 1 << 16], false);
    while let length @ 1.. = client.read(&mut buffer)? {
        let bytes = &buffer[..length];
        let has = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
        is_marked |= has(b"operator/marked");
        let is_commit = has(b"COMMIT\0");
        match (is_commit && is_marked).then(|| fault.lock().unwrap().take()).flatten() {
            None => postgres.write_all(bytes)?,
            Some(Fault::CutBefore) => return client.shutdown(Shutdown::Both),
            Some(Fault::CutAfter) => {
                return client.shutdown(Shutdown::Both).and_then(|()| postgres.write_all(bytes));
            }
            Some(Fault::Hang) => return replies.join().unwrap().map(drop),
        }
        is_marked &= !is_commit;
    }
    postgres.shutdown(Shutdown::Both)
}

fn serve_through_proxy(site: &Site) -> (Server<'_>, Arc<Mutex<Option<Fault>>>) {
    let (port, fault) = (site.postgres.as_ref().unwrap().port(), Arc::default());
    let through = format!(":{}/", proxy(port, Arc::clone(&fault)));
    let url = site.url().replace(&format!(":{port}/"), &through) + "?sslmode=disable";
    (Server::start(site.path(), SMALL, &["--database", &url]), fault)
}

#[test]
fn a_commit_whose_reply_is_lost_is_looked_up() {
    let Some(site) = Site::postgres() else { return };
    let (server, fault) = serve_through_proxy(&site);
    let suffer = |what, id: &str, number: u64| {
        *fault.lock().unwrap() = Some(what);
        let (status, receipt) = grant(&server, id);
        assert!(status == 200 && receipt["repeat"] == false, "{receipt}");
        assert_eq!((receipt["transaction"].as_u64(), granted(&server)), (Some(number), number));
        assert!(fault.lock().unwrap().is_none());
        realm_stats(&server)["found_committed"].as_u64().unwrap()
    };
    assert_eq!(suffer(Fault::CutBefore, "marked-1", 1), 0);
    let found = suffer(Fault::CutAfter, "marked-2", 2);
    assert!(found > 0);

    // The server is back while this commit is still under way.
    site.sql(
        "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN PERFORM pg_sleep(0.7); RETURN NULL; END';
         CREATE CONSTRAINT TRIGGER slow AFTER INSERT ON transactions
             INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION dawdle()",
    );
    assert!(suffer(Fault::CutAfter, "marked-3", 3) > found);
    assert_eq!(site.db("verify")["transactions"], 3);
}

#[test]
fn a_connection_that_hangs_is_given_up() {
    let Some(site) = Site::postgres() else { return };
    let (server, fault) = serve_through_proxy(&site);
    *fault.lock().unwrap() = Some(Fault::Hang);
    let (status, refusal) = grant(&server, "marked");
    assert_eq!((status, refusal["error"].as_str()), (503, Some("pending")));
    eventually(|| grant(&server, "marked").0 == 200);
    assert!(server.log().contains("no answer within"), "{}", server.log());
    assert_eq!(granted(&server), 1);
}
