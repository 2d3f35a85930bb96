//! Another maker's server, on loopback, that cannot outlive the test.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::{Ipv4Addr, TcpListener},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        LazyLock,
        atomic::{AtomicU16, Ordering},
    },
    time::{Duration, Instant},
};

const START_LIMIT: Duration = Duration::from_secs(90);
const READY_POLL: Duration = Duration::from_millis(20);

/// Takes a line for each start or stop. Its input ends however the test does, even by SIGKILL, and
/// it then stops the program and removes its files.
const KEEPER: &str = r#"
    trap '' PIPE
    stop() { [ -z "$pid" ] || { kill -s "$SIGNAL" "$pid"; wait "$pid"; }; pid=; }
    pid=
    while read -r order; do
        stop
        if [ "$order" = start ]; then "$@" </dev/null >>log 2>&1 & pid=$!; fi
        echo
    done
    stop
    rm -rf "$FOLDER" $LITTER
"#;

pub struct Daemon {
    keeper: Child,
    pub folder: PathBuf,
}

impl Daemon {
    /// `describe` is given an empty folder, and adds the program and its arguments. `signal` stops
    /// it, and `litter` is what it leaves outside that folder.
    pub fn new(signal: &str, litter: &str, describe: impl FnOnce(&Path, &mut Command)) -> Self {
        let folder = tempfile::TempDir::with_prefix("jobsheet-daemon-").unwrap();
        let mut keeper = Command::new("sh");
        keeper.args(["-c", KEEPER, "keeper"]).env_clear();
        keeper.env("PATH", std::env::var_os("PATH").unwrap());
        keeper.envs([("SIGNAL", signal), ("LITTER", litter)]);
        keeper.env("FOLDER", folder.path()).current_dir(&folder);
        // In a group of its own, so that Ctrl-C leaves it to clear up.
        keeper.process_group(0).stderr(Stdio::null());
        keeper.stdin(Stdio::piped()).stdout(Stdio::piped());
        describe(folder.path(), &mut keeper);
        Self {
            keeper: keeper.spawn().unwrap(),
            folder: folder.keep(),
        }
    }

    pub fn start(&mut self, mut is_ready: impl FnMut() -> bool) {
        self.order("start");
        let began = Instant::now();
        while !is_ready() {
            assert!(began.elapsed() < START_LIMIT, "no start:\n{}", self.log());
            std::thread::sleep(READY_POLL);
        }
    }

    pub fn stop(&mut self) {
        self.order("stop");
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.join("log")).unwrap_or_default()
    }

    fn order(&mut self, order: &str) {
        writeln!(self.keeper.stdin.as_ref().unwrap(), "{order}").unwrap();
        let mut answers = BufReader::new(self.keeper.stdout.as_mut().unwrap());
        assert_eq!(answers.read_line(&mut String::new()).unwrap(), 1);
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.keeper.wait();
    }
}

/// Where `name` really is, so that the programs beside it can be found.
pub fn program(name: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    let found = std::env::split_paths(&path).find_map(|it| it.join(name).canonicalize().ok());
    found.unwrap_or_else(|| panic!("{name} is missing; run scripts/setup --test and . scripts/env"))
}

/// One that is free, as is the one 10,000 above it, which SeaweedFS takes too. Both are below those
/// that the system hands out, so that neither is taken while its server is stopped.
pub fn free_port() -> u16 {
    static NEXT: LazyLock<AtomicU16> = LazyLock::new(|| fastrand::u16(11_000..20_000).into());
    let is_free = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok();
    let mut ports = std::iter::repeat_with(|| NEXT.fetch_add(1, Ordering::Relaxed));
    (ports.find(|&port| is_free(port) && is_free(port + 10_000))).unwrap()
}
