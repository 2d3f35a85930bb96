//! State as a word and an icon.

use super::Icon;
use crate::words;
use icondata_lu as lu;
use jobsheet_client::Badge;
use jobsheet_domain::{Audience, Flag, Job, Life, Setback, Status};
use leptos::prelude::*;

#[component]
pub fn SyncBadge(badge: Badge) -> impl IntoView {
    let (class, icon, label) = match badge {
        Badge::Synced => ("badge synced", lu::LuCheckCheck, "Synced"),
        Badge::Waiting { .. } => ("badge waiting", lu::LuClock, "Waiting to sync"),
        Badge::NeedsAttention => ("badge attention", lu::LuTriangleAlert, "Needs attention"),
    };
    let attempts = match badge {
        Badge::Waiting { attempts } if attempts > 0 => {
            Some(format!(" · {}", words::count(attempts as usize, "attempt")))
        }
        _ => None,
    };
    view! {
        <span class=class>
            <Icon icon />
            <span>{label}</span>
            {attempts}
        </span>
    }
    .into_any()
}

/// The status of the viewer's own visit.
pub fn job_chip(job: &Job, viewer: Audience) -> AnyView {
    match (&job.life, job.visit_for(viewer)) {
        (Life::Live, Some(visit)) => status_chip(visit.status),
        (Life::Cancelled { .. }, _) => marked("chip", lu::LuBan, "Cancelled".into()),
        (Life::Deleted, _) => marked("chip", lu::LuBan, "Deleted".into()),
        _ => marked("chip", lu::LuBan, "Unknown".into()),
    }
}

pub fn status_chip(status: Status) -> AnyView {
    let (class, icon) = match status {
        Status::Scheduled => ("chip", lu::LuCircleDashed),
        Status::Travelling => ("chip active", lu::LuTruck),
        Status::Working => ("chip active", lu::LuWrench),
        Status::Paused => ("chip", lu::LuPause),
        Status::Completed => ("chip done", lu::LuCircleCheck),
        Status::Stopped(Setback::Unsafe) => ("chip unsafe", lu::LuOctagonAlert),
        Status::Stopped(_) => ("chip stopped", lu::LuUndo2),
    };
    marked(class, icon, words::visit_status(status).into())
}

pub fn urgent_chip() -> AnyView {
    marked("chip urgent", lu::LuZap, "Urgent".into())
}

pub fn overlap_chip() -> AnyView {
    marked("chip overlap", lu::LuTriangleAlert, "Overlaps".into())
}

/// Says that a piece of evidence arrived after its job had moved.
pub fn flag_line(flag: Flag) -> AnyView {
    marked("flag", lu::LuFlag, words::flag(flag).into())
}

/// A failed check, or a reading outside its range.
pub fn defect_line(text: String) -> AnyView {
    marked("defect", lu::LuTriangleAlert, text)
}

pub fn marked(class: &'static str, icon: icondata_core::Icon, label: String) -> AnyView {
    view! {
        <span class=class>
            <Icon icon />
            {label}
        </span>
    }
    .into_any()
}
