//! Requests to the router, as a browser with a cookie jar would make them.

use axum::{
    Router,
    body::{Body, Bytes, to_bytes},
    extract::ConnectInfo,
    http::{HeaderMap, Request, Response, StatusCode, header},
};
use cookie::Cookie;
use jobsheet_protocol::{ApiError, CSRF_HEADER, Credentials, Profile, paths};
use serde::{Serialize, de::DeserializeOwned};
use std::{
    collections::BTreeMap,
    net::SocketAddr,
    sync::{Arc, Mutex},
};
use tower::ServiceExt;

/// Leads to whichever server is running now.
pub type Link = Arc<Mutex<Router>>;

#[derive(Clone)]
pub struct Browser {
    pub link: Link,
    pub headers: BTreeMap<&'static str, String>,
    pub cookies: BTreeMap<String, String>,
    pub address: SocketAddr,
}

pub struct Answer {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Browser {
    pub fn new(link: Link) -> Self {
        Self {
            link,
            headers: [("host", "localhost:8080".into()), (CSRF_HEADER, "1".into())].into(),
            cookies: BTreeMap::new(),
            address: ([192, 0, 2, 1], 40_000).into(),
        }
    }

    /// A copy that also sends this header.
    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let mut browser = self.clone();
        browser.headers.insert(name, value.into());
        browser
    }

    /// Leaves the reply's body unread.
    pub async fn open(&self, method: &str, path: &str, body: Body) -> Response<Body> {
        let mut request = Request::builder().method(method).uri(path);
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        let cookies = self.cookies.iter();
        let cookies: Vec<_> = cookies
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        let request = request
            .header(header::COOKIE, cookies.join("; "))
            .extension(ConnectInfo(self.address));
        let router = self.link.lock().unwrap().clone();
        router.oneshot(request.body(body).unwrap()).await.unwrap()
    }

    pub async fn send(&mut self, method: &str, path: &str, body: impl Into<Body>) -> Answer {
        let (parts, body) = self.open(method, path, body.into()).await.into_parts();
        let answer = Answer {
            status: parts.status,
            headers: parts.headers,
            body: to_bytes(body, usize::MAX).await.unwrap(),
        };
        for cookie in answer.cookies() {
            let (name, value) = cookie.name_value();
            self.cookies.insert(name.into(), value.into());
        }
        answer
    }

    pub async fn get(&mut self, path: &str) -> Answer {
        self.send("GET", path, ()).await
    }

    pub async fn post(&mut self, path: &str, body: &impl Serialize) -> Answer {
        let body = serde_json::to_vec(body).unwrap();
        self.send("POST", path, body).await
    }

    pub async fn sign_in(&mut self, email: &str, password: &str) -> Answer {
        let (email, password) = (email.into(), password.into());
        let credentials = Credentials { email, password };
        self.post(paths::SESSION, &credentials).await
    }

    pub async fn profile(&mut self) -> Result<Profile, ApiError> {
        self.get(paths::SESSION).await.json()
    }
}

impl Answer {
    /// Also checks what holds for every reply under `/api`.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, ApiError> {
        assert_eq!(self.headers[header::CACHE_CONTROL], "no-store");
        assert_eq!(self.headers[header::CONTENT_TYPE], "application/json");
        if self.status == StatusCode::OK {
            return Ok(serde_json::from_slice(&self.body).unwrap());
        }
        let refusal: ApiError = serde_json::from_slice(&self.body).unwrap();
        assert_eq!(self.status, refusal.status());
        Err(refusal)
    }

    pub fn refusal(&self) -> Option<ApiError> {
        self.json::<serde::de::IgnoredAny>().err()
    }

    pub fn cookies(&self) -> Vec<Cookie<'_>> {
        let lines = self.headers.get_all(header::SET_COOKIE).into_iter();
        let cookies = lines.map(|line| Cookie::parse(line.to_str().unwrap()).unwrap());
        cookies.collect()
    }
}
