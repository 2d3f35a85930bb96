//! Routes for some roles only. The session is read for each request, so its role is the present one.

use crate::{Error, store::sessions::Session};
use axum::{Extension, extract::Request, middleware::Next, response::Response};
use jobsheet_domain::Role;
use jobsheet_protocol::ApiError;

pub async fn require_office(
    Extension(session): Extension<Session>,
    request: Request,
    next: Next,
) -> Result<Response, Error> {
    pass_if(session.account.person.role.is_office(), request, next).await
}

pub async fn require_admin(
    Extension(session): Extension<Session>,
    request: Request,
    next: Next,
) -> Result<Response, Error> {
    pass_if(session.account.person.role == Role::Admin, request, next).await
}

async fn pass_if(is_allowed: bool, request: Request, next: Next) -> Result<Response, Error> {
    match is_allowed {
        true => Ok(next.run(request).await),
        false => Err(ApiError::NotAllowed.into()),
    }
}
