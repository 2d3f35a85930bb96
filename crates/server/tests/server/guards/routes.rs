//! Every route, against every kind of caller.

use super::{
    cast::{Cast, SECRET, Who, reveals},
    stored::Stored,
};
use crate::support::*;
use axum::{Router, body::Body};
use jobsheet_domain::{Action, Digest, Images, Photo, Property, RecordId};
use jobsheet_protocol::{UNSENT_FORMAT, paths};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// Answer nothing but "not found".
const CATCH_ALLS: [&str; 2] = ["/api", "/api/v1"];

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Public,
    /// Only the secret in the body opens it. With a wrong one, everyone gets this refusal.
    BySecret(&'static str),
    SignedIn,
    /// The office, and the job's engineer.
    Crew,
    Office,
    Admin,
    ApiRead,
    ApiWrite,
}

#[rustfmt::skip]
const ROUTES: &[(&str, &str, Access)] = &[
    ("GET", "/healthz", Access::Public),
    ("GET", paths::WELCOME, Access::Public),
    ("POST", paths::SETUP, Access::BySecret("wrong_credentials")),
    ("POST", paths::JOIN, Access::BySecret("invalid")),
    ("POST", paths::SESSION, Access::BySecret("wrong_credentials")),
    ("GET", paths::SESSION, Access::SignedIn),
    ("PUT", paths::PASSWORD, Access::SignedIn),
    ("POST", paths::SYNC, Access::SignedIn),
    ("POST", paths::CONFIRM, Access::SignedIn),
    ("GET", paths::EVENTS, Access::SignedIn),
    ("PUT", paths::IMAGE, Access::Crew),
    ("GET", paths::IMAGE, Access::Crew),
    ("GET", paths::UNDELIVERED, Access::Office),
    ("GET", paths::DEVICES, Access::Office),
    ("GET", paths::STAFF, Access::Admin),
    ("POST", paths::INVITATIONS, Access::Admin),
    ("POST", paths::ACCESS, Access::Admin),
    ("POST", paths::UNSENT, Access::Admin),
    ("GET", "/api/v1/openapi.json", Access::Public),
    ("GET", "/api/v1/jobs", Access::ApiRead),
    ("GET", "/api/v1/jobs/{id}", Access::ApiRead),
    ("GET", "/api/v1/jobs/{id}/audit", Access::ApiRead),
    ("GET", "/api/v1/jobs/{id}/photos", Access::ApiRead),
    ("GET", "/api/v1/jobs/{id}/images/{digest}", Access::ApiRead),
    ("GET", "/api/v1/rejections", Access::ApiRead),
    ("GET", "/api/v1/records", Access::ApiRead),
    ("GET", "/api/v1/records/{id}", Access::ApiRead),
    ("GET", "/api/v1/people", Access::ApiRead),
    ("GET", "/api/v1/emails", Access::ApiRead),
    ("GET", "/api/v1/changes", Access::ApiRead),
    ("GET", "/api/v1/export/{sheet}", Access::ApiRead),
    ("POST", "/api/v1/intents", Access::ApiWrite),
    // Last, as it signs everyone out.
    ("DELETE", paths::SESSION, Access::Public),
];

impl Access {
    /// The name of the error that `who` gets.
    fn refusal(self, who: Who) -> Option<&'static str> {
        use {Access as A, Who as W};
        Some(match (self, who) {
            (A::Public, _) => return None,
            (A::BySecret(refusal), _) => refusal,
            (A::ApiRead, W::Token | W::ReadOnlyToken | W::Dispatcher | W::Admin) => return None,
            (A::ApiRead, W::Engineer | W::Stranger | W::EngineersToken) => "forbidden",
            (A::ApiWrite, W::Token) => return None,
            (A::ApiWrite, W::ReadOnlyToken | W::EngineersToken) => "forbidden",
            (A::ApiRead | A::ApiWrite, _) => "unauthorized",
            (_, who) if who == W::SignedOut || who.has_token() => "signed_out",
            (_, W::RevokedDevice) => "revoked",
            (_, W::DisabledUser) => "disabled",
            (A::Crew, W::Stranger) => "not_found",
            (A::Office, W::Engineer | W::Stranger) => "not_allowed",
            (A::Admin, W::Engineer | W::Stranger | W::Dispatcher) => "not_allowed",
            _ => return None,
        })
    }
}

/// Each route that reads a body.
pub fn with_bodies() -> impl Iterator<Item = (&'static str, &'static str)> {
    let routes = ROUTES.iter().map(|&(method, path, _)| (method, path));
    routes.filter(|(method, _)| ["POST", "PUT"].contains(method))
}

/// A job that has a photo, and the ids to put in a route's path.
struct Subject {
    job: jobsheet_domain::JobId,
    record: RecordId,
}

impl Subject {
    async fn new(cast: &mut Cast) -> Self {
        let engineer = cast.device(Who::Engineer).user();
        let office = cast.device(Who::Dispatcher);
        let (job, record) = (office.create(Some(engineer)).await, office.add(SITE).await);
        let (full, thumbnail) = (Digest::of(JPEG), Digest::of(JPEG));
        let photo = Action::AddPhoto(Box::new(Photo {
            images: Images { full, thumbnail },
            width: 1,
            height: 1,
            caption: SECRET.into(),
            item: None,
        }));
        assert_eq!(office.act(job, photo).await, APPLIED);
        let hazards = set(Property::Hazards, "", SECRET);
        assert_eq!(office.act(record, hazards).await, APPLIED);
        Self { job, record }
    }

