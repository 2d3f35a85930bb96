//! The way from a tab to the server, which misbehaves on cue.

use crate::support::{Browser, Device};
use futures::{StreamExt, channel::oneshot, stream};
use jobsheet_client::{
    Answer,
    ports::{ImageKey, ImageTransport, Response, Transport},
};
use jobsheet_protocol::{SyncRequest, USER_HEADER, pages, paths};
use std::{cell::RefCell, collections::VecDeque};

/// What happens to one request.
pub enum Fault {
    None,
    LoseRequest,
    LoseReply,
    /// Only so many bytes of a stream of pages arrive.
    CutAfter(usize),
    /// Only its first page does.
    FirstPageOnly,
    /// Something other than the server answers.
    Status(u16),
    /// The server commits and says so, and the reply waits to be released.
    HoldReply(oneshot::Sender<()>, oneshot::Receiver<()>),
}

pub struct Link {
    browser: Browser,
    /// Used up one by one. After them, the rules decide.
    pub faults: RefCell<VecDeque<Fault>>,
    pub rule: fn(&mut SyncRequest) -> Fault,
    pub upload_rule: fn(&[u8]) -> Fault,
    /// The number of intents in each request.
    pub batches: RefCell<Vec<usize>>,
    /// The body of each upload, unless it only asks whether the server has the file.
    pub uploads: RefCell<Vec<Vec<u8>>>,
}

/// A fault, and a future to run beside its request. The reply arrives only after `meanwhile`.
pub fn hold_reply(meanwhile: impl Future<Output = ()>) -> (Fault, impl Future<Output = ()>) {
    let ((held, is_held), (release, released)) = (oneshot::channel(), oneshot::channel());
    let meanwhile = async {
        is_held.await.unwrap();
        meanwhile.await;
        release.send(()).unwrap();
    };
    (Fault::HoldReply(held, released), meanwhile)
}

impl Link {
    pub fn new(device: &Device) -> Self {
        let user = format!("{}/{}", device.profile.firm, device.user());
        Self {
            browser: device.browser.with(USER_HEADER, &user),
            faults: RefCell::default(),
            rule: |_| Fault::None,
            upload_rule: |_| Fault::None,
            batches: RefCell::default(),
            uploads: RefCell::default(),
        }
    }

    async fn carry(
        &self,
        by_rule: Fault,
        method: &str,
        path: &str,
        body: Vec<u8>,
    ) -> Option<Response> {
        let fault = self.faults.borrow_mut().pop_front().unwrap_or(by_rule);
        let answer = |status, body| Answer {
            status,
            retry_after_ms: None,
            body,
        };
        match fault {
            Fault::LoseRequest => return None,
            Fault::Status(status) => return Some(Response::Whole(answer(status, "<html>".into()))),
            _ => {}
        }
        let mut reply = self.browser.clone().send(method, path, body).await;
        match fault {
            Fault::LoseReply => return None,
            Fault::CutAfter(bytes) => reply.body.truncate(bytes),
            Fault::FirstPageOnly => {
                let mut rest = reply.body.to_vec();
                pages::take_first(&mut rest).unwrap().unwrap();
                reply.body.truncate(reply.body.len() - rest.len());
            }
            Fault::HoldReply(held, released) => {
                held.send(()).unwrap();
                released.await.unwrap();
            }
            _ => {}
        }
        if reply
            .headers
            .get("content-type")
            .is_some_and(|it| it == pages::CONTENT_TYPE)
        {
            let chunks = Vec::from_iter(reply.body.chunks(1_000).map(<[u8]>::to_vec));
            return Some(Response::Pages(stream::iter(chunks).boxed_local()));
        }
        let body = String::from_utf8(reply.body.to_vec()).unwrap();
        let wait = reply.headers.get("retry-after");
        let wait_s = wait.map(|it| it.to_str().unwrap().parse::<u32>().unwrap());
        Some(Response::Whole(Answer {
            retry_after_ms: wait_s.map(|wait_s| wait_s * 1_000),
            ..answer(reply.status.as_u16(), body)
        }))
    }
}

fn whole(response: Option<Response>) -> Option<Answer> {
    match response? {
        Response::Whole(answer) => Some(answer),
        Response::Pages(_) => panic!("only a sync has pages"),
    }
}

impl Transport for Link {
    async fn exchange(&self, mut request: SyncRequest) -> Option<Response> {
        self.batches.borrow_mut().push(request.intents.len());
        let by_rule = (self.rule)(&mut request);
        let body = serde_json::to_vec(&request).unwrap();
        self.carry(by_rule, "POST", paths::SYNC, body).await
    }
}

impl ImageTransport for Link {
    async fn put(&self, key: &ImageKey, bytes: Vec<u8>) -> Option<Answer> {
        if !bytes.is_empty() {
            self.uploads.borrow_mut().push(bytes.clone());
        }
        let (by_rule, path) = (
            (self.upload_rule)(&bytes),
            paths::image(key.job, &key.digest),
        );
        whole(self.carry(by_rule, "PUT", &path, bytes).await)
    }

    async fn probe(&self) -> Option<Answer> {
        let empty = Vec::new();
        whole(self.carry(Fault::None, "GET", paths::WELCOME, empty).await)
    }
}
