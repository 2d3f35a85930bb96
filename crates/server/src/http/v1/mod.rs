//! The API for other systems. One table of routes gives both the router and its description.

mod access;
mod changes;
mod directory;
mod export;
mod extract;
mod intents;
mod jobs;
mod openapi;
mod page;
mod problem;
mod rejections;
mod route;

pub use problem::Problem;

use crate::Server;
use access::Charged;
use axum::{Json, Router, middleware::from_fn_with_state, routing::any};
use jobsheet_domain::{Job, Person, Record};
use page::{Page, Paging};
use route::Route;
use serde_json::Value;
use std::sync::LazyLock;

pub const ROOT: &str = "/api/v1";

static DESCRIPTION: LazyLock<Value> = LazyLock::new(|| openapi::describe(&routes()));

fn routes() -> Vec<Route> {
    vec![
        Route::get("/jobs", jobs::list)
            .named("listJobs", "List or search all jobs, newest first")
            .query::<jobs::Search>()
            .gives::<Page<Job>>(),
        Route::get("/jobs/{id}", jobs::get)
            .named("getJob", "Read a job")
            .gives::<Job>(),
        Route::get("/jobs/{id}/audit", jobs::audit)
            .named("listAudit", "List a job's intents, oldest first")
            .query::<Paging>()
            .gives::<Page<jobs::AuditEntry>>(),
        Route::get("/jobs/{id}/photos", jobs::photos)
            .named("listPhotos", "List a job's photos")
            .gives::<Vec<jobs::ListedPhoto>>(),
        Route::get("/jobs/{id}/images/{digest}", jobs::image)
            .named("getImage", "Fetch a photo or its thumbnail")
            .gives_file("image/jpeg"),
        Route::get("/rejections", rejections::list)
            .named("listRejections", "List engineers' unresolved rejections")
            .query::<Paging>()
            .gives::<Page<rejections::Unresolved>>(),
        Route::get("/records", directory::records)
            .named("listRecords", "List all records")
            .query::<Paging>()
            .gives::<Page<Record>>(),
        Route::get("/records/{id}", directory::record)
            .named("getRecord", "Read a record")
            .gives::<Record>(),
        Route::get("/people", directory::people)
            .named("listPeople", "List the firm's staff")
            .gives::<Vec<Person>>(),
        Route::get("/emails", directory::emails)
            .named("listEmails", "List the staff's emails, by their ids")
            .gives::<directory::Emails>(),
        Route::get("/changes", changes::list)
            .named("listChanges", "Read what has changed since a cursor")
            .query::<Paging>()
            .gives::<changes::Changes>(),
        Route::get("/export/{sheet}", export::download)
            .named("exportSheet", "Download `jobs`, `time` or `parts` as CSV")
            .query::<export::Days>()
            .gives_file(export::CSV),
        Route::post::<intents::NewIntent, _, _>("/intents", intents::submit)
            .named("submitIntent", "Create or change a job or a record")
            .gives::<intents::Applied>(),
        Route::get("/openapi.json", async |_: Charged| Json(&*DESCRIPTION))
            .named("getOpenApi", "Read this document")
            .gives::<Value>()
            .public(),
    ]
}

pub fn router(server: &Server) -> Router<Server> {
    let admit = from_fn_with_state(server.clone(), access::admit);
    let mut router = Router::new();
    for route in routes() {
        let handler = match route.is_public {
            true => route.handler,
            false => route.handler.route_layer(admit.clone()),
        };
        router = router.route(&route.path, handler);
    }
    for rest in ["", "/", "/{*unknown}"] {
        router = router.route(
            &format!("{ROOT}{rest}"),
            any(async |_: Charged| Problem::NotFound),
        );
    }
    router.method_not_allowed_fallback(async |_: Charged| Problem::MethodNotAllowed)
}
