//! The way from a tab to the server.

mod flight;

use crate::{
    Fault,
    device::Page,
    names,
    office::{Request, Response},
};
use flight::Flight;
use futures::{
    StreamExt,
    channel::mpsc,
    future::select,
    stream::{self, LocalBoxStream},
};
use jobsheet_client::{
    Answer,
    ports::{self, ImageKey, ImageTransport, STALE_AFTER_MS, Transport},
};
use jobsheet_protocol::{Envelope, SyncRequest, WIRE_VERSION, paths};
use serde_json::value::RawValue;
use std::{ops::Range, pin::pin, rc::Rc};

const TIME_OUT_MS: i64 = 15_000;
const LATENCY_MS: Range<i64> = 5..150;
/// What a small proxy lets through, of intents or of an image.
const SMALL_BYTES: usize = 250;
const BODY_PIECES: usize = 3;

/// What the oracle must know of a request.
#[derive(Clone)]
pub enum Cargo {
    Sync(Rc<SyncRequest>),
    Image(ImageKey),
    Other,
}

impl Page {
    /// Gives `None` if no answer came in time.
    pub async fn send(&self, request: Request, cargo: Cargo) -> Option<Response> {
        let began_ms = self.world.time.elapsed_ms();
        self.port("before a request").await;
        let is_stale = self.world.time.elapsed_ms().abs_diff(began_ms) > STALE_AFTER_MS;
        if is_stale && matches!(cargo, Cargo::Sync(_)) {
            return None;
        }
        let request = request.with(self.device.cookies.borrow().clone());
        let response = self.carry(request, cargo).await;
        self.port("after a request").await;
        response
    }

    /// A body in pieces, any of which may be late or the last.
    fn trickle(&self, body: &[u8]) -> LocalBoxStream<'static, Vec<u8>> {
        let pieces = body.chunks(body.len().div_ceil(BODY_PIECES));
        let pieces = stream::iter(Vec::from_iter(pieces.map(<[u8]>::to_vec)));
        let (world, device) = (Rc::clone(&self.world), Rc::clone(&self.device));
        let arrives = move |_: &Vec<u8>| {
            let (world, device) = (Rc::clone(&world), Rc::clone(&device));
            async move {
                if world.chance(0.5) {
                    world.pause(LATENCY_MS).await;
                }
                !world.strikes(Fault::DroppedReply, &device.name)
            }
        };
        pieces.take_while(arrives).boxed_local()
    }

    async fn carry(&self, request: Request, cargo: Cargo) -> Option<Response> {
        let (world, device) = (&self.world, &self.device);
        device.requests.update(|last| last + 1);
        let number = device.requests.get();
        self.trace(|| format!("sends r{number}: {}", describe(&request, &cargo)));
        if self.suffers(Fault::Offline) {
            return None;
        }
        if let Some(answer) = self.intercept(&request, &cargo) {
            let cookie_line = String::new();
            world.pause(LATENCY_MS).await;
            self.trace(|| format!("r{number} gets {} from a proxy", answer.status));
            return Some(Response {
                answer,
                pages: None,
                cookie_line,
            });
        }
        let (sender, mut replies) = mpsc::unbounded();
        for _ in 0..=u8::from(self.strikes(Fault::Duplicate)) {
            let flight = Flight {
                world: Rc::clone(world),
                device: Rc::clone(device),
                number,
                request: request.clone(),
                cargo: cargo.clone(),
                restores: world.office.borrow().restores,
            };
            let sender = sender.clone();
            // Not the tab's task: a request outlives a crash.
            world.spawn(async move {
                if let Some(reply) = flight.fly().await {
                    let _ = sender.unbounded_send(reply);
                }
            });
        }
        // Some losses show at once, as a reset connection. The rest show only at the time-out.
        let _open = world.chance(0.3).then_some(sender);
        let time_out = pin!(async {
            world.time.sleep(TIME_OUT_MS).await;
            None
        });
        let (response, changes) = select(replies.next(), time_out).await.factor_first().0?;
        self.trace(|| format!("r{number} gets {}", response.answer.status));
        if matches!(cargo, Cargo::Sync(sync) if sync.wire == WIRE_VERSION) {
            self.pulled.set(Some(changes));
        }
        Some(response)
    }

    fn intercept(&self, request: &Request, cargo: &Cargo) -> Option<Answer> {
        let bytes = match cargo {
            Cargo::Sync(sync) => sync.intents.iter().map(|it| it.action.get().len()).sum(),
            Cargo::Image(_) => request.body.len(),
            Cargo::Other => 0,
        };
        let (status, retry_after_ms) = if bytes > SMALL_BYTES && self.suffers(Fault::SmallProxy) {
            (413, None)
        } else if self.strikes(Fault::Impostor) {
            let plain = [200, 302, 400, 403, 500, 502].map(|status| (status, None));
            let waits = [429, 503].map(|status| (status, Some(3_000)));
            self.world.pick(plain.into_iter().chain(waits))?
        } else {
            return None;
        };
        Some(Answer {
            status,
            retry_after_ms,
            body: "<html>".into(),
        })
    }

    /// An older build would not have written the fields that were added since.
    fn respell(&self, envelope: &mut Envelope) {
        let without_default = envelope.action.get().replace(r#","code":"""#, "");
        if without_default != envelope.action.get() && self.strikes(Fault::OldSpelling) {
            envelope.action = RawValue::from_string(without_default).expect("it is still JSON");
        }
    }
}

