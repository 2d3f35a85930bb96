//! One job's queue, kept both literally and coalesced.

use jobsheet_client::{Coalesced, coalesce};
use jobsheet_domain::{
    Action, Actor, Coverage, Edit, Field, Form, Intent, IntentId, Item, ItemKind, Job, JobId, Life,
    NewJob, People, Person, Role, Setting, Signature, Signer, Swap, UserId, apply,
};
use uuid::Uuid;

/// Ids are counts shifted by this, so that none is another's offshoot.
const ID_SHIFT: u32 = 32;

pub const JOB: JobId = JobId(Uuid::from_u128(1 << ID_SHIFT));
pub const USERS: [UserId; 2] = [UserId(Uuid::from_u128(0xa)), UserId(Uuid::from_u128(0xb))];

pub struct Queues {
    people: People,
    role: Role,
    pub job: Option<Job>,
    pub literal: Vec<Intent>,
    pub coalesced: Vec<Intent>,
    sealed: usize,
}

/// What the office gets.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub job: Option<Job>,
    /// Of each signature as it arrived.
    pub coverage: Vec<Coverage>,
}

/// A required tick, an optional one and a photo.
pub fn form(is_photo_required: bool) -> Form {
    let item = |label, kind, is_required| Item {
        kind,
        is_required,
        ..Item::tick(label)
    };
    let items = vec![
        item("Isolate", ItemKind::Tick, true),
        item("Test", ItemKind::Tick, false),
        item("Plate", ItemKind::Photo, is_photo_required),
    ];
    Form {
        items,
        ..Form::default()
    }
}

impl Queues {
    pub fn new(role: Role) -> Self {
        let person = |id| Person {
            id,
            name: String::new(),
            role,
            is_disabled: false,
        };
        let mut queues = Self {
            people: USERS.map(person).to_vec().into(),
            role,
            job: None,
            literal: Vec::new(),
            coalesced: Vec::new(),
            sealed: 0,
        };
        let mut job = NewJob {
            engineer: Some(USERS[0]),
            checklist: Some(form(false)),
            ..NewJob::default()
        };
        job.details.title = "Boiler".into();
        queues.act(Action::Create(Box::new(job)));
        queues
    }

    pub fn sealed(role: Role) -> Self {
        let mut queues = Self::new(role);
        queues.seal();
        queues
    }

    fn actor(&self) -> Actor<'_> {
        Actor {
            user: USERS[0],
            role: self.role,
            has_held_unit: true,
            has_held_site: true,
            people: &self.people,
        }
    }

    pub fn seal(&mut self) {
        self.sealed = self.coalesced.len();
    }

    /// As in the app, an action that the reducer refuses is not queued.
    pub fn act(&mut self, action: Action) -> IntentId {
        let count = self.literal.len() + 1;
        let id = IntentId(Uuid::from_u128((count as u128) << ID_SHIFT));
        let intent = Intent {
            id,
            unit: JOB.into(),
            done_ms: count as i64,
            action,
        };
        let mut job = self.job.clone();
        if apply(&mut job, &intent, self.actor()).is_ok() {
            self.job = job;
            self.literal.push(intent.clone());
            self.queue(intent);
        }
        id
    }

    fn queue(&mut self, intent: Intent) {
        let dropping = match coalesce(&Vec::from_iter(&self.coalesced[self.sealed..]), &intent) {
            Coalesced::Queue { dropping } => {
                self.coalesced.push(intent);
                dropping
            }
            Coalesced::Fold { into, action } => {
                self.coalesced[self.sealed + into].action = action;
                Vec::new()
            }
            Coalesced::Vanish { dropping } => dropping,
        };
        for at in dropping.into_iter().rev() {
            self.coalesced.remove(self.sealed + at);
        }
    }

    pub fn edit(&mut self, field: Field, to: &str) {
        let from = self.job.as_ref().unwrap().details.get(field).to_owned();
        let to = to.into();
        let swap = Swap { from, to };
        self.act(Action::Edit(Edit::Detail { field, swap }));
    }

    pub fn sign(&mut self) {
        let lines = self.job.as_ref().unwrap().lines(&Setting::default());
        self.act(Action::Sign(Box::new(Signature {
            signer: Signer::Customer,
            name: "Ada".into(),
            strokes: vec![vec![(1, 1)]],
            setting: Setting::default(),
            covers: lines.into_iter().map(|(_, it)| it).collect(),
        })));
    }

    pub fn unsealed_kinds(&self) -> Vec<&'static str> {
        let unsealed = self.coalesced[self.sealed..].iter();
        unsealed.map(|intent| intent.action.kind()).collect()
    }

    /// Every intent of `queue` must apply.
    pub fn outcome(&self, queue: &[Intent]) -> Outcome {
        let (mut job, mut coverage) = (None, Vec::new());
        for intent in queue {
            assert_eq!(apply(&mut job, intent, self.actor()), Ok(()), "{intent:?}");
            if let (Action::Sign(signature), Some(job)) = (&intent.action, &job) {
                coverage.push(signature.coverage(&job.lines(&Setting::default())));
            }
        }
        let job = job.filter(|job| job.life != Life::Deleted);
        Outcome { job, coverage }
    }
}
