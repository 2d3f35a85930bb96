//! State as a word and an icon.

use super::Icon;
use crate::words;
use icondata_lu as lu;
use jobsheet_client::Badge;
use jobsheet_domain::{Flag, Job, Life, Status};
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

pub fn status_chip(job: &Job) -> AnyView {
    let status = job.current_visit().filter(|_| job.life == Life::Live);
    let (class, icon) = match status.map(|visit| visit.status) {
        Some(Status::Scheduled) => ("chip", lu::LuCircleDashed),
        Some(Status::Travelling) => ("chip active", lu::LuTruck),
        Some(Status::Working) => ("chip active", lu::LuWrench),
        Some(Status::Paused) => ("chip", lu::LuPause),
        Some(Status::Completed) => ("chip done", lu::LuCircleCheck),
        None => ("chip", lu::LuBan),
    };
    let label = words::status(job);
    view! {
        <span class=class>
            <Icon icon />
            {label}
        </span>
    }
    .into_any()
}

/// Says that a piece of evidence arrived after its job had moved.
pub fn flag_line(flag: Flag) -> AnyView {
    view! {
        <span class="flag">
            <Icon icon=lu::LuFlag />
            {words::flag(flag)}
        </span>
    }
    .into_any()
}
