//! Which part of a job an intent is about.

use jobsheet_domain::{Action, Edit, Field, Intent, NoteId, VisitId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The whole job: its creation or deletion.
    Job,
    Detail(Field),
    Engineer(VisitId),
    Schedule(VisitId),
    Status,
    Note(NoteId),
    Item(VisitId, u16),
    Parts,
}

impl Target {
    pub fn of(intent: &Intent) -> Self {
        match &intent.action {
            Action::Create(_) | Action::Delete => Self::Job,
            Action::Edit(Edit::Detail { field, .. }) => Self::Detail(*field),
            Action::Edit(Edit::Assign { visit, .. }) => Self::Engineer(*visit),
            Action::Edit(Edit::Reschedule { visit, .. }) => Self::Schedule(*visit),
            Action::Cancel { .. } | Action::Step { .. } => Self::Status,
            Action::AddNote { .. } => Self::Note(intent.id.into()),
            Action::Edit(Edit::Note { note, .. }) | Action::DeleteNote { note } => {
                Self::Note(*note)
            }
            Action::Tick { visit, item, .. } => Self::Item(*visit, *item),
            Action::AddPart { .. } => Self::Parts,
        }
    }
}
