//! The real binary on loopback, with a note of everything that it has acknowledged.

use crate::support::{Process, jobsheet};
use jobsheet_client::{
    Answer,
    ports::{ImageKey, ImageTransport, Response, Transport},
};
use jobsheet_domain::{Digest, IntentId};
use jobsheet_protocol::{
    CSRF_HEADER, Credentials, Profile, SyncReply, SyncRequest, USER_HEADER, paths,
};
use std::{
    cell::{Cell, RefCell},
    fs,
    path::Path,
};
use tempfile::TempDir;

const SERVE: &str = "serve --demo --log-level error";

pub struct Live {
    pub folder: TempDir,
    pub profile: Profile,
    pub process: RefCell<Option<Process>>,
    /// The server gets SIGKILL the moment that it has acknowledged this many things.
    pub kill_at: Cell<usize>,
    cookie: String,
    intents: RefCell<Vec<IntentId>>,
    images: RefCell<Vec<ImageKey>>,
}

impl Live {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let mut process = Process::start(&folder.path().join("data"), SERVE);
        let (email, password) = ("engineer@example.com".into(), "demo".into());
        Self {
            profile: process.post(paths::SESSION, &Credentials { email, password }),
            cookie: format!("jobsheet_session={}", process.session_token()),
            process: Some(process).into(),
            kill_at: usize::MAX.into(),
            intents: RefCell::default(),
            images: RefCell::default(),
            folder,
        }
    }

    /// With SIGKILL, if it is running.
    pub fn restart(&self) {
        self.process.take();
        self.kill_at.set(usize::MAX);
        let process = Process::start(&self.folder.path().join("data"), SERVE);
        self.process.replace(Some(process));
    }

    pub fn is_running(&self) -> bool {
        self.process.borrow().is_some()
    }

    pub fn acknowledged(&self) -> usize {
        self.intents.borrow().len() + self.images.borrow().len()
    }

    /// Copies the folder while it is being served, and checks the copy.
    pub async fn back_up(&self) {
        let (intents, images) = (self.intents.borrow().clone(), self.images.borrow().clone());
        let [data, backup] = ["data", "backup"].map(|name| self.folder.path().join(name));
        let command = format!("backup {}", backup.display());
        jobsheet(&data, &command, "").await.unwrap();
        assert_holds(&backup, &intents, &images);
    }

    /// Looks in the folder itself, as devices would hide a loss by sending their work again.
    pub fn assert_nothing_is_lost(&self) {
        let data = self.folder.path().join("data");
        assert_holds(&data, &self.intents.borrow(), &self.images.borrow());
    }

    async fn call(&self, method: &str, path: &str, body: Vec<u8>) -> Option<Answer> {
        let url = format!("{}{path}", self.process.borrow().as_ref()?.url);
        let request = ureq::http::Request::builder().method(method).uri(url);
        let request = request
            .header(CSRF_HEADER, "1")
            .header(USER_HEADER, self.profile.identity())
            .header("cookie", &self.cookie);
        let request = request.body(body).unwrap();
        let send = move || {
            let config = ureq::Agent::config_builder().proxy(None);
            let agent = ureq::Agent::from(config.http_status_as_error(false).build());
            let mut response = agent.run(request).ok()?;
            Some(Answer {
                status: response.status().as_u16(),
                retry_after_ms: None,
                body: response.body_mut().read_to_string().ok()?,
            })
        };
        tokio::task::spawn_blocking(send).await.unwrap()
    }

    fn kill_if_due(&self) {
        if self.acknowledged() >= self.kill_at.get() {
            self.process.take();
        }
    }
}

impl Transport for Live {
    async fn exchange(&self, mut request: SyncRequest) -> Option<Response> {
        // So that every receipt is spelt out.
        request.compact = false;
        let body = serde_json::to_vec(&request).unwrap();
        let answer = self.call("POST", paths::SYNC, body).await?;
        if let Ok(reply) = serde_json::from_str::<SyncReply>(&answer.body) {
            let ids = reply.receipts.iter().map(|receipt| receipt.id);
            self.intents.borrow_mut().extend(ids);
            self.kill_if_due();
        }
        Some(Response::Whole(answer))
    }
}

impl ImageTransport for Live {
    async fn put(&self, key: &ImageKey, bytes: Vec<u8>) -> Option<Answer> {
        let path = paths::image(key.job, &key.digest);
        let answer = self.call("PUT", &path, bytes).await?;
        if answer.status == 200 {
            self.images.borrow_mut().push(key.clone());
            self.kill_if_due();
        }
        Some(answer)
    }

    async fn probe(&self) -> Option<Answer> {
        self.call("GET", paths::WELCOME, Vec::new()).await
    }
}

fn assert_holds(folder: &Path, intents: &[IntentId], images: &[ImageKey]) {
    let db = rusqlite::Connection::open(folder.join("jobsheet.db")).unwrap();
    let verdict = db.query_one("PRAGMA integrity_check", [], |row| row.get(0));
    assert_eq!(verdict, Ok("ok".to_owned()));
    let sql = "SELECT 1 FROM audit WHERE intent_id = ? AND rejection IS NULL";
    let mut applied = db.prepare(sql).unwrap();
    for id in intents {
        assert!(applied.exists([id.to_string()]).unwrap(), "{id} is lost");
    }
    for ImageKey { job, digest } in images {
        let bytes = fs::read(folder.join(format!("photos/{job}/{digest}"))).unwrap();
        assert_eq!(Digest::of(&bytes), *digest);
    }
}
