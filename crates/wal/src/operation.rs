//! One operation as it is stored.

use crate::{Kind, Records, SCHEMA, Step, Task, records::json};
use serde::{Deserialize, Serialize};

/// Apart, so that start-up decodes only what may need recovery.
const UNFINISHED: &str = "wal/open/";
const FINISHED: &str = "wal/done/";

/// The fields other than `task` and `step` mean the same in every schema, so that any build can
/// show the operation and spare its payload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operation {
    /// Gives the order in which operations began.
    pub id: u32,
    pub schema: u16,
    /// Its type's name, and what it is about.
    pub key: String,
    /// The name of what it works on, which must be kept until it is finished.
    pub payload: String,
    /// A [`Task`] in JSON, so that one of an unknown type is carried along unchanged.
    task: String,
    pub state: State,
    pub step: Step,
    pub owner: String,
    /// The fencing token. It rises with each new owner, which voids the last one's handle.
    pub fence: u32,
    pub began_ms: i64,
    /// When it last moved on or changed hands.
    pub touched_ms: i64,
    pub hard_deadline_ms: i64,
    /// Why it last failed, or was aborted.
    pub trouble: Option<Trouble>,
    /// The latest of its records, oldest first.
    pub trail: Vec<Trace>,
}

/// One step or change of state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    pub event: String,
    pub at_ms: i64,
    pub owner: String,
    pub fence: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Open,
    Committed,
    Aborted,
    RepairRequired,
    /// Only its key is left.
    Compacted,
}

/// A code and never a message, which could quote anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    StorageFull,
    StorageFailed,
    /// No answer, or not the right one.
    Unreachable,
    /// What an earlier step stored is not as it was left.
    Damaged,
    /// Its input was lost with its owner.
    Interrupted,
    Superseded,
    FailedToStart,
    Expired,
    Dismissed,
    /// This build has no handler for it.
    Unknown,
}

/// How an operation ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Committed,
    Aborted(Trouble),
}

impl State {
    pub fn may_become(self, next: Self) -> bool {
        use State::{Aborted, Committed, Compacted, Open, RepairRequired};
        matches!(
            (self, next),
            (Open, Committed | Aborted | RepairRequired)
                | (RepairRequired, Open | Aborted)
                | (Committed | Aborted, Compacted)
        )
    }

    pub fn is_finished(self) -> bool {
        !matches!(self, Self::Open | Self::RepairRequired)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Committed => "committed",
            Self::Aborted => "aborted",
            Self::RepairRequired => "repair-required",
            Self::Compacted => "compacted",
        }
    }
}

impl Operation {
    pub(crate) fn new(id: u32, task: &Task, now_ms: i64) -> Self {
        Self {
            key: task.key(),
            payload: task.payload().into(),
            task: json(task),
            began_ms: now_ms,
            hard_deadline_ms: now_ms.saturating_add_unsigned(task.kind().deadlines().hard_ms),
            ..Self::blank(id, SCHEMA, State::Open)
        }
    }

    /// `None` if it is a newer build's, or of a type that this build does not know.
    pub fn task(&self) -> Option<Task> {
        let task = (!self.is_newer()).then(|| serde_json::from_str(&self.task));
        task?.ok()
    }

    /// The name of its type, whether or not this build knows it.
    pub fn type_name(&self) -> &str {
        self.key.split('/').next().unwrap_or_default()
    }

    pub fn is_newer(&self) -> bool {
        self.schema > SCHEMA
    }

    /// Whether it is past its soft deadline. A clock that was put back counts as time passed.
    pub fn is_overdue(&self, now_ms: i64) -> bool {
        let soft_ms = |task: Task| task.kind().deadlines().soft_ms;
        let idle_ms = now_ms.abs_diff(self.touched_ms);
        self.task().is_some_and(|task| idle_ms > soft_ms(task))
    }

    pub(crate) fn is_expired(&self, now_ms: i64) -> bool {
        now_ms > self.hard_deadline_ms && !self.step.is_waiting()
    }

