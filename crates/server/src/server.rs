//! A running installation: what every request shares, and the work that goes on between them.

use crate::{
    Clock, Error, NewAccount, Policy, Storage,
    accounts::{self, password::Hasher, secret, throttle::Throttle},
    bucket, demo, http,
    images::Images,
    metrics::Metrics,
    notices::Notices,
    rate::Rate,
    services,
    store::{Store, firm, history, lineage, users},
    sweep,
};
use anyhow::{Context, ensure};
use axum::Router;
use jobsheet_domain::{FirmId, Person};
use std::{sync::Arc, time::Duration};
use tokio_util::sync::CancellationToken;

const SWEEP_INTERVAL: Duration = Duration::from_secs(60 * 60);

#[derive(Clone)]
pub struct Config {
    pub storage: Storage,
    pub is_demo: bool,
    /// Whether every request comes through an HTTPS proxy that sets `X-Forwarded-For`.
    pub is_behind_proxy: bool,
    pub policy: Policy,
}

impl Config {
    /// Whether browsers reach the server over TLS, its own or a proxy's.
    pub(crate) fn is_https(&self) -> bool {
        self.is_behind_proxy || self.policy.has_tls
    }
}

#[derive(Clone)]
pub struct Server {
    pub(crate) config: Arc<Config>,
    pub(crate) store: Store,
    pub(crate) images: Images,
    pub(crate) clock: Clock,
    pub(crate) firm: FirmId,
    pub(crate) notices: Arc<Notices>,
    pub(crate) hasher: Hasher,
    pub(crate) throttle: Arc<Throttle>,
    pub(crate) rate: Option<Arc<Rate>>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) streams: http::Streams,
    pub(crate) budgets: http::Budgets,
    pub(crate) stopping: CancellationToken,
    setup_token: Option<Arc<str>>,
}

impl Server {
    /// Opens the data folder and starts the background work, which runs until [`Self::stop`].
    pub async fn open(config: Config, clock: Clock) -> anyhow::Result<Self> {
        let store = Store::open(&config.storage, config.is_demo).await?;
        let firm = firm::get(&mut *store.reader().await?).await?;
        let folder = &config.storage;
        ensure!(
            firm.is_demo || !config.is_demo,
            "{folder} holds a real firm's data; give the demo an empty folder with --data"
        );
        ensure!(
            config.is_demo || !firm.is_demo,
            "{folder} holds the demo, whose passwords are public; add --demo or use another folder"
        );
        let mark = match folder.database_url {
            None => lineage::mark_of(&folder.data)?,
            Some(_) => lineage::mark_in(&mut *store.reader().await?).await?,
        };
        accounts::restore::notice_copy(&store, &mark, clock.now_ms()).await?;
        let checked = bucket::check(&config.storage).await;
        let images = checked.and_then(|()| Images::open(&config.storage));
        let images = images.with_context(|| format!("cannot open the photos of {folder}"))?;
        let hasher = Hasher::default();
        if config.is_demo {
            demo::seed(&store, &hasher, clock.now_ms()).await?;
        }
        let mut db = store.reader().await?;
        let needs_setup = !config.is_demo && !users::has_admin(&mut db).await?;
        let version = history::head(&mut db).await?.mark.version;
        let per_minute = config.policy.requests_per_minute;
        let setup_token = needs_setup.then(secret::new_token);
        if let Some(token) = &setup_token {
            firm::set_setup_hash(&store, &secret::digest(token)).await?;
        }
        let server = Self {
            rate: per_minute.map(|it| Rate::new(it, clock.clone()).into()),
            metrics: Metrics::new(store.decided.clone()).into(),
            config: Arc::new(config),
            store,
            images,
            clock,
            firm: firm.id,
            notices: Arc::default(),
            hasher,
            throttle: Arc::default(),
            streams: http::Streams::default(),
            budgets: http::Budgets::default(),
            stopping: CancellationToken::new(),
            setup_token: setup_token.map(Into::into),
        };
        tokio::spawn(server.clone().work_in_background(version));
        Ok(server)
    }

    /// The API and the health check, with `app` answering every other path. Serve it with
    /// [`ConnectInfo<SocketAddr>`](axum::extract::ConnectInfo).
    pub fn router(&self, app: Router) -> Router {
        http::router(self, app)
    }

    /// `/metrics`, for a listener that the public cannot reach.
    pub fn metrics_router(&self) -> Router {
        http::metrics::router(self)
    }

    /// The secret in the set-up link, if there was no admin at start-up. It works on every server,
    /// until another starts.
    pub fn setup_token(&self) -> Option<&str> {
        self.setup_token.as_deref()
    }

    pub async fn add_account(&self, new: NewAccount) -> Result<Person, Error> {
        Ok(accounts::add(&self.store, &self.hasher, new).await?.person)
    }

    /// Does the hourly upkeep now.
    pub async fn sweep(&self) -> Result<(), Error> {
        self.rate.iter().for_each(|rate| rate.tidy());
        let retain_days = self.config.policy.retain_days;
        Ok(sweep::sweep(&self.store, retain_days, self.clock.now_ms()).await?)
    }

    /// Raises the jobs that recurring services have due, without waiting for the background work.
    pub async fn raise_services(&self) -> anyhow::Result<()> {
        services::raise(&self.store, self.clock.now_ms()).await
    }

    /// Ends event streams and background work. Other requests are still answered.
    pub fn stop(&self) {
        self.stopping.cancel();
    }

    /// Stops, waits for any transaction in progress, and closes the database.
    pub async fn close(&self) {
        self.stop();
        self.store.close().await;
    }

    async fn work_in_background(self, version: history::Version) {
        let sweep_hourly = async {
            loop {
                if let Err(error) = self.sweep().await {
                    tracing::error!(%error, "cannot sweep");
                }
                tokio::time::sleep(SWEEP_INTERVAL).await;
            }
        };
        tokio::select! {
            biased;
            () = self.stopping.cancelled() => {}
            () = self.notices.relay(&self.store, version) => {}
            () = sweep_hourly => {}
            () = services::keep_raising(&self.store, &self.clock) => {}
        }
    }
}
