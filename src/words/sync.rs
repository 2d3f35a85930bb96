//! The state of the link, the device and the sign-in.

use super::count;
use jobsheet_browser::{account::AccountError, notice::Notice};
use jobsheet_client::{Aside, State, StorageError, SyncFailure, SyncStatus};
use jobsheet_protocol::ApiError;

/// Picks a banner's icon and colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Calm,
    Busy,
    Offline,
    Retrying,
    Urgent,
}

pub fn banner(status: &SyncStatus, state: &State) -> (Tone, String) {
    let (waiting, moving) = (state.entries().len(), state.moving_count());
    let with_count = |tone, sentence: &str| match waiting {
        0 => (tone, sentence.to_owned()),
        _ => (
            tone,
            format!("{sentence} · {} waiting", count(waiting, "change")),
        ),
    };
    let uploads = state.uploads_waiting();
    let synced = status.synced;
    let retrying = || {
        (
            Tone::Retrying,
            format!("{synced} of {} synced, retrying", synced + moving),
        )
    };
    let attention = state.attention_count();
    match &status.failure {
        Some(SyncFailure::SignedOut | SyncFailure::Revoked) => {
            with_count(Tone::Urgent, "Sign in to continue")
        }
        Some(SyncFailure::Disabled) => with_count(Tone::Urgent, "Your account is disabled"),
        Some(SyncFailure::OtherFirm) => with_count(Tone::Urgent, "Not your firm’s server"),
        Some(SyncFailure::Storage(error)) => (Tone::Urgent, storage(error)),
        _ if status.needs_update() => with_count(Tone::Urgent, "Update the app to get new jobs"),
        Some(SyncFailure::RateLimited { .. }) => with_count(Tone::Retrying, "The server is busy"),
        Some(SyncFailure::Unreachable) if synced > 0 && moving > 0 => retrying(),
        Some(SyncFailure::Unreachable) => with_count(Tone::Offline, "Offline"),
        Some(_) if moving > 0 => retrying(),
        Some(_) => with_count(Tone::Retrying, "The server has a problem, retrying"),
        None if moving > uploads && status.is_syncing => {
            (Tone::Busy, format!("Syncing {}…", count(moving, "change")))
        }
        None if uploads > 0 && moving > 0 && status.has_connected => (
            Tone::Busy,
            format!("Uploading {}…", count(uploads, "photo")),
        ),
        None if !state.is_filled() => (Tone::Busy, "Downloading jobs…".into()),
        None if attention == 1 => (Tone::Urgent, "1 change to review".into()),
        None if attention > 1 => (Tone::Urgent, format!("{attention} changes to review")),
        None if !status.has_connected || waiting > 0 => with_count(Tone::Busy, "Connecting…"),
        None => (Tone::Calm, "Up to date".into()),
    }
}

pub fn aside(aside: Aside, is_upload: bool) -> String {
    let effect = match is_upload {
        true => "nothing else waits for it",
        false => "later changes to this job wait for it",
    };
    format!(
        "{} It is tried again every minute, and {effect}.",
        cause(aside)
    )
}

fn cause(aside: Aside) -> &'static str {
    match aside {
        Aside::KeepsFailing => "This keeps failing, so other jobs’ changes are going ahead of it.",
        Aside::TooLarge => "This is too large for the network between here and the office.",
        Aside::TooNew => "The office’s server must be updated before it can take this.",
        Aside::Lost => "Neither this device nor the office has this photo any more.",
    }
}

pub fn storage(error: &StorageError) -> String {
    match error {
        StorageError::Full => "This device’s storage is full. Free some space.".into(),
        StorageError::Outdated => "Jobsheet was updated in another tab. Reload this one.".into(),
        StorageError::Unmigrated => "Jobsheet has not finished updating. Reload it.".into(),
        StorageError::SignedOut => "You have been signed out.".into(),
        StorageError::Cleared => "This device’s data was cleared.".into(),
        StorageError::Failed(cause) => format!("This device’s storage failed: {cause}"),
    }
}

pub fn notice(notice: Notice) -> &'static str {
    match notice {
        Notice::Cleared => {
            "This device’s data was cleared. Your jobs download again once there is signal. Any \
             change that had not synced is gone, so check your latest work."
        }
        Notice::Revoked => {
            "The office signed this device out. Any unsent work is kept, and will sync when you \
             sign in again."
        }
        Notice::Disabled => {
            "The office has disabled your account, so your jobs have been taken off this device. \
             Any unsent work is kept."
        }
        Notice::RolledBack => {
            "The update did not start, so Jobsheet went back to the version before. Your work is \
             safe."
        }
    }
}

pub fn account(error: &AccountError) -> String {
    match error {
        AccountError::Unreachable => {
            "This needs a connection, and the server did not answer.".into()
        }
        AccountError::NotStored(error) => storage(error),
        AccountError::Refused(ApiError::WrongCredentials) => "Wrong email or password.".into(),
        AccountError::Refused(ApiError::Disabled) => "The office has disabled this account.".into(),
        AccountError::Refused(ApiError::SignedOut | ApiError::Revoked) => {
            "Sign in again first.".into()
        }
        AccountError::Refused(ApiError::NotAllowed) => "Your role does not allow that.".into(),
        AccountError::Refused(ApiError::NotFound) => "The server has no record of that.".into(),
        AccountError::Refused(ApiError::Invalid { message }) => message.clone(),
        AccountError::Refused(ApiError::RateLimited { retry_after_s }) => {
            let wait = count(*retry_after_s as usize, "second");
            format!("Too many attempts. Try again in {wait}.")
        }
        AccountError::Refused(ApiError::BodyTooLarge { .. }) => "That is too long.".into(),
        AccountError::Refused(_) => "The server has a problem. Try again shortly.".into(),
    }
}
