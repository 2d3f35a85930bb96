//! Telling a device that it has reached another firm, before its cookie or its body is looked at.

use crate::{Error, Server};
use axum::{
    extract::{Request, State},
    middleware::Next,
    response::Response,
};
use jobsheet_domain::FirmId;
use jobsheet_protocol::{ApiError, USER_HEADER};

pub async fn refuse_other_firms(
    State(server): State<Server>,
    request: Request,
    next: Next,
) -> Result<Response, Error> {
    let identity = request.headers().get(USER_HEADER);
    let named = identity.and_then(|it| it.to_str().ok()?.split_once('/')?.0.parse().ok());
    if named.is_some_and(|firm: FirmId| firm != server.firm) {
        return Err(ApiError::OtherFirm.into());
    }
    Ok(next.run(request).await)
}