    fn path(&self, pattern: &str) -> String {
        (pattern.replace("records/{id}", &format!("records/{}", self.record)))
            .replace("{id}", "{job}")
            .replace("{job}", &self.job.to_string())
            .replace("{digest}", Digest::of(JPEG).as_str())
            .replace("{sheet}", "jobs")
    }

    /// One that would take effect, if it were let through.
    fn body(&self, method: &str, pattern: &str, device: &mut Device) -> Vec<u8> {
        let (email, password) = (format!("{}@example.com", device.id), PASSWORD);
        let creation = device.creation(new_job(Some(device.user())));
        let json = match (method, pattern) {
            ("GET" | "DELETE", _) => return Vec::new(),
            (_, paths::IMAGE) => return JPEG.into(),
            (_, paths::SETUP | paths::JOIN | paths::SESSION) => json!({
                "token": "guess", "firm_name": "Firm", "name": "Sam",
                "email": format!("{}@example.com", creation.id), "password": password,
            }),
            (_, paths::PASSWORD) => json!({ "current": password, "new": password }),
            (_, paths::SYNC) => json!(device.request(&[creation])),
            (_, paths::CONFIRM) => json!({ "device": device.id, "cursor": device.cursor }),
            (_, paths::INVITATIONS) => json!({ "name": "Sam", "email": email, "role": "admin" }),
            (_, paths::ACCESS) => json!({ "set_role": { "user": device.user(), "role": "admin" } }),
            (_, paths::UNSENT) => json!({
                "format": UNSENT_FORMAT, "firm": device.profile.firm, "user": device.user(),
                "device": device.id, "rejected": [], "unreadable": [],
                "waiting": [{ "title": "", "intent": creation, "is_withdrawing": false }],
            }),
            (_, "/api/v1/intents") => json!({ "unit": self.job, "action": note("Done") }),
            _ => panic!("{method} {pattern} needs a body"),
        };
        json.to_string().into()
    }
}

/// The name of an error of either kind. It must have nothing else to say but fixed words.
pub fn error_name(answer: &Answer) -> String {
    assert!(answer.status.is_client_error(), "{}", answer.status);
    assert!(!reveals(answer) && answer.body.len() < 300 && answer.cookies().is_empty());
    match serde_json::from_slice(&answer.body).unwrap() {
        Value::String(name) => name,
        Value::Object(fields) => match fields.get("type").and_then(Value::as_str) {
            Some(kind) => kind.rsplit('/').next().unwrap().into(),
            None => fields.keys().next().unwrap().clone(),
        },
        other => panic!("{other}"),
    }
}

#[tokio::test]
async fn each_route_serves_whom_it_should_and_a_refusal_changes_and_reveals_nothing() {
    let mut cast = Cast::new().await;
    let subject = Subject::new(&mut cast).await;
    for &(method, pattern, access) in ROUTES {
        let (path, mut everyone) = (subject.path(pattern), cast.everyone());
        // The refused go first, while the request still has something to change.
        everyone.sort_by_key(|who| access.refusal(*who).is_none());
        let stored = Stored::by(&cast.firm).await;
        for who in everyone {
            let (case, device) = (format!("{method} {pattern} by {who:?}"), cast.device(who));
            let body = subject.body(method, pattern, device);
            let mut browser = device.browser.with("idempotency-key", "1");
            let Some(refusal) = access.refusal(who) else {
                let response = browser.open(method, &path, Body::from(body)).await;
                assert_eq!(response.status(), 200, "{case}");
                continue;
            };
            let answer = browser.send(method, &path, body).await;
            assert_ne!(answer.status, 200, "{case}");
            assert_eq!(error_name(&answer), refusal, "{case}");
            assert_eq!(stored.changes(&cast.firm).await, [""; 0], "{case}");
        }
    }
}

#[tokio::test]
async fn table_has_every_path_and_method_that_the_router_does() {
    let firm = Firm::new().await;
    // A router has no other way to list its paths.
    let router = format!("{:?}", firm.server.router(Router::new()));
    let quoted = router.split('"').skip(1).step_by(2);
    let is_ours = |path: &&str| path.starts_with("/") && !path.contains("__private__axum");
    let is_route = |path: &&str| {
        let root = path.trim_end_matches("{*unknown}").trim_end_matches('/');
        !root.is_empty() && !CATCH_ALLS.contains(&root)
    };
    let listed = BTreeSet::from_iter(ROUTES.iter().map(|route| route.1));
    assert_eq!(
        BTreeSet::from_iter(quoted.filter(is_ours).filter(is_route)),
        listed
    );

    let mut admin = firm.hire("admin", jobsheet_domain::Role::Admin).await;
    let create = "token create --name erp --email admin@example.com";
    let token = jobsheet(&firm.data(), create, "").await.unwrap();
    let (job, record) = (admin.create(None).await, record_id());
    let mut browser = (admin.browser).with("authorization", &format!("Bearer {}", token.trim()));
    for pattern in listed {
        for method in ["GET", "POST", "PUT", "PATCH", "DELETE"] {
            if !ROUTES.iter().any(|it| (it.0, it.1) == (method, pattern)) {
                let path = Subject { job, record }.path(pattern);
                let status = browser.send(method, &path, ()).await.status.as_u16();
                assert!(matches!(status, 404 | 405), "{method} {pattern} has no row");
            }
        }
    }
}
