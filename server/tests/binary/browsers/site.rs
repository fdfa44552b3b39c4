//! The client's files, and the world's assets.

use std::fs;

use tempfile::tempdir;

use crate::rig::{Server, error, fetch, run};

#[test]
fn the_printed_address_has_the_game_or_says_what_to_install() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "", &[]);
    assert!(server.banner.contains(&format!("play     http://{}/\n", server.http_address())));
    let page = fetch(&server, "GET", "/", &[]);
    let wanted = if throng_web::LACK.is_some() { "npm" } else { "main.js" };
    assert!(str::from_utf8(page.body()).unwrap().contains(wanted));
    assert!(
        page.headers()["content-security-policy"]
            .to_str()
            .unwrap()
            .starts_with("default-src 'self'")
    );
    let tag = page.headers()["etag"].to_str().unwrap();
    assert_eq!(fetch(&server, "GET", "/", &[("if-none-match", tag)]).status(), 304);
    assert_eq!(
        fetch(&server, "GET", "/world/icons/bow.svg", &[]).headers()["content-type"],
        "image/svg+xml"
    );
}

#[test]
fn a_studios_client_and_its_assets_are_served_and_nothing_beside_them() {
    let folder = tempdir().unwrap();
    let at = |path| folder.path().join(path);
    run(folder.path(), &["init", "world"]);
    fs::create_dir_all(at("site/deep")).unwrap();
    assert!(
        error(folder.path(), &["serve", "--check", "--client", "site"])
            .contains("has no index.html")
    );
    for file in ["site/index.html", "site/deep/a b.js", "site/.env", "world/assets/.notes"] {
        fs::write(at(file), file).unwrap();
    }
    let server = Server::start(folder.path(), "client = 'site'\nworld = 'world'", &[]);
    for link in ["site/link", "world/assets/link"] {
        std::os::unix::fs::symlink(at("world/world.toml"), at(link)).unwrap();
    }
    assert_eq!(fetch(&server, "GET", "/", &[]).body(), b"site/index.html");
    assert_eq!(fetch(&server, "GET", "/deep/a%20b.js?v=2", &[]).body(), b"site/deep/a b.js");

    let icon = fetch(&server, "GET", "/world/icons/bow.svg", &[]);
    assert_eq!(icon.headers()["content-security-policy"], "sandbox");
    fs::write(at("world/assets/icons/bow.svg"), "new").unwrap();
    let stale = [("if-none-match", icon.headers()["etag"].to_str().unwrap())];
    assert_eq!(fetch(&server, "GET", "/world/icons/bow.svg", &stale).body(), b"new");

    let outside = [
        "/../throng.toml",
        "/%2e%2e%2fthrong.toml",
        "//etc/passwd",
        "/world//etc/passwd",
        "/world/../world.toml",
    ];
    for path in outside.into_iter().chain([
        "/.env",
        "/world/.notes",
        "/link",
        "/world/link",
        "/deep",
        "/a%00b",
        "/main.js",
    ]) {
        assert_eq!(fetch(&server, "GET", path, &[]).status(), 404, "{path}");
    }
}

#[test]
fn an_allowed_origin_may_read_the_login_routes() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "allowed_origins = ['http://localhost:5173']", &[]);
    for (method, origin, is_allowed) in [
        ("OPTIONS", "http://localhost:5173", true),
        ("GET", "http://localhost:5173", true),
        ("OPTIONS", "http://localhost:5174", false),
        ("GET", "http://localhost:5174", false),
    ] {
        let answer = fetch(&server, method, "/api/v1/realms", &[("origin", origin)]);
        assert_eq!(answer.headers().contains_key("access-control-allow-origin"), is_allowed);
        assert!(answer.status() == 200 || !is_allowed);
    }
    fs::write(folder.path().join("bad.toml"), "allowed_origins = ['play.example.com']").unwrap();
    assert!(
        error(folder.path(), &["serve", "--check", "--config", "bad.toml"])
            .contains("bad.toml:1: \"play.example.com\" is no origin")
    );
}
