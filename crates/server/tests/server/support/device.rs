//! The least that a device must do: keep a cursor, a counter and a replica.

use super::{Browser, START_MS, new_job, outcomes};
use jobsheet_domain::{
    Action, DeviceId, Intent, IntentId, Job, JobId, NewJob, Part, Quantity, Record, RecordId,
    UnitId, UserId,
};
use jobsheet_protocol::{
    ApiError, Changes, Counter, Cursor, Envelope, Outcome, Profile, SyncReply, SyncRequest,
    WIRE_VERSION, paths,
};
use std::collections::BTreeMap;
use uuid::Uuid;

#[derive(Clone)]
pub struct Device {
    pub browser: Browser,
    pub profile: Profile,
    pub id: DeviceId,
    pub cursor: Option<Cursor>,
    pub counter: Counter,
    pub replica: BTreeMap<JobId, Job>,
    pub records: BTreeMap<RecordId, Record>,
}

impl Device {
    pub fn new(browser: Browser, profile: Profile) -> Self {
        Self {
            browser,
            profile,
            id: DeviceId(Uuid::new_v4()),
            cursor: None,
            counter: 0,
            replica: BTreeMap::new(),
            records: BTreeMap::new(),
        }
    }

    /// The same user's next phone.
    pub fn another(&self) -> Self {
        Self::new(self.browser.clone(), self.profile.clone())
    }

    pub fn user(&self) -> UserId {
        self.profile.user.id
    }

    pub fn intent(&mut self, unit: impl Into<UnitId>, action: Action) -> Envelope {
        self.counter += 1;
        let intent = Intent {
            id: IntentId(Uuid::new_v4()),
            unit: unit.into(),
            done_ms: START_MS - 1,
            action,
        };
        Envelope::new(self.counter, &intent)
    }

    pub fn creation(&mut self, new: NewJob) -> Envelope {
        let mut envelope = self.intent(JobId(Uuid::nil()), Action::Create(Box::new(new)));
        envelope.unit = envelope.id.into();
        envelope
    }

    pub fn request(&self, intents: &[Envelope]) -> SyncRequest {
        SyncRequest {
            wire: WIRE_VERSION,
            firm: self.profile.firm,
            user: self.user(),
            device: self.id,
            cursor: self.cursor.clone(),
            refill: false,
            push_only: false,
            compact: false,
            intents: intents.to_vec(),
            awaiting: Vec::new(),
            withdrawals: Vec::new(),
            panics: Vec::new(),
            health: None,
        }
    }

    /// Sends a request for `intents`, after `adjust` has had its way with it, and settles the reply.
    pub async fn exchange(
        &mut self,
        intents: &[Envelope],
        adjust: impl FnOnce(&mut SyncRequest),
    ) -> Result<SyncReply, ApiError> {
        let mut request = self.request(intents);
        adjust(&mut request);
        let reply: SyncReply = self.browser.post(paths::SYNC, &request).await.json()?;
        assert_eq!(reply.device, request.device);
        self.cursor = Some(reply.cursor.clone());
        if let Some(changes) = &reply.changes {
            let is_kept = |id: UnitId| !changes.reset && !changes.removed.contains(&id);
            self.replica.retain(|id, _| is_kept((*id).into()));
            self.records.retain(|id, _| is_kept((*id).into()));
            let jobs = changes.jobs.iter();
            self.replica.extend(jobs.map(|job| (job.id, job.clone())));
            let records = changes.records.iter();
            self.records
                .extend(records.map(|record| (record.id, record.clone())));
        }
        Ok(reply)
    }

    pub async fn push(&mut self, intents: &[Envelope]) -> SyncReply {
        self.exchange(intents, |_| {}).await.unwrap()
    }

    pub async fn pull(&mut self) -> Changes {
        self.push(&[]).await.changes.unwrap()
    }

    /// Pulls until there is no more, and returns the pages.
    pub async fn catch_up(&mut self) -> Vec<Changes> {
        let mut pages = vec![self.pull().await];
        while pages.last().unwrap().more {
            pages.push(self.pull().await);
        }
        pages
    }

    pub async fn act(&mut self, unit: impl Into<UnitId>, action: Action) -> Outcome {
        let intent = self.intent(unit, action);
        outcomes(&self.push(&[intent]).await).remove(0)
    }

    pub async fn create(&mut self, engineer: Option<UserId>) -> JobId {
        let intent = self.creation(new_job(engineer));
        let job = intent.unit.job();
        assert_eq!(outcomes(&self.push(&[intent]).await), [Outcome::Applied]);
        job
    }

    pub fn has_valves(&self, job: JobId, count: i64) -> bool {
        self.replica[&job].quantity_of(&Part::named("Valve")) == Quantity::units(count)
    }
}
