//! A real PostgreSQL server.

use super::daemon::{Daemon, free_port, program};
use std::{
    fs,
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::Command,
};

pub const DATABASE_PASSWORD: &str = "swordfish";
/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65_534;

/// Nothing here cuts the power, so nothing need reach the disk.
const SETTINGS: &str = "listen_addresses = '127.0.0.1'
    fsync = off
    full_page_writes = off
    max_connections = 400
    shared_buffers = 32MB
    dynamic_shared_memory_type = mmap
";

pub struct Postgres {
    daemon: Daemon,
    pub port: u16,
}

impl Postgres {
    pub fn new() -> Self {
        let port = free_port();
        // SIGQUIT is a crash: nothing is written out, and the next start recovers from the log.
        let daemon = Daemon::new("QUIT", "", |folder, keeper| {
            let mut initdb = Command::new(tool("initdb"));
            if folder.metadata().unwrap().uid() == 0 {
                chown(folder, Some(NOBODY), Some(NOBODY)).unwrap();
                initdb.uid(NOBODY).gid(NOBODY);
                keeper.uid(NOBODY).gid(NOBODY);
            }
            write(folder, "password", DATABASE_PASSWORD);
            let options = "-D data -U jobsheet -E UTF8 --locale C --no-sync --pwfile password \
                --auth-local trust --auth-host scram-sha-256";
            run(initdb.args(options.split(' ')).current_dir(folder));
            let place = format!("unix_socket_directories = '{}'", folder.display());
            let settings = format!("{SETTINGS}port = {port}\n{place}\n");
            write(folder, "data/postgresql.conf", &settings);
            keeper.arg(tool("postgres")).args(["-D", "data"]);
        });
        let mut server = Self { daemon, port };
        server.start();
        server
    }

    pub fn url(&self, database: &str) -> String {
        let port = self.port;
        format!("postgres://jobsheet:{DATABASE_PASSWORD}@127.0.0.1:{port}/{database}")
    }

    /// Through the server's socket, which asks for no password.
    pub fn local_url(&self, database: &str) -> String {
        let (folder, port) = (self.daemon.folder.display(), self.port);
        format!("postgres:///{database}?host={folder}&port={port}&user=jobsheet")
    }

    pub fn crash(&mut self) {
        self.daemon.stop();
    }

    pub fn start(&mut self) {
        self.daemon.stop();
        let (log, ready) = (
            self.daemon.folder.join("log"),
            "ready to accept connections",
        );
        let starts = || fs::read_to_string(&log).map_or(0, |log| log.matches(ready).count());
        let before = starts();
        self.daemon.start(|| starts() > before);
    }

    /// Starts again, and takes connections from the network only with TLS.
    pub fn require_tls(&mut self, certificate: &str, key: &str) {
        let folder = &self.daemon.folder;
        write(folder, "data/server.crt", certificate);
        write(folder, "data/server.key", key);
        write(folder, "data/postgresql.auto.conf", "ssl = on");
        let rules = "hostssl all all 127.0.0.1/32 scram-sha-256";
        write(folder, "data/pg_hba.conf", rules);
        self.start();
    }
}

/// One of PostgreSQL's programs, of the server's version.
pub fn tool(name: &str) -> PathBuf {
    program("initdb").with_file_name(name)
}

pub fn run(command: &mut Command) {
    let output = (command.output()).unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {said}");
}

/// For the folder's owner alone.
fn write(folder: &Path, name: &str, text: &str) {
    let (path, owner) = (folder.join(name), folder.metadata().unwrap());
    fs::write(&path, text).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    chown(&path, Some(owner.uid()), Some(owner.gid())).unwrap();
}
