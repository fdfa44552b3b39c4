//! The C and C# examples, against the library that Cargo has built beside this test.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::tempdir;

use super::{studio, words};
use crate::rig::{Server, is_installed, report};

const CONFIG: &str = "guests = true\nshards = 2\ntimeout_s = 120";
const STRICT: &str = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -g";

fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../client").join(path)
}

fn libraries() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().into()
}

fn succeed(folder: &Path, command: &mut Command) -> String {
    let output = command.current_dir(folder).env("LD_LIBRARY_PATH", libraries()).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {said}");
    eprintln!("{said}");
    said
}

#[test]
fn the_c_example_logs_in_crosses_a_border_and_casts_and_is_clean_under_valgrind() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let compiler = |name| {
        let mut command = Command::new(name);
        command.args(words(STRICT)).arg("-I").arg(source("c/include"));
        command
    };
    succeed(
        folder,
        compiler("c++").args(words("-x c++ -fsyntax-only -include throng_messages.h /dev/null")),
    );
    for (program, library) in [("static", "-l:libthrong_c.a"), ("shared", "-lthrong_c")] {
        let linked = [library, "-lm", "-o", program];
        succeed(
            folder,
            compiler("cc")
                .arg("-std=c99")
                .arg(source("c/examples/walk.c"))
                .arg("-L")
                .arg(libraries())
                .args(linked),
        );
    }
    let server = Server::start(folder, CONFIG, &[]);
    let url = format!("http://{}", server.http_address());
    let mut runs = vec![succeed(
        folder,
        Command::new(folder.join("static")).args([&url, "Ada", "ada", "correct horse"]),
    )];
    if is_installed("valgrind") {
        let flags = words(
            "--error-exitcode=9 --leak-check=full --errors-for-leak-kinds=definite,indirect,possible ./shared",
        );
        runs.push(succeed(folder, Command::new("valgrind").args(flags).args([&url, "Bo"])));
    }
    for said in runs {
        assert!(
            ["crossed to shard", "cast heal", "heard \"Made it.\""]
                .iter()
                .all(|it| said.contains(it)),
            "{said}"
        );
    }
}

#[test]
fn the_other_calls_of_the_c_library_work() {
    let folder = studio();
    let folder = folder.path();
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/binary/tools/calls.c");
    let mut compiler = Command::new("cc");
    compiler.args(words(STRICT)).arg("-I").arg(source("c/include")).arg(program);
    succeed(folder, compiler.arg("-L").arg(libraries()).args(words("-lthrong_c -o calls")));
    report(folder, &words("pack world --client --out client.pack"));
    let key = report(folder, &words("check client.pack"))["pack"]["key"].take();
    let server = Server::start(folder, CONFIG, &["--world", "world"]);
    let url = format!("http://{}", server.http_address());
    let arguments = [&url, key.as_str().unwrap(), env!("CARGO_PKG_VERSION")];
    succeed(folder, Command::new(folder.join("calls")).args(arguments));
}

#[test]
fn the_csharp_example_does_the_same_and_leaves_no_garbage_in_a_frame() {
    if !is_installed("dotnet") {
        return;
    }
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let dotnet = || {
        let mut command = Command::new("dotnet");
        command.env("DOTNET_CLI_TELEMETRY_OPTOUT", "1").env("DOTNET_NOLOGO", "1");
        command
    };
    // It needs no package, so this empty folder is the only source.
    let flags =
        ["--disable-build-servers", "--artifacts-path", folder.to_str().unwrap(), "--source"];
    succeed(folder, dotnet().arg("build").arg(source("csharp/Walk")).args(flags).arg(folder));
    let server = Server::start(folder, CONFIG, &[]);
    let url = format!("http://{}", server.http_address());
    let said = succeed(
        folder,
        dotnet().args(["bin/Walk/debug/Walk.dll", &url, "Ada", "ada", "correct horse"]),
    );
    for line in [
        "crossed to shard",
        "cast Heal, whose icon has",
        "the account now keeps healing_potion",
        "left 0 bytes",
    ] {
        assert!(said.contains(line), "{said}");
    }
}
