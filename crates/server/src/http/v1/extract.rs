//! Paths, queries and bodies, each failing as a [`Problem`].

use super::Problem;
use crate::{
    Server,
    commit::Author,
    http::{body::read_intent, budget::Claim},
};
use axum::{
    extract::{self, FromRequest, FromRequestParts, Request},
    http::request::Parts,
};
use serde::de::DeserializeOwned;

pub struct Path<T>(pub T);
pub struct Query<T>(pub T);
/// JSON with no field that `T` lacks. The domain's types let such fields pass, for the sake of
/// newer devices, but here one is a misspelling.
pub struct Strict<T>(pub T, pub Claim);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let path = extract::Path::from_request_parts(parts, state).await;
        Ok(Self(path.map_err(|_| Problem::NotFound)?.0))
    }
}

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let query = extract::Query::try_from_uri(&parts.uri);
        Ok(Self(query.map_err(Problem::bad_request)?.0))
    }
}

impl<T: DeserializeOwned> FromRequest<Server> for Strict<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, server: &Server) -> Result<Self, Problem> {
        let author = request.extensions().get::<Author>();
        let user = author.ok_or(Problem::Unauthorized)?.user;
        let (bytes, claim) = read_intent(&server.budgets, user, request.into_body()).await?;
        let mut json = serde_json::Deserializer::from_slice(&bytes);
        let mut unknown = None;
        let mut note = |path: serde_ignored::Path| {
            unknown.get_or_insert_with(|| field_name(&path));
        };
        let watched = serde_ignored::Deserializer::new(&mut json, &mut note);
        let value = serde_path_to_error::deserialize(watched);
        // First, as it explains the missing field that the decoder would report.
        if let Some(name) = unknown {
            return Err(Problem::bad_request(format!("unknown field `{name}`")));
        }
        let value = value.map_err(Problem::bad_request)?;
        json.end().map_err(Problem::bad_request)?;
        Ok(Self(value, claim))
    }
}

/// The whole path would mislead, as it leaves out the names of variants.
fn field_name(path: &serde_ignored::Path) -> String {
    match path {
        serde_ignored::Path::Map { key, .. } => key.clone(),
        other => other.to_string(),
    }
}
