//! One job, and four people who act on it.

pub use crate::actions::*;
pub use jobsheet_domain::*;
pub use uuid::Uuid;

pub const OFFICE: UserId = UserId(Uuid::from_u128(11));
/// The job is theirs to begin with.
pub const ENGINEER: UserId = UserId(Uuid::from_u128(12));
/// Has held the job at some time.
pub const COLLEAGUE: UserId = UserId(Uuid::from_u128(13));
/// Has never held it.
pub const STRANGER: UserId = UserId(Uuid::from_u128(14));

pub const NO_SUCH: Uuid = Uuid::from_u128(99);
pub const JOB: JobId = JobId(Uuid::from_u128(100));
pub const VISIT: VisitId = VisitId(JOB.0);
pub const LIST: ChecklistId = ChecklistId(JOB.0);
pub const SITE: RecordId = RecordId(Uuid::from_u128(50));
pub const BOILER: AssetId = AssetId(Uuid::from_u128(51));
pub const MINUTE_MS: i64 = 60_000;
pub const HOUR_MS: i64 = 60 * MINUTE_MS;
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

    /// The same, with these items as its checklist.
    pub fn checking(items: impl Into<Vec<Item>>) -> Self {
        Self::default().after(OFFICE, create(|new| new.checklist = Some(form(items))))
    }

    /// [`COLLEAGUE`] joins on a visit of their own.
    pub fn with_colleague(self) -> Self {
        self.after(OFFICE, add_visit(Some(COLLEAGUE)))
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

    pub fn list(&self) -> &Checklist {
        self.job().checklist(LIST).unwrap()
    }

    /// The id of whatever the last intent added.
    pub fn last<Id: From<IntentId>>(&self) -> Id {
        IntentId(Uuid::from_u128(JOB.0.as_u128() + self.intents)).into()
    }

    /// The flag on each thing that [`ENGINEER`] has recorded, with their answers last.
    pub fn flags(&self) -> Vec<Option<Flag>> {
        let answers = self.job().checklists.iter().flat_map(|list| &list.answers);
        let timeline = self.job().timeline.iter().map(|it| it.stamp);
        let stamps = timeline.chain(answers.map(|answer| answer.stamp));
        let theirs = stamps.filter(|stamp| stamp.by == ENGINEER);
        theirs.map(|stamp| stamp.flag).collect()
    }

    pub fn at(mut self, clock_ms: i64) -> Self {
        self.clock_ms = clock_ms;
        self
    }

    #[track_caller]
    pub fn after(mut self, user: UserId, action: Action) -> Self {
        let intent = self.intent(action);
        self.receive(user, &[intent])
    }

    #[track_caller]
    pub fn after_all(mut self, user: UserId, actions: impl IntoIterator<Item = Action>) -> Self {
        let intents = self.queue(actions);
        self.receive(user, &intents)
    }

    /// [`ENGINEER`] presses a status button.
    #[track_caller]
    pub fn press(self, step: Step) -> Self {
        let actions = self.job().step_actions(ENGINEER, VISIT, step);
        self.after_all(ENGINEER, actions)
    }

    /// Work done offline, for the job to [receive](Self::receive) later.
    pub fn queue(&mut self, actions: impl IntoIterator<Item = Action>) -> Vec<Intent> {
        actions.into_iter().map(|it| self.intent(it)).collect()
    }

    #[track_caller]
    pub fn receive(mut self, user: UserId, intents: &[Intent]) -> Self {
        for intent in intents {
            assert_eq!(apply_as(user, &mut self.slot, intent), Ok(()));
        }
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
            unit: JOB.into(),
            done_ms: self.clock_ms,
            action,
        }
    }
}

pub fn apply_as(user: UserId, slot: &mut Option<Job>, intent: &Intent) -> Result<(), Rejection> {
    acting_as(user, |actor| apply(slot, intent, actor))
}

pub fn acting_as<T>(user: UserId, act: impl FnOnce(Actor) -> T) -> T {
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
        is_disabled: false,
    });
    let has_held = user == ENGINEER || user == COLLEAGUE;
    act(Actor {
        user,
        role: role(user),
        has_held_unit: has_held,
        has_held_site: has_held,
        people: &Vec::from(people).into(),
    })
}
