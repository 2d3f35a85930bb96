//! Another system, with a token and no cookies.

use crate::support::{Answer, Browser, Device, Firm, jobsheet};
use jobsheet_domain::{JobId, Role};
use jobsheet_protocol::CSRF_HEADER;
use serde_json::{Value, json};
use uuid::Uuid;

#[derive(Clone)]
pub struct Caller(pub Browser);

/// The body of a success, or of a problem.
pub type Reply = Result<Value, Value>;

/// A firm, its dispatcher, and a token that acts as them.
pub async fn firm_with_caller() -> (Firm, Device, Caller) {
    let firm = Firm::new().await;
    let office = firm.hire("office", Role::Dispatcher).await;
    let caller = Caller::new(&firm, "--name erp").await;
    (firm, office, caller)
}

impl Caller {
    pub async fn new(firm: &Firm, flags: &str) -> Self {
        let create = format!("token create --email office@example.com {flags}");
        let token = jobsheet(&firm.data(), &create, "").await.unwrap();
        let bearer = format!("Bearer {}", token.trim());
        let mut browser = firm.browser().with("authorization", &bearer);
        browser.headers.remove(CSRF_HEADER);
        Self(browser)
    }

    pub async fn send(&self, method: &str, path: &str, body: String) -> Answer {
        let path = format!("/api/v1{path}");
        self.0.clone().send(method, &path, body).await
    }

    pub async fn fetch(&self, path: &str) -> Answer {
        self.send("GET", path, String::new()).await
    }

    pub async fn get(&self, path: &str) -> Reply {
        read(&self.fetch(path).await)
    }

    pub fn keyed(&self, key: &str) -> Self {
        Self(self.0.with("idempotency-key", key))
    }

    pub async fn submit(&self, key: &str, intent: &Value) -> Reply {
        let keyed = self.keyed(key);
        read(&keyed.send("POST", "/intents", intent.to_string()).await)
    }

    pub async fn create(&self, title: &str) -> JobId {
        let key = Uuid::new_v4().to_string();
        let applied = self.submit(&key, &creation(title)).await.unwrap();
        applied["unit"].as_str().unwrap().parse().unwrap()
    }
}

pub fn creation(title: &str) -> Value {
    json!({ "action": { "create": { "details": { "title": title } } } })
}

/// Also checks what holds for every reply.
pub fn read(answer: &Answer) -> Reply {
    let body: Value = serde_json::from_slice(&answer.body).unwrap();
    assert_eq!(answer.headers["cache-control"], "no-store");
    if answer.status == 200 {
        assert_eq!(answer.headers["content-type"], "application/json");
        return Ok(body);
    }
    assert_eq!(answer.headers["content-type"], "application/problem+json");
    assert_eq!(body["status"], answer.status.as_u16());
    Err(body)
}

/// The last part of a problem's type.
pub fn problem(reply: Reply) -> String {
    let details = reply.unwrap_err();
    let name = details["type"].as_str().unwrap();
    name.strip_prefix("/api/v1/problems/").unwrap().into()
}

/// The text at `pointer` in each of `items`.
pub fn each(items: &Value, pointer: &str) -> Vec<String> {
    let text = |item: &Value| item.pointer(pointer).unwrap().as_str().unwrap().into();
    items.as_array().unwrap().iter().map(text).collect()
}
