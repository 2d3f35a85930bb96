//! The state of the device, for `/health` and its download. None of it is a customer's text.

use super::{count, moment};
use jobsheet_browser::{
    health::Health,
    recovery::{Repair, Report, Trigger},
    runtime, time,
};
use jobsheet_client::State;
use jobsheet_wal::{self as wal, Kind, Operation, Trouble};

/// Enough of a version's hash to tell it from another.
const VERSION_CHARS: usize = 12;
const RETRY: (&str, Repair) = ("Try again", Repair::Retry);
const DISMISS: (&str, Repair) = ("Dismiss", Repair::Dismiss);

pub type Facts = Vec<(&'static str, String)>;

/// One unfinished operation.
#[derive(Clone, PartialEq)]
pub struct Line {
    pub title: &'static str,
    /// Its state, step, owner and age.
    pub detail: String,
    pub advice: &'static str,
    /// Its id if it needs repair, and what can be done.
    pub repair: Option<(u32, &'static [(&'static str, Repair)])>,
}

/// The log's operations, then the outbox's send.
pub fn lines(health: &Health, state: Option<&State>) -> Vec<Line> {
    let now_ms = time::now_ms();
    let operations = health.operations.iter().map(|it| line(it, now_ms));
    let send = state.and_then(|state| {
        let age = age(now_ms - state.sealed().next()?.intent.done_ms);
        let (sealed, owner) = (count(state.sealed().count(), "change"), state.drainer());
        Some(Line {
            title: "Sending to the office",
            detail: format!("send · open · step: sealed, {sealed} · owner: {owner} · {age} old"),
            advice: "This is sent again until the office confirms it, however long that takes.",
            repair: None,
        })
    });
    operations.chain(send).collect()
}

pub fn recovery(health: &Health, lines: &[Line], last: Option<Report>) -> Facts {
    let repairs = lines.iter().filter(|line| line.repair.is_some()).count();
    let oldest = health.operations.iter().find(|it| it.began_ms > 0);
    let last = last.map(|last| {
        let why = match last.trigger {
            Trigger::Start => "at start-up",
            Trigger::Visible => "on becoming visible",
            Trigger::Leadership => "on becoming leader",
            Trigger::Drain => "before a sync",
            Trigger::Progress => "after a change",
        };
        let tenths = (last.duration_ms * 10.0) as u64;
        let when = moment(last.at_ms);
        format!("{when}, {why}, took {}.{} ms", tenths / 10, tenths % 10)
    });
    let locks = match health.has_web_locks {
        true => "Web Locks",
        false => "Leases in IndexedDB",
    };
    vec![
        ("Open", (lines.len() - repairs).to_string()),
        ("Need repair", repairs.to_string()),
        (
            "Oldest",
            or_none(oldest.map(|it| age(time::now_ms() - it.began_ms))),
        ),
        ("Last recovery", or_none(last)),
        ("Locks", locks.into()),
    ]
}

pub fn sync(state: &State) -> Facts {
    let leader = match state.drainer() {
        "" => None,
        leader if leader == runtime::name() => Some(format!("{leader} (this one)")),
        leader => Some(leader.into()),
    };
    vec![
        ("Queue depth", state.entries().len().to_string()),
        (
            "Oldest change",
            or_none(state.oldest_age_ms(time::now_ms()).map(age)),
        ),
        ("To review", state.attention_count().to_string()),
        ("Leader", or_none(leader)),
        ("Last sync", or_none(state.last_sync_ms().map(moment))),
        ("Device", state.device().to_string()),
    ]
}