    pub(crate) fn is_critical(&self) -> bool {
        let is_critical = |task: Task| task.kind().is_critical(self.step);
        self.state == State::Open && self.task().is_some_and(is_critical)
    }

    /// The lock that its owner holds. The critical steps have their own, so that waiting for them
    /// is never waiting for the network.
    pub(crate) fn lock_name(&self) -> String {
        let phase = if self.is_critical() { "/critical" } else { "" };
        [&self.key, phase].concat()
    }

    pub(crate) fn compact(&mut self) {
        *self = Self {
            key: std::mem::take(&mut self.key),
            touched_ms: self.touched_ms,
            trouble: self.trouble,
            ..Self::blank(self.id, self.schema, State::Compacted)
        };
    }

    pub(crate) fn store(&self, records: &mut Records) {
        self.erase(records);
        records.put_at(&place(self.state.is_finished(), self.id), self);
    }

    pub(crate) fn erase(&self, records: &mut Records) {
        for is_finished in [false, true] {
            records.remove(&place(is_finished, self.id));
        }
    }

    /// A record that does not decode still shows, as an operation of no known type.
    fn decode(id: u32, text: &str, state: State) -> Self {
        #[derive(Deserialize)]
        struct Outline {
            schema: u16,
            key: String,
            payload: String,
        }
        let whole = serde_json::from_str::<Self>(text).ok();
        let fits = |it: &Self| it.id == id && it.state.is_finished() == state.is_finished();
        whole
            .filter(fits)
            .unwrap_or_else(|| match serde_json::from_str::<Outline>(text) {
                Ok(outline) => Self {
                    key: outline.key,
                    payload: outline.payload,
                    ..Self::blank(id, outline.schema, state)
                },
                Err(_) => Self::blank(id, SCHEMA, state),
            })
    }

    fn blank(id: u32, schema: u16, state: State) -> Self {
        Self {
            id,
            schema,
            key: String::new(),
            payload: String::new(),
            task: String::new(),
            state,
            step: Step::Begun,
            owner: String::new(),
            fence: 0,
            began_ms: 0,
            touched_ms: 0,
            hard_deadline_ms: 0,
            trouble: None,
            trail: Vec::new(),
        }
    }
}

impl Records {
    /// The open and repair-required operations, oldest first.
    pub fn unfinished(&self) -> Vec<Operation> {
        self.operations(UNFINISHED, State::Open)
    }

    /// All the others, oldest first.
    pub fn finished(&self) -> Vec<Operation> {
        self.operations(FINISHED, State::Aborted)
    }

    pub fn find_unfinished(&self, kind: Kind, subject: &str) -> Option<Operation> {
        let key = kind.key(subject);
        self.unfinished().into_iter().find(|it| it.key == key)
    }

    pub fn repair_count(&self) -> usize {
        let unfinished = self.unfinished().into_iter();
        unfinished
            .filter(|it| it.state == State::RepairRequired)
            .count()
    }

    /// Whether an unfinished operation of any build needs the cache or file of this name.
    pub fn refers_to(&self, payload: &str) -> bool {
        self.unfinished().iter().any(|it| it.payload == payload)
    }

    pub(crate) fn highest_id(&self) -> u32 {
        let ids = self.under(UNFINISHED).chain(self.under(FINISHED));
        let ids = ids.filter_map(|(id, _)| id.parse().ok());
        ids.max().unwrap_or(0)
    }

    fn operations(&self, prefix: &str, state: State) -> Vec<Operation> {
        let decode = |(id, text): (&str, _)| Some(Operation::decode(id.parse().ok()?, text, state));
        self.under(prefix).filter_map(decode).collect()
    }
}

/// Padded, so that keys sort as ids do.
fn place(is_finished: bool, id: u32) -> String {
    let prefix = if is_finished { FINISHED } else { UNFINISHED };
    format!("{prefix}{id:010}")
}
