//! One job, four people, and shorthand for what they do.

pub use jobsheet_domain::*;
use uuid::Uuid;

pub const OFFICE: UserId = UserId(Uuid::from_u128(1));
/// The job is theirs to begin with.
pub const ENGINEER: UserId = UserId(Uuid::from_u128(2));
/// Has held the job at some time.
pub const COLLEAGUE: UserId = UserId(Uuid::from_u128(3));
/// Has never held it.
pub const STRANGER: UserId = UserId(Uuid::from_u128(4));

pub const NO_SUCH: Uuid = Uuid::from_u128(99);
pub const JOB: JobId = JobId(Uuid::from_u128(100));
pub const VISIT: VisitId = VisitId(JOB.0);
pub const MORNING: Schedule = Schedule {
    start_ms: 1_800_000_000_000,
    minutes: 60,
};

#[derive(Clone, Default)]
pub struct Scene {
    pub slot: Option<Job>,
    /// What the next intent's device believes the time is.
    pub clock_ms: i64,
    intents: u128,
}

impl Scene {
    /// The office has raised the job for [`ENGINEER`].
    pub fn assigned() -> Self {
        Self::default().after(OFFICE, create(|_| {}))
    }

    pub fn reassigned() -> Self {
        Self::assigned().after(OFFICE, assign(Some(ENGINEER), Some(COLLEAGUE)))
    }

    pub fn cancelled() -> Self {
        Self::assigned().after(OFFICE, cancel("Not needed"))
    }

    pub fn deleted() -> Self {
        Self::assigned().after(OFFICE, Action::Delete)
    }

    pub fn completed() -> Self {
        Self::assigned().after(ENGINEER, step(Step::Complete))
    }

    pub fn job(&self) -> &Job {
        self.slot.as_ref().unwrap()
    }

    pub fn visit(&self) -> &Visit {
        self.job().current_visit().unwrap()
    }

    /// The id of the note that the last intent added.
    pub fn last_note(&self) -> NoteId {
        self.job().timeline.last().unwrap().id.into()
    }

    #[track_caller]
    pub fn after(mut self, user: UserId, action: Action) -> Self {
        let intent = self.intent(action);
        assert_eq!(apply_as(user, &mut self.slot, &intent), Ok(()));
        self
    }

    /// Why `action` is refused. It must leave the job exactly as it was.
    #[track_caller]
    pub fn refusal(&self, user: UserId, action: Action) -> Rejection {
        let mut copy = self.clone();
        let intent = copy.intent(action);
        let rejection = apply_as(user, &mut copy.slot, &intent).unwrap_err();
        assert_eq!(copy.slot, self.slot, "{rejection:?} changed the job");
        rejection
    }

    pub fn intent(&mut self, action: Action) -> Intent {
        self.intents += 1;
        let id = match action {
            Action::Create(_) => JOB.0,
            _ => Uuid::from_u128(JOB.0.as_u128() + self.intents),
        };
        Intent {
            id: IntentId(id),
            job: JOB,
            done_ms: self.clock_ms,
            action,
        }
    }
}

pub fn apply_as(user: UserId, slot: &mut Option<Job>, intent: &Intent) -> Result<(), Rejection> {
    let role = |id| {
        if id == OFFICE {
            Role::Dispatcher
        } else {
            Role::Engineer
        }
    };
    let people = [OFFICE, ENGINEER, COLLEAGUE, STRANGER].map(|id| Person {
        id,
        name: id.to_string(),
        role: role(id),
    });
    let actor = Actor {
        user,
        role: role(user),
        has_held_job: user == ENGINEER || user == COLLEAGUE,
        people: &Vec::from(people).into(),
    };
    apply(slot, intent, actor)
}

pub fn create(adjust: impl FnOnce(&mut NewJob)) -> Action {
    let mut new = NewJob {
        details: Details::default(),
        engineer: Some(ENGINEER),
        schedule: Some(MORNING),
        checklist: vec!["Isolate".into(), "Test".into()],
    };
    new.details.title = "Service".into();
    adjust(&mut new);
    Action::Create(Box::new(new))
}

pub fn swap(from: &str, to: &str) -> Swap<String> {
    let (from, to) = (from.into(), to.into());
    Swap { from, to }
}

pub fn edit(field: Field, from: &str, to: &str) -> Action {
    let swap = swap(from, to);
    Action::Edit(Edit::Detail { field, swap })
}

pub fn assign(from: Option<UserId>, to: Option<UserId>) -> Action {
    let swap = Swap { from, to };
    Action::Edit(Edit::Assign { visit: VISIT, swap })
}

pub fn reschedule(from: Option<Schedule>, to: Option<Schedule>) -> Action {
    let swap = Swap { from, to };
    Action::Edit(Edit::Reschedule { visit: VISIT, swap })
}

pub fn cancel(reason: &str) -> Action {
    let reason = reason.into();
    Action::Cancel { reason }
}

pub fn step(step: Step) -> Action {
    Action::Step { visit: VISIT, step }
}

pub fn note(text: &str) -> Action {
    Action::AddNote { text: text.into() }
}

pub fn edit_note(note: NoteId, from: &str, to: &str) -> Action {
    let swap = swap(from, to);
    Action::Edit(Edit::Note { note, swap })
}

pub fn tick(item: u16, done: bool) -> Action {
    Action::Tick {
        visit: VISIT,
        item,
        done,
    }
}

pub fn part(name: &str, quantity: &str) -> Action {
    let (name, quantity) = (name.into(), quantity.parse().unwrap());
    Action::AddPart { name, quantity }
}
