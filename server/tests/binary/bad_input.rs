//! Each mistake gets one line that says where it is and how to mend it.

use tempfile::tempdir;

use crate::rig::*;

const FREE_PORTS: [&str; 6] =
    ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--admin", "127.0.0.1:0"];

#[test]
fn a_bad_config_names_its_file_and_line() {
    let cases = [
        ("shrads = 2", "unknown field `shrads`"),
        ("shards = \"two\"", "invalid type"),
        ("shards = 65", "use 1 to 64"),
        ("shards = = 2", "docs/operate/configuration.md"),
        ("tick_hz = 0", "use 20 to 120"),
        ("snapshot_hz = 7", "a divisor of the tick rate"),
        ("snapshot_hz = 0", "a divisor of the tick rate"),
        ("view_m = nan", "use 1 to 400"),
        ("speed_m_per_s = inf", "use 0 to 30"),
        ("max_characters = 0", "use 1 to 1000"),
        ("journal_days = 0", "use 1 to 36500"),
        ("max_balance = 0", "use 1 to"),
        ("starting_gold = 5000000000", "use 0 to 4294967296"),
        ("cell_m = 3", "use 0.5, 1, 2 or 4"),
        ("map_side_cells = 4000000000", "4000000000"),
        ("creatures = 4000000000", "use 0 to"),
        ("cores = [99999]", "choose among"),
        ("io = \"epoll\"", "use auto, uring or portable"),
        ("public_addr = \"no port\"", "not a host and a port"),
        ("public_addr = [\"a:1\", \"b\"]", "\"b\" is not a host and a port"),
        ("public_addr = 3565", "text, or a list of texts"),
        ("registration = \"ajar\"", "`open` or `closed`"),
        ("realm_name = \"\"", "use 1 to 64"),
        ("resume_s = 3601", "use 0 to 3600"),
        ("session_s = 0", "use 1 to"),
        ("logins_per_source_per_min = 0", "use 1 to 1000000"),
        ("trusted_proxies = [\"10.0.0.0/33\"]", "no address or range"),
        ("forwarded_header = \"Forwarded\"", "such as X-Forwarded-For"),
        ("tls_key = \"key.pem\"", "name both files"),
        ("tls_certificate = \"absent.pem\"\ntls_key = \"key.pem\"", "absent.pem: cannot read it"),
        ("tls_certificate = \"bad.toml\"\ntls_key = \"bad.toml\"", "give it as PEM"),
        ("listen = \"everywhere\"", "write an IP address and a port"),
    ];
    let folder = tempdir().unwrap();
    for (line, cure) in cases {
        std::fs::write(
            folder.path().join("bad.toml"),
            format!("\u{feff}# A comment\r\nseed = 2\r\n{line}\r\n"),
        )
        .unwrap();
        let error = error(folder.path(), &[&["--config", "bad.toml"], &FREE_PORTS[..]].concat());
        assert!(error.starts_with("error: bad.toml:3: ") && error.contains(cure), "{error}");
    }
    assert!(!folder.path().join("throng-data").exists());
}

#[test]
fn a_config_with_a_bom_crlf_and_blank_lines_reads_like_a_clean_one() {
    let folder = tempdir().unwrap();
    let server = Server::start(
        folder.path(),
        "\u{feff}map_side_cells = 48\r\ntick_hz = 30\r\nshards = 5\r\n\r\n\r\n",
        &["--shards", "3"],
    );
    assert!(
        server.banner.contains("48 x 48 cells, 30 Hz") && server.banner.contains("shards   3"),
        "{}",
        server.banner
    );
}

#[test]
fn a_bad_flag_or_file_is_named() {
    let folder = tempdir().unwrap();
    std::fs::write(
        folder.path().join("huge.map"),
        "type octile\nheight 900000\nwidth 900000\nmap\n",
    )
    .unwrap();
    std::fs::write(folder.path().join("walls.map"), "type octile\nheight 1\nwidth 1\nmap\n@\n")
        .unwrap();
    let cases: [(&[&str], &str); 10] = [
        (&["serve", "--shrads", "2"], "--shards"),
        (&["serve", "--shards", "0"], "--shards: shards cannot be 0"),
        (&["serve", "--config", "absent.toml"], "absent.toml: cannot read it"),
        (&["serve", "--map", "walls.map"], "--map: the map \"walls\" has no walkable cell"),
        (&["serve", "--data", "walls.map/data"], "cannot use it as the data folder"),
        (&["map", "info", "huge.map"], "huge.map:"),
        (&["bench", "sprint"], "ingress, world, crowd, full"),
        (&["bench", "world", "--map", "huge.map"], "huge.map:"),
        (&["bots", "--players", "0"], "--players"),
        (&["bots"], "no server is running"),
    ];
    for (arguments, expected) in cases {
        let ports = if arguments[0] == "serve" { &FREE_PORTS[..] } else { &[] };
        let error = error(folder.path(), &[arguments, ports].concat());
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_second_server_is_refused_the_port_and_the_data_folder() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "map_side_cells = 32\nshards = 2", &[]);
    let busy = error(
        folder.path(),
        &[
            "--shards",
            "2",
            "--data",
            "other",
            "--listen",
            server.address(),
            "--http",
            "127.0.0.1:0",
            "--admin",
            "127.0.0.1:0",
        ],
    );
    assert!(
        busy.contains(&format!("cannot listen on {}", server.address()))
            && busy.contains("choose another"),
        "{busy}"
    );
    assert!(error(folder.path(), &FREE_PORTS).contains("another server is using this data folder"));
    assert!(server.join(1).me().is_some());
}
