//! A server in a temporary folder, with a clock that the test moves.

use super::{
    Browser, Database, Device, START_MS, Sql, attach, http::Link, is_on_postgres, jobsheet,
    postgres, storage_at,
};
use axum::Router;
use jobsheet::{Clock, Config, NewAccount, Server};
use jobsheet_domain::{JobId, Role};
use std::{
    path::PathBuf,
    process::Command,
    sync::{
        Arc, Mutex,
        atomic::{AtomicI64, Ordering},
    },
};
use tempfile::TempDir;

pub const PASSWORD: &str = "correct horse battery";

pub struct Firm {
    pub server: Server,
    config: Config,
    link: Link,
    now_ms: Arc<AtomicI64>,
    folder: TempDir,
    /// On PostgreSQL, the first database and any copy of it.
    databases: Mutex<Vec<Database>>,
}

impl Firm {
    pub async fn new() -> Self {
        Self::with(|_| {}).await
    }

    pub async fn with(adjust: impl FnOnce(&mut Config)) -> Self {
        Self::on(is_on_postgres(), adjust).await
    }

    /// On SQLite, for a test that handles the data folder's files.
    pub async fn in_folder() -> Self {
        Self::on(false, |_| {}).await
    }

    /// On one kind of database, whichever the rest of the tests use.
    pub async fn on(is_postgres: bool, adjust: impl FnOnce(&mut Config)) -> Self {
        let (folder, mut databases) = (TempDir::new().unwrap(), Vec::new());
        if is_postgres {
            databases.push(Database::new().await);
            attach(&folder.path().join("data"), databases[0].url());
        }
        let mut config = Config {
            storage: storage_at(&folder.path().join("data")),
            is_demo: false,
            is_behind_proxy: false,
            policy: Default::default(),
        };
        adjust(&mut config);
        let (link, now_ms) = (Link::default(), Arc::new(AtomicI64::new(START_MS)));
        Self {
            server: start(&config, &link, &now_ms).await,
            config,
            link,
            now_ms,
            folder,
            databases: databases.into(),
        }
    }

    /// A firm, its dispatcher, its engineer, and a job that the engineer has pulled.
    pub async fn with_job() -> (Self, Device, Device, JobId) {
        Self::new().await.and_job().await
    }

    pub async fn and_job(self) -> (Self, Device, Device, JobId) {
        let firm = self;
        let mut office = firm.hire("office", Role::Dispatcher).await;
        let mut engineer = firm.hire("engineer", Role::Engineer).await;
        let job = office.create(Some(engineer.user())).await;
        engineer.pull().await;
        (firm, office, engineer, job)
    }

    pub fn browser(&self) -> Browser {
        Browser::new(self.link.clone())
    }

    /// Adds `name@example.com` and signs them in on a new device.
    pub async fn hire(&self, name: &str, role: Role) -> Device {
        let email = format!("{name}@example.com");
        let new = NewAccount {
            name: name.into(),
            email: email.clone(),
            role,
            password: PASSWORD.into(),
            firm_name: None,
        };
        self.server.add_account(new).await.unwrap();
        self.sign_in(&email, PASSWORD).await
    }

    pub async fn sign_in(&self, email: &str, password: &str) -> Device {
        let mut browser = self.browser();
        let profile = browser.sign_in(email, password).await.json().unwrap();
        Device::new(browser, profile)
    }

    /// Runs `user revoke` on the device's user, and gives what it printed.
    pub async fn revoke(&self, device: &Device) -> String {
        self.user("revoke", device).await.unwrap()
    }

    /// Runs one of the `user` commands on the device's user.
    pub async fn user(&self, command: &str, device: &Device) -> Result<String, String> {
        let command = format!("user {command} --email {}", device.profile.email);
        jobsheet(&self.data(), &command, "").await
    }

    pub fn advance(&self, ms: i64) {
        self.now_ms.fetch_add(ms, Ordering::Relaxed);
    }

    /// Moves the clock and sweeps, with everyone staying signed in.
    pub async fn age(&self, ms: i64) {
        let stay = format!("UPDATE sessions SET expires_ms = expires_ms + {ms}");
        self.execute(&stay).await;
        self.advance(ms);
        self.server.sweep().await.unwrap();
    }

    pub async fn restart(&mut self) {
        self.server.close().await;
        self.server = start(&self.config, &self.link, &self.now_ms).await;
    }

    /// Another server of the same database.
    pub async fn twin(&self) -> (Server, Link) {
        let link = Link::default();
        let server = start(&self.config, &link, &self.now_ms).await;
        // Writers take turns, so by then its own first sweep is out of the test's way.
        for _ in 0..2 {
            server.sweep().await.unwrap();
        }
        (server, link)
    }

    /// Copies the database while it is being served.
    pub async fn back_up(&self) {
        let backup = self.folder.path().join("backup").join("jobsheet.db");
        std::fs::create_dir(backup.parent().unwrap()).unwrap();
        if let Some(url) = &self.config.storage.database_url {
            let (dump, copy) = (backup.with_file_name("dump"), Database::new().await);
            let tool = |name| Command::new(postgres::tool(name));
            postgres::run(tool("pg_dump").args(["-Fc", "-d", url, "-f"]).arg(&dump));
            postgres::run(tool("pg_restore").args(["-d", &copy.url()]).arg(&dump));
            attach(backup.parent().unwrap(), copy.url());
            return self.databases.lock().unwrap().push(copy);
        }
        let copy = format!("VACUUM INTO '{}'", backup.display());
        self.execute(&copy).await;
    }

    /// Serves that copy, with everyone signed in again.
    pub async fn restore(&mut self) {
        self.config.storage = storage_at(&self.folder.path().join("backup"));
        self.restart().await;
        self.execute("UPDATE sessions SET is_ended = FALSE").await;
    }

    pub fn data(&self) -> PathBuf {
        self.config.storage.data.clone()
    }

    pub async fn sql(&self) -> Sql {
        Sql::open(&self.config.storage).await
    }

    pub async fn execute(&self, sql: &str) {
        self.sql().await.execute(sql).await;
    }

    /// `rows` is what follows `FROM`.
    pub async fn count(&self, rows: &str) -> i64 {
        let sql = format!("SELECT COUNT(*) FROM {rows}");
        self.sql().await.row::<(i64,)>(&sql).await.0
    }

    pub async fn set_role(&self, device: &Device, role: Role) {
        let (role, user) = (role.as_str(), device.user());
        let update = format!("UPDATE users SET role = '{role}' WHERE id = '{user}'");
        self.execute(&update).await;
    }
}

async fn start(config: &Config, link: &Link, now_ms: &Arc<AtomicI64>) -> Server {
    let now_ms = now_ms.clone();
    let clock = Clock::new(move || now_ms.load(Ordering::Relaxed));
    let server = Server::open(config.clone(), clock).await.unwrap();
    *link.lock().unwrap() = server.router(Router::new().fallback(async || "the app"));
    server
}