pub fn device(health: &Health) -> Facts {
    let versions = &health.versions;
    let short = |hash: &str| hash.chars().take(VERSION_CHARS).collect::<String>();
    let own = Some(short(&runtime::version().0)).filter(|own| !own.is_empty());
    let used = |(used, quota)| format!("{} of {}", megabytes(used), megabytes(quota));
    let persistent = match health.is_persistent {
        true => "Yes",
        false => "No, the browser may clear it if space runs short",
    };
    vec![
        ("Running version", or_none(own)),
        (
            "Active version",
            or_none(versions.active().map(|it| short(&it.version.0))),
        ),
        (
            "Previous version",
            or_none(versions.previous().map(|it| short(&it.0))),
        ),
        (
            "Rolled back",
            or_none(versions.failed().first().map(|it| short(&it.0))),
        ),
        ("Storage used", or_none(health.storage_bytes.map(used))),
        ("Persistent", persistent.into()),
    ]
}

pub fn trace(health: &Health) -> Vec<String> {
    let line = |(kind, record): &(String, wal::Trace)| {
        let (when, event, owner) = (moment(record.at_ms), &record.event, &record.owner);
        format!(
            "{when} · {kind} · {event} · {owner}, token {}",
            record.fence
        )
    };
    health.trace.iter().map(line).collect()
}

fn line(operation: &Operation, now_ms: i64) -> Line {
    let kind = operation.task().map(|task| task.kind());
    let needs_repair = operation.state == wal::State::RepairRequired && !operation.is_newer();
    let title = match kind {
        Some(Kind::Promotion) => "Updating the app",
        Some(Kind::SignOut) => "Signing out",
        Some(Kind::Rebuild) => "Downloading every job again",
        Some(Kind::FileWrite) => "Saving a file",
        None if operation.is_newer() => "A newer version’s task",
        None => "An unknown task",
    };
    let advice = match (kind, operation.trouble) {
        _ if operation.is_newer() => "It is left for that version to finish.",
        (None, _) => {
            "This version cannot finish it. Dismissing it does not touch your jobs or unsent work."
        }
        (_, Some(Trouble::StorageFull)) => "The device’s storage is full. Free some space.",
        (_, Some(Trouble::Damaged)) => {
            "The file was damaged before it was complete, so it has not been used. Dismiss this, \
             then add the file again."
        }
        (Some(Kind::SignOut), _) if needs_repair => {
            "The last user’s jobs could not be taken off this device. Try again."
        }
        _ if needs_repair => "The device’s storage kept failing. Try again.",
        (_, Some(Trouble::Unreachable)) => "It will carry on when there is signal.",
        _ if operation.step == wal::Step::Staged => "It is ready, and waits for you to update.",
        _ if operation.step == wal::Step::Switched => "It finishes when the new version opens.",
        _ if operation.step.is_waiting() => "It finishes by itself once there is signal.",
        _ if operation.is_overdue(now_ms) => "It has stalled, and will be taken over.",
        _ => "It is under way.",
    };
    let (name, state) = (operation.type_name(), operation.state.name());
    let (step, owner) = (operation.step.name(), &operation.owner);
    let age = match operation.began_ms {
        0 => String::new(),
        began_ms => format!(" · {} old", age(now_ms - began_ms)),
    };
    let remedies: &[_] = match (kind, operation.trouble) {
        (None, _) | (_, Some(Trouble::Damaged)) => &[DISMISS],
        // Dismissing it would leave a user's jobs behind for good.
        (Some(Kind::SignOut), _) => &[RETRY],
        _ => &[RETRY, DISMISS],
    };
    Line {
        title,
        detail: format!("{name} · {state} · step: {step} · owner: {owner}{age}"),
        advice,
        repair: needs_repair.then_some((operation.id, remedies)),
    }
}

fn age(ms: i64) -> String {
    match ms.max(0) as usize / 1_000 {
        seconds @ ..120 => count(seconds, "second"),
        seconds @ ..7_200 => count(seconds / 60, "minute"),
        seconds @ ..172_800 => count(seconds / 3_600, "hour"),
        seconds => count(seconds / 86_400, "day"),
    }
}

fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes.div_ceil(1_000_000))
}

fn or_none(value: Option<String>) -> String {
    value.unwrap_or_else(|| "None".into())
}
