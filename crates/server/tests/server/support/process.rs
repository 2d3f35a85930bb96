//! The real binary.

use jobsheet_protocol::{CSRF_HEADER, Profile, USER_HEADER};
use serde::{Serialize, de::DeserializeOwned};
use std::{
    io::{BufRead, BufReader, Read, Seek, Write},
    path::Path,
    process::{Child, Command, Stdio},
};

pub fn command(data: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jobsheet"));
    command.args(arguments.split(' ')).arg("--data").arg(data);
    // Nothing in the developer's environment may lead a test to a real database or bucket.
    for (name, _) in std::env::vars_os() {
        let upper = name.to_string_lossy().to_uppercase();
        let starts = ["JOBSHEET_", "AWS_", "PG"];
        if starts.iter().any(|it| upper.starts_with(it)) || upper.ends_with("_PROXY") {
            command.env_remove(name);
        }
    }
    let storage = super::storage_at(data);
    command.envs(storage.database_url.map(|it| ("JOBSHEET_DATABASE_URL", it)));
    command.envs(storage.photos_url.map(|it| ("JOBSHEET_PHOTOS_URL", it)));
    command
}

/// Runs a command to its end. Gives its standard output, or its standard error if it fails.
///
/// The test's runtime keeps going meanwhile, as a server on it may hold the database's write lock.
pub async fn jobsheet(data: &Path, arguments: &str, input: &str) -> Result<String, String> {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    let mut command = command(data, arguments);
    let run = tokio::task::spawn_blocking(move || command.stdin(stdin).output());
    let output = run.await.unwrap().unwrap();
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout).unwrap()),
        false => Err(String::from_utf8(output.stderr).unwrap()),
    }
}

/// A server on a free loopback port, killed when dropped. Its methods block, so a test that has
/// a [`Firm`](super::Firm) must not use one.
pub struct Process {
    child: Child,
    pub url: String,
    /// The lines before `Listening on`.
    pub preamble: Vec<String>,
    agent: ureq::Agent,
    cookie: String,
}

impl Process {
    /// `arguments` start with `serve`.
    pub fn start(data: &Path, arguments: &str) -> Self {
        Self::run(command(data, arguments))
    }

    pub fn run(mut command: Command) -> Self {
        command.args(["--listen", "127.0.0.1:0"]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = Self {
            child: command.spawn().unwrap(),
            url: String::new(),
            preamble: Vec::new(),
            agent: ureq::Agent::config_builder().proxy(None).build().into(),
            cookie: String::new(),
        };
        let mut lines = BufReader::new(process.child.stdout.as_mut().unwrap()).lines();
        while process.url.is_empty() {
            let line = lines.next().expect("the server ended early").unwrap();
            match line.strip_prefix("Listening on ") {
                Some(url) => process.url = url.into(),
                None => process.preamble.push(line),
            }
        }
        process
    }

    pub fn get(&self, path: &str) -> impl BufRead + use<> {
        let request = self.agent.get(format!("{}{path}", self.url));
        let response = request.header("cookie", &self.cookie).call().unwrap();
        BufReader::new(response.into_body().into_reader())
    }

    /// Keeps the session cookie, if one is set.
    pub fn post<T: DeserializeOwned>(&mut self, path: &str, body: &impl Serialize) -> T {
        let request = self.agent.post(format!("{}{path}", self.url));
        let request = request
            .header(CSRF_HEADER, "1")
            .header("cookie", &self.cookie);
        let response = request.send(serde_json::to_vec(body).unwrap()).unwrap();
        if let Some(line) = response.headers().get("set-cookie") {
            self.cookie = line.to_str().unwrap().split(';').next().unwrap().into();
        }
        serde_json::from_reader(response.into_body().into_reader()).unwrap()
    }

    pub fn upload(&self, path: &str, profile: &Profile, bytes: &[u8]) {
        let request = self.agent.put(format!("{}{path}", self.url));
        let request = request
            .header(CSRF_HEADER, "1")
            .header(USER_HEADER, format!("{}/{}", profile.firm, profile.user.id))
            .header("cookie", &self.cookie);
        request.send(bytes).unwrap();
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn session_token(&self) -> &str {
        self.cookie.split_once('=').unwrap().1
    }

    /// Sends the signal, expects a clean exit with nothing more printed, and returns the log.
    pub fn stop(&mut self, signal: &str) -> String {
        let kill = format!("kill -s {signal} {}", self.child.id());
        let killed = Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert!(killed.success());
        let log = read_all(self.child.stderr.take().unwrap());
        assert_eq!(read_all(self.child.stdout.take().unwrap()), "");
        assert!(self.child.wait().unwrap().success(), "{log}");
        log
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn read_all(pipe: impl Read) -> String {
    std::io::read_to_string(pipe).unwrap()
}
