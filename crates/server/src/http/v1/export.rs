//! The CSV that `jobsheet export` prints.

use super::{
    Problem,
    extract::{Path, Query},
};
use crate::{Server, transfer};
use axum::{body::Body, extract::State, http::header, response::IntoResponse};
use futures::TryStreamExt;
use jiff::civil::Date;
use jobsheet_import::export::Period;
use schemars::JsonSchema;
use serde::Deserialize;

pub const CSV: &str = "text/csv; charset=utf-8";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Days {
    /// The first day to include, in the firm's time zone.
    #[schemars(extend("format" = "date"))]
    from: Option<String>,
    /// The last day to include.
    #[schemars(extend("format" = "date"))]
    to: Option<String>,
}

pub async fn download(
    State(server): State<Server>,
    Path(name): Path<String>,
    Query(days): Query<Days>,
) -> Result<impl IntoResponse, Problem> {
    let sheet = name.parse().map_err(|_| Problem::NotFound)?;
    let (from, to) = (day("from", days.from)?, day("to", days.to)?);
    if from.zip(to).is_some_and(|(from, to)| from > to) {
        return Err(Problem::bad_request("from: must not be after `to`"));
    }
    let pages = transfer::export(server.store, sheet, Period { from, to }).await;
    let pages = pages.inspect_err(log).map_err(|error| {
        let unknown = error.downcast();
        unknown.map_or(Problem::Unavailable, Problem::UnknownZone)
    })?;
    let disposition = format!("attachment; filename=\"{name}.csv\"");
    let headers = [
        (header::CONTENT_TYPE, CSV.to_owned()),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    // A later failure breaks the connection, so a part is never taken for the whole.
    Ok((headers, Body::from_stream(pages.inspect_err(log))))
}

/// A form sends a date that was left blank as empty text.
fn day(name: &str, text: Option<String>) -> Result<Option<Date>, Problem> {
    let day = text.filter(|text| !text.is_empty()).map(|it| it.parse());
    let complaint = |_| Problem::bad_request(format!("{name}: must be a date, as YYYY-MM-DD"));
    day.transpose().map_err(complaint)
}

fn log(error: &anyhow::Error) {
    tracing::error!(%error, "an export failed");
}
