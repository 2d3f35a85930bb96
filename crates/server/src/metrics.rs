//! What Prometheus is told. Every label's values come from the code, and none from a request.

use crate::store::{self, Store, devices};
use jobsheet_domain::Rejection;
use jobsheet_protocol::Outcome;
use prometheus_client::{
    encoding::text::{encode_eof, encode_registry},
    metrics::{counter::Counter, family::Family, gauge::Gauge, histogram::Histogram},
    registry::Registry,
};
use serde_json::Value;
use std::{fmt, time::Duration};

const PREFIX: &str = "jobsheet";
const LATENCY_BUCKETS_S: [f64; 10] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 5.0, 30.0];

type Labels<const N: usize> = [(&'static str, String); N];

/// The intents that this process has decided. A repeat is no decision.
#[derive(Clone, Default)]
pub struct Decided {
    applied: Counter,
    rejected: Family<Labels<1>, Counter>,
}

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels<3>, Counter>,
    latency: Family<Labels<1>, Histogram>,
    limited: Family<Labels<1>, Counter>,
    streams: Gauge,
}

/// Counted for as long as it is held.
pub struct OpenStream(Gauge);

impl Decided {
    pub fn count(&self, outcome: &Outcome) {
        match outcome {
            Outcome::Applied => self.applied.inc(),
            Outcome::Rejected(why) => {
                let labels = [("reason", reason(why))];
                self.rejected.get_or_create(&labels).inc()
            }
        };
    }
}

/// Its name on the wire, without its details.
fn reason(rejection: &Rejection) -> String {
    match serde_json::to_value(rejection) {
        Ok(Value::String(name)) => name,
        Ok(Value::Object(named)) => named.into_iter().map(|(name, _)| name).collect(),
        _ => "unknown".into(),
    }
}

impl Metrics {
    pub fn new(Decided { applied, rejected }: Decided) -> Self {
        let mut this = Self {
            registry: Registry::with_prefix(PREFIX),
            requests: Family::default(),
            latency: Family::new_with_constructor(|| Histogram::new(LATENCY_BUCKETS_S)),
            limited: Family::default(),
            streams: Gauge::default(),
        };
        let registry = &mut this.registry;
        registry.register("intents_applied", "Intents applied", applied);
        registry.register("intents_rejected", "Intents rejected", rejected);
        registry.register("requests", "Requests answered", this.requests.clone());
        let (latency, limited) = (this.latency.clone(), this.limited.clone());
        registry.register("request_seconds", "Time to a reply's headers", latency);
        registry.register("rate_limited", "Requests over the rate limit", limited);
        registry.register("event_streams", "Open event streams", this.streams.clone());
        this
    }

    pub fn count_request(&self, route: &str, method: &'static str, status: u16, took: Duration) {
        let route = || ("route", route.to_owned());
        let latency = self.latency.get_or_create_owned(&[route()]);
        latency.observe(took.as_secs_f64());
        let (method, status) = (("method", method.into()), ("status", status.to_string()));
        let labels = [route(), method, status];
        self.requests.get_or_create(&labels).inc();
    }

    pub fn count_limited(&self, caller: &'static str) {
        let labels = [("caller", caller.into())];
        self.limited.get_or_create(&labels).inc();
    }

    pub fn open_stream(&self) -> OpenStream {
        self.streams.inc();
        OpenStream(self.streams.clone())
    }

    /// With the database down, this process's own figures are still given.
    pub async fn scrape(&self, store: &Store, now_ms: i64) -> Result<String, fmt::Error> {
        let fleet = fleet(store, now_ms).await;
        let fleet = fleet.inspect_err(|error| tracing::error!(%error, "cannot read the devices"));
        let is_up = i64::from(fleet.is_ok());
        let mut stored = Registry::with_prefix(PREFIX);
        let up = ("database_up", "Whether the database could be read", is_up);
        for (name, help, value) in fleet.into_iter().flatten().chain([up]) {
            let gauge = <Gauge>::default();
            gauge.set(value);
            stored.register(name, help, gauge);
        }
        let mut text = String::new();
        encode_registry(&mut text, &self.registry)?;
        encode_registry(&mut text, &stored)?;
        encode_eof(&mut text)?;
        Ok(text)
    }
}

impl Drop for OpenStream {
    fn drop(&mut self) {
        self.0.dec();
    }
}

/// From the last report of each device that is signed in, whichever server it was made to.
async fn fleet(store: &Store, now_ms: i64) -> store::Result<[(&str, &str, i64); 5]> {
    let devices = devices::signed_in(&mut *store.reader().await?, now_ms).await?;
    let reports = || devices.iter().filter_map(|device| device.health.as_ref());
    let waiting = reports().filter(|it| it.queue_depth > 0).count() as i64;
    let depth = reports().map(|it| it.queue_depth).sum();
    let oldest_ms = reports().filter_map(|it| it.oldest_ms).min();
    let age_s = oldest_ms.map_or(0, |oldest_ms| (now_ms - oldest_ms).max(0) / 1_000);
    let repairs = reports().map(|it| it.repairs).sum();
    Ok([
        ("devices", "Devices signed in", devices.len() as i64),
        ("devices_waiting", "Devices with a queue", waiting),
        ("queue_depth", "Changes waiting on all devices", depth),
        ("queue_oldest_seconds", "Age of the oldest of them", age_s),
        ("device_repairs", "Repairs that users must make", repairs),
    ])
}
