//! A private PostgreSQL cluster, in a temporary folder and on a free loopback port.

use std::fs::{self, DirBuilder, File};
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;

use crate::rig::eventually;

/// With this in the environment, a test fails instead of skipping PostgreSQL.
const REQUIRED: &str = "THRONG_TEST_REQUIRE_POSTGRES";

/// PostgreSQL does not run as root, so root runs it as `nobody`.
const NOBODY: u32 = 65534;

pub const PASSWORD: &str = "sesame-4711";

pub struct Postgres {
    programs: PathBuf,
    folder: TempDir,
    host: String,
    port: u16,
    postmaster: Option<Child>,
}

impl Postgres {
    /// Makes a cluster and starts it. Without PostgreSQL, it says that the test is skipped.
    pub fn new() -> Option<Self> {
        Self::with("127.0.0.1", &[])
    }

    /// On that address, with these texts added to its files.
    pub fn with(host: &str, additions: &[(&str, &str)]) -> Option<Self> {
        let Some(programs) = programs() else {
            assert!(std::env::var_os(REQUIRED).is_none(), "PostgreSQL is not installed");
            skip("PostgreSQL is not installed (apt-get install postgresql)");
            return None;
        };
        let folder = tempfile::tempdir().unwrap();
        hand_over(folder.path());
        let mut cluster =
            Self { programs, folder, host: host.into(), port: free_port(), postmaster: None };
        cluster.initialise();
        for (name, text) in additions {
            let path = cluster.folder.path().join("data").join(name);
            let mut file =
                File::options().append(true).create(true).mode(0o600).open(&path).unwrap();
            file.write_all(text.as_bytes()).unwrap();
            hand_over(&path);
        }
        cluster.start();
        Some(cluster)
    }

    /// That of an empty database, with a password in it.
    pub fn url(&self) -> String {
        format!("postgres://throng:{PASSWORD}@{}:{}/postgres", self.host, self.port)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Starts it on the same port, and returns once it has recovered.
    pub fn start(&mut self) {
        assert!(self.postmaster.is_none(), "it is running");
        let pid_file = self.folder.path().join("data/postmaster.pid");
        eventually(|| {
            // It exits at once while a process of the killed one still has its shared memory.
            if self.postmaster.as_mut().is_none_or(|it| it.try_wait().unwrap().is_some()) {
                self.postmaster = Some(self.spawn());
            }
            let pid = self.postmaster.as_ref().unwrap().id().to_string();
            let text = fs::read_to_string(&pid_file).unwrap_or_default();
            text.lines().next() == Some(&pid) && text.trim_end().ends_with("ready")
        });
    }

    /// Sends SIGKILL to the postmaster and to each of its children.
    pub fn kill(&mut self) {
        self.freeze();
        self.signal(Signal::KILL);
        self.postmaster.take().unwrap().wait().unwrap();
    }

    /// Stops all of its processes, so that connections hang.
    pub fn freeze(&self) {
        let postmaster = Pid::from_child(self.postmaster.as_ref().expect("it is running"));
        // A stopped postmaster starts no child and reaps none, so their ids stay theirs.
        kill_process(postmaster, Signal::STOP).unwrap();
        eventually(|| status(postmaster).is_none_or(|(state, _)| state == "T" || state == "Z"));
        self.signal(Signal::STOP);
    }

    pub fn thaw(&self) {
        self.signal(Signal::CONT);
    }

    /// `initdb` takes a second or two, so it runs once and later clusters get copies of its files.
    fn initialise(&self) {
        static FILES: OnceLock<Vec<(PathBuf, Option<Vec<u8>>)>> = OnceLock::new();
        let root = self.folder.path();
        let files = FILES.get_or_init(|| {
            fs::write(root.join("password"), PASSWORD).unwrap();
            hand_over(&root.join("password"));
            let arguments = "-D data -U throng -A password --pwfile password -E UTF8 --locale C -N";
            let made = self.command("initdb").args(arguments.split(' ')).output().unwrap();
            assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
            let (mut files, mut pending) = (Vec::new(), vec![PathBuf::from("data")]);
            while let Some(path) = pending.pop() {
                let entries = fs::read_dir(root.join(&path)).into_iter().flatten();
                pending.extend(entries.map(|entry| path.join(entry.unwrap().file_name())));
                files.push((path.clone(), fs::read(root.join(path)).ok()));
            }
            files
        });
        for (path, bytes) in files.iter().map(|(path, bytes)| (root.join(path), bytes)) {
            match bytes {
                Some(bytes) => fs::write(&path, bytes).unwrap(),
                None => DirBuilder::new().recursive(true).mode(0o700).create(&path).unwrap(),
            }
            hand_over(&path);
        }
    }

    fn signal(&self, signal: Signal) {
        let postmaster = Pid::from_child(self.postmaster.as_ref().expect("it is running"));
        let children = fs::read_dir("/proc")
            .unwrap()
            .filter_map(|entry| Pid::from_raw(entry.ok()?.file_name().to_str()?.parse().ok()?))
            .filter(|pid| status(*pid).is_some_and(|(_, parent)| parent == Some(postmaster)));
        for pid in children.chain([postmaster]) {
            let _ = kill_process(pid, signal);
        }
    }

    fn spawn(&self) -> Child {
        let log = File::options().append(true).create(true).open(self.folder.path().join("log"));
        self.command("postgres")
            .args(["-D", "data", "-h", &self.host, "-k", "", "-p", &self.port.to_string()])
            .args(["-c", "shared_buffers=32MB", "-c", "dynamic_shared_memory_type=mmap"])
            .stdout(Stdio::null())
            .stderr(log.unwrap())
            .spawn()
            .unwrap()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.current_dir(self.folder.path()).env_clear().stdin(Stdio::null());
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        if self.postmaster.is_some() {
            self.thaw();
        }
        if let Some(mut postmaster) = self.postmaster.take() {
            // An immediate shutdown, which still frees its System V memory.
            let _ = kill_process(Pid::from_child(&postmaster), Signal::QUIT);
            let _ = postmaster.wait();
        }
    }
}

/// Gives a file to the user who runs PostgreSQL.
pub fn hand_over(path: &Path) {
    if geteuid().is_root() {
        std::os::unix::fs::chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
    }
}

/// Says what the current test leaves out, past the harness, which would hide it.
pub fn skip(reason: &str) {
    let line = format!("skipped {}: {reason}\n", std::thread::current().name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// The folder of Debian's newest version, or else one on the `PATH`.
fn programs() -> Option<PathBuf> {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut folders: Vec<_> = versions.map(|version| version.path().join("bin")).collect();
    folders.sort_by(|one, other| other.cmp(one));
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    folders.into_iter().find(|it| it.join("initdb").exists() && it.join("postgres").exists())
}

/// One below those that the kernel hands out, so that no socket takes it while the cluster is down.
pub fn free_port() -> u16 {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let next =
        || 10_000 + (std::process::id() * 101 + TRIED.fetch_add(1, Ordering::Relaxed)) % 20_000;
    let mut ports = std::iter::repeat_with(|| next() as u16);
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

/// A process's state and its parent.
fn status(pid: Pid) -> Option<(String, Option<Pid>)> {
    let text = fs::read_to_string(Path::new("/proc").join(pid.to_string()).join("stat")).ok()?;
    let mut fields = text.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.into(), Pid::from_raw(fields.next()?.parse().ok()?)))
}