impl Transport for Page {
    async fn exchange(&self, mut sync: SyncRequest) -> Option<ports::Response> {
        self.world.oracle.borrow_mut().sent(&sync.intents);
        sync.intents.iter_mut().for_each(|it| self.respell(it));
        if self.suffers(Fault::OutdatedApp) {
            sync.wire = WIRE_VERSION - 1;
        }
        let mut request = Request::post(paths::SYNC, &sync);
        request.user = Some(sync.user);
        let response = self.send(request, Cargo::Sync(Rc::new(sync))).await?;
        Some(match response.pages {
            Some(bytes) => ports::Response::Pages(self.trickle(&bytes)),
            None => ports::Response::Whole(response.answer),
        })
    }

    async fn linger(&self) {
        self.world.pause(LATENCY_MS).await;
    }
}

impl ImageTransport for Page {
    async fn put(&self, key: &ImageKey, bytes: Vec<u8>) -> Option<Answer> {
        let mut request = Request::new("PUT", &paths::image(key.job, &key.digest), bytes);
        request.user = Some(self.device.owner.id);
        Some(self.send(request, Cargo::Image(key.clone())).await?.answer)
    }

    async fn probe(&self) -> Option<Answer> {
        let request = Request::new("GET", paths::WELCOME, Vec::new());
        Some(self.send(request, Cargo::Other).await?.answer)
    }
}

/// With no cursor or cookie in it, as the server draws those at random.
fn describe(request: &Request, cargo: &Cargo) -> String {
    match cargo {
        Cargo::Sync(sync) => {
            let mut text = format!("sync {}", names::ids(sync.intents.iter().map(|it| it.id.0)));
            let withdrawn = names::ids(sync.withdrawals.iter().map(|it| it.id.0));
            for (is_so, word) in [
                (
                    !sync.withdrawals.is_empty(),
                    &*format!(", withdrawing {withdrawn}"),
                ),
                (sync.cursor.is_none(), ", no cursor"),
                (sync.refill, ", refill"),
                (sync.push_only, ", push only"),
                (sync.wire != WIRE_VERSION, ", outdated"),
            ] {
                text += if is_so { word } else { "" };
            }
            text
        }
        Cargo::Image(key) if request.body.is_empty() => {
            format!("is {:.6} there?", key.digest.as_str())
        }
        Cargo::Image(key) => format!("image {:.6}", key.digest.as_str()),
        Cargo::Other => format!("{} {}", request.method, request.path),
    }
}
