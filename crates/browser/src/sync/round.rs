//! One round of sync, the same for the leading tab and the service worker.

use super::Tab;
use crate::{
    account::{sign_out, stranded},
    http,
    lock::Lock,
    notice::Notice,
    panic,
    recovery::{self, Trigger},
    remote, runtime, time,
};
use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use jobsheet_client::{
    Drainer, Next, StorageError, SyncFailure, SyncStatus,
    ports::{Response, STALE_AFTER_MS, Transport},
};
use jobsheet_protocol::{DeviceHealth, SyncRequest, paths};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;

/// On a fast link, long enough for 10,000 jobs to arrive and be stored in one commit.
const LINGER_MS: u32 = 250;

impl Tab {
    /// Never cancelled, even if its lock is stolen: its next commit is refused instead.
    pub(super) async fn round(
        self: &Rc<Self>,
        drainer: &mut Drainer,
        report: &dyn Fn(&SyncStatus),
    ) -> Next {
        recovery::run(Trigger::Drain, Some(self)).await;
        let draining = Lock::acquire(&format!("{}-drain", self.database)).await;
        let next = drainer.round(&self.client, &**self, |status| {
            self.mind_replica();
            report(status);
        });
        let next = next.await;
        drop(draining);
        if let Some(confirmation) = drainer.take_confirmation() {
            // Neither awaited nor retried: the next exchange's cursor says the same.
            spawn_local(
                async move { drop(remote::post::<()>(paths::CONFIRM, &confirmation).await) },
            );
        }
        match &drainer.status().failure {
            Some(SyncFailure::Storage(error)) => self.heed(error),
            // If this cannot be stored, the next round is refused as well and tries again.
            Some(SyncFailure::Revoked) => drop(self.leave(None, Some(Notice::Revoked)).await),
            Some(SyncFailure::Disabled) => drop(self.leave(None, Some(Notice::Disabled)).await),
            _ => {}
        }
        next
    }

    /// Signs the user out of the device, with or without signal. Their unsent work stays for
    /// their next sign-in, apart from any up to `discard_through`.
    pub async fn sign_out(&self, discard_through: Option<u32>) -> Result<(), StorageError> {
        self.leave(discard_through, None).await
    }

    async fn leave(
        &self,
        discard_through: Option<u32>,
        notice: Option<Notice>,
    ) -> Result<(), StorageError> {
        let tell = |records: &mut jobsheet_wal::Records| {
            notice.iter().for_each(|notice| records.put(notice));
            if notice == Some(Notice::Disabled) {
                stranded::note(records, &self.sign_in);
            }
        };
        let begun = match sign_out::begin(&self.sign_in, discard_through, &tell).await {
            // Another tab got there first.
            Err(crate::Error::Refused(_)) => None,
            begun => Some(begun?),
        };
        self.has_ended.set(true);
        if let Some(handle) = begun {
            // The user is signed out now, and recovery redoes whatever fails here.
            let _ = sign_out::advance(handle).await;
        }
        self.listener.on_ended(StorageError::SignedOut);
        Ok(())
    }

    fn health(&self) -> DeviceHealth {
        let state = self.client.state();
        DeviceHealth {
            queue_depth: state.entries().len() as u32,
            oldest_age_ms: state.oldest_age_ms(time::now_ms()),
            repairs: recovery::last().map_or(0, |report| report.repairs as u32),
            app_version: runtime::version().0,
        }
    }
}

impl Transport for Tab {
    async fn exchange(&self, mut request: SyncRequest) -> Option<Response> {
        self.is_wanted.set(false);
        request.panics = panic::unsent();
        request.health = Some(self.health());
        let json = serde_json::to_string(&request).ok()?;
        if !request.intents.is_empty() {
            crash_point!("send.after-sealed");
        }
        let check = self.is_own_server.take();
        let may_leave = async {
            let Some(check) = check else { return true };
            let patience = TimeoutFuture::new(STALE_AFTER_MS as u32);
            matches!(select(check, patience).await, Either::Left((Ok(true), _)))
        };
        let response = http::sync(&self.sign_in.profile.identity(), json, may_leave).await?;
        if !request.intents.is_empty() {
            crash_point!("send.before-settled");
        }
        let is_ours = || match &response {
            Response::Whole(answer) => answer.clone().into_reply(request.device).is_ok(),
            Response::Pages(_) => true,
        };
        if !request.panics.is_empty() && is_ours() {
            panic::forget(&request.panics);
        }
        Some(response)
    }

    async fn linger(&self) {
        TimeoutFuture::new(LINGER_MS).await;
    }
}
