//! A tab with someone signed in: the real client, drainer and uploader, and the loops that run them.

use super::{
    Page,
    database::{Database, Pass},
    page::Surroundings,
};
use crate::{Fault, network::Cargo, office::Request, oracle::Screen, time::Bell};
use jobsheet_client::{Client, Drainer, Next, ReplicaHealth, StorageError, SyncFailure, Uploader};
use jobsheet_protocol::paths;
use jobsheet_wal::RebuildCause;
use std::{cell::RefCell, rc::Rc};

/// However idle the tab. Entries that are set aside are tried only then.
const POLL_MS: i64 = 60_000;
/// How often a tab that does not lead calls the one that does.
const CALL_MS: i64 = 2_000;

pub struct App {
    pub page: Rc<Page>,
    pub client: Client<Database, Surroundings>,
    pub screen: RefCell<Screen>,
    pub(super) epoch: u32,
    pub(super) work: Bell,
    pub(super) broadcast: Bell,
    photos: Bell,
}

impl App {
    /// A page that cannot start closes, and is opened again.
    pub async fn start(page: Rc<Page>) {
        let Some(app) = Self::open(&page).await else {
            return page.close();
        };
        page.trace(|| "opens".into());
        page.app.replace(Rc::downgrade(&app));
        page.spawn(Rc::clone(&app).drain());
        page.spawn(Rc::clone(&app).upload());
        if app.client.state().replica_health() == ReplicaHealth::Damaged {
            // If it cannot be logged, the client still asks for the jobs that it lacks.
            let _ = app.rebuild(RebuildCause::Unreadable).await;
        }
        loop {
            app.broadcast.rung().await;
            page.world.pause(0..300).await;
            app.broadcast.silence();
            if let Err(error) = app.client.refresh().await {
                app.heed(&error);
            }
        }
    }

    async fn open(page: &Rc<Page>) -> Option<Rc<Self>> {
        page.recover(None).await.ok()?;
        let sign_in = match page.current().await.ok()? {
            Some(sign_in) => sign_in,
            None => {
                // The sign-in page tells the server of the last sign-out.
                page.recover(None).await.ok()?;
                page.sign_in(false).await.ok()?
            }
        };
        let database = page.database(Pass::SignedIn(sign_in.epoch));
        let (surroundings, shown) = (Surroundings(Rc::clone(page)), Rc::clone(page));
        let on_change = move || shown.is_stale.set(true);
        let client = Client::open(database, surroundings, sign_in.profile, on_change);
        let client = client.await.ok()?;
        client.refresh().await.ok()?;
        Some(Rc::new(Self {
            page: Rc::clone(page),
            client,
            screen: RefCell::default(),
            epoch: sign_in.epoch,
            work: Bell::default(),
            broadcast: Bell::default(),
            photos: Bell::default(),
        }))
    }

    pub fn draw(&self) {
        let (page, screen) = (&self.page, &mut self.screen.borrow_mut());
        let oracle = page.world.oracle.borrow();
        oracle.shown(page.device.number, &page.name, screen, &self.client.state());
    }

    pub fn heed(&self, error: &StorageError) {
        if error.is_final() {
            self.page.close();
        }
    }

    async fn drain(self: Rc<Self>) {
        let (page, time) = (&self.page, &self.page.world.time);
        let mut drainer = Drainer::named(page.name.clone());
        let (mut polled_ms, mut was_offline) = (time.elapsed_ms(), false);
        loop {
            if !page.leads() && !page.strikes(Fault::SecondDrainer) {
                time.sleep(CALL_MS).await;
                continue;
            }
            let is_offline = page.suffers(Fault::Offline);
            if std::mem::replace(&mut was_offline, is_offline) != is_offline {
                drainer.link_changed(!is_offline);
            }
            if time.elapsed_ms() - polled_ms >= POLL_MS {
                polled_ms = time.elapsed_ms();
                drainer.retry_set_aside();
            }
            self.work.silence();
            let next = self.round(&mut drainer).await;
            self.wait(next, &self.work).await;
        }
    }

    async fn round(&self, drainer: &mut Drainer) -> Next {
        let page = &self.page;
        let _ = page.recover(Some(self)).await;
        page.pulled.take();
        let next = drainer.round(&self.client, &**page, |_| ()).await;
        let failure = drainer.status().failure.clone();
        page.trace(|| format!("ends its round: {next:?}, {failure:?}"));
        if next == Next::Idle {
            page.device.synced.set(page.pulled.get());
        }
        // Most are left out, as they change nothing that a device sees.
        let confirmation = drainer.take_confirmation();
        if let Some(confirmation) = confirmation.filter(|_| page.world.chance(0.1)) {
            let (request, page) = (
                Request::post(paths::CONFIRM, &confirmation),
                Rc::clone(page),
            );
            self.page
                .spawn(async move { drop(page.send(request, Cargo::Other).await) });
        }
        match failure {
            None => {
                self.photos.ring();
                let _ = page.recover(Some(self)).await;
            }
            Some(SyncFailure::Storage(error)) => self.heed(&error),
            Some(SyncFailure::Revoked) => self.sign_out(false).await,
            Some(SyncFailure::SignedOut) if page.world.chance(0.6) => {
                let _ = page.sign_in(true).await;
            }
            Some(_) => {}
        }
        next
    }

    async fn upload(self: Rc<Self>) {
        let (page, time) = (&self.page, &self.page.world.time);
        let (mut uploader, mut polled_ms) = (Uploader::default(), time.elapsed_ms());
        let mut next = Next::Idle;
        loop {
            self.wait(next, &self.photos).await;
            if time.elapsed_ms() - polled_ms >= POLL_MS {
                polled_ms = time.elapsed_ms();
                uploader.retry_set_aside();
            }
            let wake_drainer = || page.device.wake();
            next = uploader.round(&self.client, &**page, &wake_drainer).await;
            if let Some(SyncFailure::Storage(error)) = uploader.failure() {
                self.heed(error);
            }
        }
    }

    async fn wait(&self, next: Next, bell: &Bell) {
        let time = &self.page.world.time;
        match next {
            Next::Idle => time.wait(bell, POLL_MS).await,
            Next::Within { ms } => time.wait(bell, ms.into()).await,
            Next::NotBefore { ms } => time.sleep(ms.into()).await,
        }
    }
}
