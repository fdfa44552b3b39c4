//! Credentials, TLS and traces between nodes, and what is said when they are set up wrongly.

use std::fs;
use std::net::TcpListener;

use rustix::process::Signal;

use super::*;
use crate::accounts::tls::issue;
use crate::operations::monitoring::collect;
use crate::rig;

#[test]
fn both_links_take_credentials_and_tls_and_a_trace_crosses_them() {
    let (files, [root, chain, key]) = (tempfile::tempdir().unwrap(), issue());
    let [root_file, stranger, chain_file, key_file] =
        [("root", &root), ("stranger", &issue()[0]), ("chain", &chain), ("key", &key)].map(
            |(name, pem)| {
                fs::write(files.path().join(name), pem).unwrap();
                files.path().join(name).display().to_string()
            },
        );
    let tls = format!(
        "tls {{ cert_file: '{chain_file}', key_file: '{key_file}', ca_file: '{root_file}', verify: true }}"
    );
    let additions =
        [("server.crt", &chain[..]), ("server.key", &key), ("postgresql.conf", "ssl = on\n")];
    let Some((nats, postgres)) =
        Nats::new("127.0.0.1", &tls).zip(Postgres::with("127.0.0.1", &additions))
    else {
        return;
    };
    let (ground, collector) =
        (Ground::on(nats, postgres), TcpListener::bind("127.0.0.1:0").unwrap());
    let own = format!("nats_certificate = '{chain_file}'\nnats_key = '{key_file}'\n");
    let config = format!(
        "nats_ca = '{root_file}'\n{own}otlp_endpoint = 'http://{}'",
        collector.local_addr().unwrap()
    );
    let database = format!("{}?sslmode=verify-full&sslrootcert=", ground.database_url(0));
    let realm = ground.start("realm-0-a", &format!("{config}\ndatabase = '{database}{root_file}'"));
    let ([login, _world], spans) =
        (["login", "world"].map(|name| ground.start(name, &config)), collect(collector));
    assemble(&login, 3);
    drop(play(&login, &realm, "Ada", Options::default()));
    let sessions = "SELECT ssl::text FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'throng realm'";
    assert_eq!(ground.texts(0, sessions), ["true"]);

    let url = ground.nats.url();
    for (role, nats, more, cause) in [
        ("world", url.replace("open", "shut"), config.clone(), "check the user and the password"),
        ("world", url.clone(), format!("nats_ca = '{stranger}'\n{own}"), "nats_ca if it has TLS"),
        ("world", url.clone(), format!("nats_ca = '{root_file}'"), "cannot connect to NATS"),
        (
            "world",
            url.clone(),
            format!("nats_credentials = '{root_file}x'"),
            "nats_credentials: cannot read",
        ),
        (
            "realm",
            url.clone(),
            format!("{config}\ndatabase = '{database}{stranger}'"),
            "certificate",
        ),
    ] {
        fs::write(
            files.path().join("bad.toml"),
            format!("role = '{role}'\nnats = '{nats}'\n{more}"),
        )
        .unwrap();
        let output = rig::run(
            files.path(),
            &["--config", "bad.toml", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0"],
        );
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            !output.status.success() && said.contains(cause) && !said.contains("sesame"),
            "{said}"
        );
    }

    // A span's id is the field 0x12 of 8 bytes, and its parent's the field 0x22.
    assert!([login, realm].into_iter().all(|node| node.signal(Signal::TERM).success()));
    let bodies = Vec::from_iter(spans.try_iter());
    let ids = |node: &[u8], field: u8| {
        let own = bodies.iter().filter(|it| it.windows(node.len()).any(|it| it == node));
        Vec::from_iter(
            own.flat_map(|it| it.windows(10))
                .filter(|it| it[..2] == [field, 8])
                .map(|it| it[2..].to_vec()),
        )
    };
    let (spans, parents) = (ids(b"\x05login", 0x12), ids(b"realm-0-a", 0x22));
    assert!(parents.iter().filter(|it| spans.contains(it)).count() >= 4);
}

#[test]
fn a_node_that_is_set_up_wrongly_says_how() {
    let folder = tempfile::tempdir().unwrap();
    let node = "role = 'world'\nnats = 'nats://127.0.0.1:1'";
    for (config, cause) in [
        ("role = 'world'".into(), "a node needs NATS"),
        ("role = 'king'".into(), "login"),
        ("nats = 'nats://127.0.0.1:1'".into(), "add --role"),
        ("role = 'login'\nnats = 'http://x:sesame@y'".into(), "names no NATS server"),
        (node.replace("world", "realm"), "cannot be in SQLite"),
        (format!("{node}\nlease_s = 1"), "use 5 to 600"),
        (format!("{node}\nname = 'a.b'"), "name cannot be"),
        (format!("{node}\nnode_maps = ['moon']"), "no map \"moon\""),
        (format!("{node}\nrealms = [1, 1]"), "named twice"),
        (format!("{node}\nnats_key = 'bad.toml'"), "go together"),
    ] {
        fs::write(folder.path().join("bad.toml"), &config).unwrap();
        let error = rig::error(folder.path(), &["--config", "bad.toml", "--check"]);
        assert!(error.contains(cause) && !error.contains("sesame"), "{config}: {error}");
    }
}

#[test]
fn a_database_with_characters_keeps_its_realms_number() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), "shards = 1\nrealm_id = 3", &[]);
    assert_eq!(server.account("Ada").create("Ada").unwrap().id, (3 << 40) + 1);
    server.signal(Signal::TERM);
    let mut server = Server::start(folder.path(), "shards = 1\nrealm_id = 4", &[]);
    assert!(!server.wait().success() && server.log().contains("set realm_id = 3"));
    let server = Server::start(folder.path(), "shards = 1", &[]);
    assert_eq!(server.account("Bob").create("Bob").unwrap().id, (3 << 40) + 2);
}
