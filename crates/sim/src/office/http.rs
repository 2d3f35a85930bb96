//! One request to the server's router, answered at once.

use super::{FIRM, Office};
use crate::names::{Account, PASSWORD};
use axum::{
    body::{Body, to_bytes},
    extract::ConnectInfo,
    http::{self, header},
};
use jobsheet_client::Answer;
use jobsheet_domain::UserId;
use jobsheet_protocol::{CSRF_HEADER, Credentials, USER_HEADER, paths};
use serde::Serialize;
use std::net::{Ipv4Addr, SocketAddr};
use tower::ServiceExt;

/// What a browser holds after a sign-in.
#[derive(Clone)]
pub struct Cookies {
    pub user: UserId,
    pub line: String,
}

#[derive(Clone)]
pub struct Request {
    pub method: &'static str,
    pub path: String,
    pub body: Vec<u8>,
    pub cookies: Option<Cookies>,
    /// Whose name it is made in.
    pub user: Option<UserId>,
}

pub struct Response {
    pub answer: Answer,
    /// Takes the place of the answer's body, if that is a stream of pages.
    pub pages: Option<Vec<u8>>,
    /// The cookies that it sets, as they would be sent back.
    pub cookie_line: String,
}

impl Request {
    pub fn new(method: &'static str, path: &str, body: Vec<u8>) -> Self {
        Self {
            method,
            path: path.into(),
            body,
            cookies: None,
            user: None,
        }
    }

    pub fn post(path: &str, body: &impl Serialize) -> Self {
        let body = serde_json::to_vec(body).expect("a body is plain data");
        Self::new("POST", path, body)
    }

    pub fn sign_in(account: Account) -> Self {
        let (email, password) = (account.email(), PASSWORD.into());
        Self::post(paths::SESSION, &Credentials { email, password })
    }

    pub fn with(self, cookies: Option<Cookies>) -> Self {
        Self { cookies, ..self }
    }
}

impl Response {
    /// If this answers a sign-in that worked.
    pub fn cookies_of(self, account: Account) -> Option<Cookies> {
        let (user, line) = (account.id, self.cookie_line);
        (self.answer.status == 200 && !line.is_empty()).then_some(Cookies { user, line })
    }
}

impl Office {
    pub fn answer(&self, request: Request) -> Response {
        let cookie_line = request.cookies.map(|it| it.line).unwrap_or_default();
        let mut builder = http::Request::builder();
        if let Some(user) = request.user {
            builder = builder.header(USER_HEADER, format!("{FIRM}/{user}"));
        }
        let request = builder
            .method(request.method)
            .uri(request.path)
            .header(header::HOST, "localhost")
            .header(header::COOKIE, cookie_line)
            .header(CSRF_HEADER, "1")
            .extension(ConnectInfo(SocketAddr::from((Ipv4Addr::LOCALHOST, 1))))
            .body(Body::from(request.body))
            .expect("the request is well formed");
        let (head, body) = self.run(async {
            let Ok(response) = self.running().router.clone().oneshot(request).await;
            let (head, body) = response.into_parts();
            (head, to_bytes(body, usize::MAX).await)
        });
        let values = |name| head.headers.get_all(name).iter().flat_map(|it| it.to_str());
        let wait_s = values(header::RETRY_AFTER).find_map(|it| it.parse::<u32>().ok());
        let cookies = values(header::SET_COOKIE).filter_map(|it| it.split(';').next());
        let mut body = Vec::from(body.expect("the body is whole"));
        let is_pages =
            values(header::CONTENT_TYPE).any(|it| it == jobsheet_protocol::pages::CONTENT_TYPE);
        Response {
            pages: is_pages.then(|| std::mem::take(&mut body)),
            cookie_line: Vec::from_iter(cookies).join("; "),
            answer: Answer {
                status: head.status.as_u16(),
                retry_after_ms: wait_s.map(|wait_s| wait_s * 1_000),
                body: String::from_utf8_lossy(&body).into(),
            },
        }
    }

    /// Signs in, with no network in the way.
    pub fn cookies_of(&self, account: Account) -> Cookies {
        let cookies = self.answer(Request::sign_in(account)).cookies_of(account);
        cookies.expect("the password is right")
    }
}
