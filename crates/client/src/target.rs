//! Which part of a job or record an intent is about.

use jobsheet_domain::{
    Action, AssetId, ChecklistId, Edit, EvidenceId, Field, Intent, ItemRef, Property, VisitId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The whole job: its creation or deletion.
    Job,
    Detail(Field),
    Place,
    Urgency,
    /// Its adding or dropping.
    Visit(VisitId),
    Engineer(VisitId),
    Schedule(VisitId),
    Status,
    /// Its adding or dropping.
    Checklist(ChecklistId),
    Item(ItemRef),
    /// A note, block of time, signature or photo, with its upload.
    Evidence(EvidenceId),
    /// Stopping whichever timer is running.
    Timer,
    Parts,
    /// Accepting flagged evidence, or resolving a rejection.
    Flags,
    /// The whole record: its creation or archiving.
    Record,
    /// Of the record, or of one of a site's assets.
    Property(Option<AssetId>, Property),
    /// Its adding or archiving.
    Asset(AssetId),
    /// Whose a site is.
    Customer,
    /// A template's.
    Items,
    /// Where, when and by whom a recurring service is done.
    Service,
}

impl Target {
    pub fn of(intent: &Intent) -> Self {
        match &intent.action {
            Action::Create(_) | Action::Delete => Self::Job,
            Action::Edit(edit) => Self::of_edit(edit),
            Action::Cancel { .. } | Action::Step { .. } => Self::Status,
            Action::AddVisit { .. } => Self::Visit(intent.id.into()),
            Action::DropVisit { visit } => Self::Visit(*visit),
            Action::AddChecklist { .. } => Self::Checklist(intent.id.into()),
            Action::DropChecklist { checklist } => Self::Checklist(*checklist),
            Action::Answer { at, .. } => Self::Item(*at),
            Action::Clock { activity: None } => Self::Timer,
            Action::AddNote { .. }
            | Action::Clock { .. }
            | Action::AddTime { .. }
            | Action::AddPhoto(_)
            | Action::Sign(_) => Self::Evidence(intent.id.into()),
            Action::PhotoStored(_) => Self::Evidence(crate::photo::twin(intent.id).into()),
            Action::Remove { evidence } => Self::Evidence(*evidence),
            Action::AddPart { .. } => Self::Parts,
            Action::AcceptEvidence { .. } | Action::Resolve { .. } => Self::Flags,
            Action::CreateRecord { .. } => Self::Record,
            Action::AddAsset { asset, .. } => Self::Asset(*asset),
            Action::Archive { asset, .. } => asset.map_or(Self::Record, Self::Asset),
        }
    }

    fn of_edit(edit: &Edit) -> Self {
        match *edit {
            Edit::Detail { field, .. } => Self::Detail(field),
            Edit::Place { .. } => Self::Place,
            Edit::Urgent { .. } => Self::Urgency,
            Edit::Assign { visit, .. } => Self::Engineer(visit),
            Edit::Reschedule { visit, .. } => Self::Schedule(visit),
            Edit::Note { note: id, .. }
            | Edit::Caption { photo: id, .. }
            | Edit::Time { block: id, .. } => Self::Evidence(id),
            Edit::Property {
                asset, property, ..
            } => Self::Property(asset, property),
            Edit::Customer { .. } => Self::Customer,
            Edit::Items { .. } => Self::Items,
            Edit::Service { .. } => Self::Service,
        }
    }
}
