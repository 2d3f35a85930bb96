use super::wire::{ask, connect, metric, scrape, sign_in};
use crate::support::*;
use jobsheet_domain::{Action, DeviceId, JobId};
use jobsheet_protocol::{DeviceHealth, SyncReply, paths};
use std::io::BufRead;
use tempfile::TempDir;
use uuid::Uuid;

const SERVE: &str = "serve --demo --metrics-listen 127.0.0.1:0";

#[test]
fn queues_decisions_requests_and_streams_are_counted_without_naming_anyone() {
    let folder = TempDir::new().unwrap();
    let mut server = Process::start(folder.path(), SERVE);
    let mut device = Device::new(Browser::new(Default::default()), sign_in(&mut server));
    let seeded = metric(&scrape(&server), "intents_applied_total").unwrap();
    let creation = device.creation(new_job(Some(device.user())));
    let blank = device.intent(creation.unit, note(""));
    let unknown = device.intent(JobId(Uuid::new_v4()), Action::Delete);
    let mut request = device.request(&[creation, blank, unknown]);
    // The second device's are repeats, which are no new decisions.
    for (queue_depth, age_s) in [(10, 600), (8, 7_200)] {
        request.device = DeviceId(Uuid::new_v4());
        request.health = Some(DeviceHealth {
            queue_depth,
            oldest_age_ms: Some(age_s * 1_000),
            repairs: 1,
            app_version: "1.0".into(),
        });
        server.post::<SyncReply>(paths::SYNC, &request);
    }
    let mut events = server.get(paths::EVENTS);
    events.read_line(&mut String::new()).unwrap();

    let text = scrape(&server);
    let syncs = r#"requests_total{route="/api/sync",method="POST",status="200"}"#;
    for (series, expected) in [
        ("database_up", 1),
        ("devices", 2),
        ("devices_waiting", 2),
        ("device_repairs", 2),
        ("queue_depth", 7 + 5),
        ("intents_applied_total", seeded + 1),
        (r#"intents_rejected_total{reason="required"}"#, 1),
        (r#"intents_rejected_total{reason="unknown_job"}"#, 1),
        (syncs, 2),
        (r#"request_seconds_count{route="/api/sync"}"#, 2),
        ("event_streams", 1),
    ] {
        assert_eq!(metric(&text, series), Some(expected), "{series} in {text}");
    }
    assert!((7_200..7_800).contains(&metric(&text, "queue_oldest_seconds").unwrap()));
    assert!(text.ends_with("# EOF\n"));
    let (user, device) = (device.user().to_string(), request.device.to_string());
    for private in ["example.com", &user, &device] {
        assert!(!text.contains(private));
    }
    server.stop("TERM");
}

#[test]
fn a_stranger_can_add_no_series_and_the_public_listener_has_none() {
    let folder = TempDir::new().unwrap();
    let server = Process::start(folder.path(), "serve --metrics-listen 127.0.0.1:0");
    let visit = |word: &str| {
        for path in ["", "api/", "api/v1/jobs/"] {
            let request = format!("{word} /{path}{word} HTTP/1.1\nhost: localhost");
            ask(&mut connect(&server.url), &request, "");
        }
        scrape(&server)
    };
    let (first, second) = (visit("ONE"), visit("TWO"));
    assert_eq!(first.lines().count(), second.lines().count());
    assert!(first.contains(r#"method="other""#) && !first.contains("ONE"));
    let request = "GET /metrics HTTP/1.1\nhost: localhost";
    let (_, body) = ask(&mut connect(&server.url), request, "");
    assert!(!body.contains("jobsheet_requests"));
    let unasked = Process::start(folder.path(), "serve");
    assert!(!unasked.preamble.concat().contains("Metrics"));
}

#[tokio::test]
async fn a_closed_stream_is_not_counted_and_a_closed_database_is_said_to_be_down() {
    let (firm, _, engineer, _) = Firm::with_job().await;
    let prometheus = Browser::new(std::sync::Arc::new(firm.server.metrics_router().into()));
    let read = async |series| {
        let body = prometheus.clone().get("/metrics").await.body;
        metric(std::str::from_utf8(&body).unwrap(), series)
    };
    let stream = engineer.browser.open("GET", paths::EVENTS, ().into()).await;
    assert_eq!(read("event_streams").await, Some(1));
    drop(stream);
    firm.server.close().await;
    assert_eq!(read("event_streams").await, Some(0));
    assert_eq!(read("database_up").await, Some(0));
    assert_eq!(read("queue_depth").await, None);
}
