//! An engineer's phone, reduced to what the server sees of it.

use crate::{database::SignIn, link::Link, work};
use anyhow::{Result, ensure};
use fastrand::Rng;
use http_body_util::BodyExt;
use jobsheet_domain::{Action, DeviceId, Intent, IntentId, UnitId};
use jobsheet_protocol::{
    Counter, Cursor, DeviceHealth, Envelope, Outcome, Receipt, SyncRequest, WIRE_VERSION, paths,
};
use serde::Deserialize;
use std::net::SocketAddr;
use tokio::task::JoinHandle;
use uuid::Uuid;

pub struct Device {
    id: DeviceId,
    server: SocketAddr,
    sign_in: SignIn,
    link: Link,
    dice: Rng,
    counter: Counter,
    cursor: Option<Cursor>,
    jobs: Vec<UnitId>,
}

/// The changes are read past, not decoded.
#[derive(Deserialize)]
struct Reply {
    cursor: Cursor,
    receipts: Vec<Receipt>,
}

impl Device {
    pub async fn connect(server: SocketAddr, sign_in: SignIn, dice: Rng) -> Result<Self> {
        Ok(Self {
            id: DeviceId(Uuid::new_v4()),
            link: Link::open(server, &sign_in.token).await?,
            server,
            sign_in,
            dice,
            counter: 0,
            cursor: None,
            jobs: Vec::new(),
        })
    }

    /// Opens the event stream on a second connection. The task ends only if the stream does.
    pub async fn listen(&self) -> Result<JoinHandle<()>> {
        let mut link = Link::open(self.server, &self.sign_in.token).await?;
        let mut events = link.get(paths::EVENTS).await?;
        Ok(tokio::spawn(async move {
            while let Some(Ok(_)) = events.frame().await {}
            drop(link);
        }))
    }

    /// Has the first of `devices` make its first sync, and leaves the others as theirs would. While
    /// there are no jobs, each would be sent the same thing: the list of thousands of people.
    pub async fn start_all(devices: &mut [Self]) -> Result<()> {
        if let [first, others @ ..] = devices {
            first.sync(Vec::new()).await?;
            for device in others {
                device.cursor.clone_from(&first.cursor);
            }
        }
        Ok(())
    }

    pub async fn create_jobs(&mut self, ids: &[Uuid]) -> Result<()> {
        let mut batch = Vec::new();
        for &id in ids {
            let action = work::new_job(self.sign_in.user, &mut self.dice);
            batch.push(self.seal(id, None, action));
        }
        self.jobs.extend(batch.iter().map(|intent| intent.unit));
        self.sync(batch).await
    }

    /// One new job, and then evidence on two of the engineer's others, picked at random.
    pub async fn record_work(&mut self, intents: u32) -> Result<()> {
        let creation = work::new_job(self.sign_in.user, &mut self.dice);
        let mut batch = vec![self.seal(Uuid::new_v4(), None, creation)];
        let jobs = [(); 2].map(|()| self.jobs[self.dice.usize(..self.jobs.len())]);
        for number in 1..intents {
            let action = work::evidence(&mut self.dice);
            let job = jobs[usize::from(number > intents / 2)];
            batch.push(self.seal(Uuid::new_v4(), Some(job), action));
        }
        self.sync(batch).await
    }

    fn seal(&mut self, id: Uuid, job: Option<UnitId>, action: Action) -> Envelope {
        let id = IntentId(id);
        self.counter += 1;
        let intent = Intent {
            id,
            unit: job.unwrap_or(id.into()),
            done_ms: work::now_ms(),
            action,
        };
        Envelope::new(self.counter, &intent)
    }

    async fn sync(&mut self, intents: Vec<Envelope>) -> Result<()> {
        let count = intents.len();
        let request = SyncRequest {
            wire: WIRE_VERSION,
            firm: self.sign_in.firm,
            user: self.sign_in.user,
            device: self.id,
            cursor: self.cursor.take(),
            refill: false,
            push_only: false,
            compact: false,
            intents,
            awaiting: Vec::new(),
            withdrawals: Vec::new(),
            panics: Vec::new(),
            health: Some(DeviceHealth {
                queue_depth: count.try_into()?,
                oldest_age_ms: Some(0),
                repairs: 0,
                app_version: env!("CARGO_PKG_VERSION").into(),
            }),
        };
        let reply: Reply = self.link.post(paths::SYNC, &request).await?;
        let applied = reply.receipts.iter();
        let applied = applied.filter(|it| it.outcome == Outcome::Applied).count();
        ensure!(
            applied == count,
            "{applied} of {count} intents were applied"
        );
        self.cursor = Some(reply.cursor);
        Ok(())
    }
}
