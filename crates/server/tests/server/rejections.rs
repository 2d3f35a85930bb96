//! The list of engineers' rejections, and resolving them.

use crate::support::*;
use jobsheet_domain::{Action, Completion, IntentId, JobId, Rejection, Status};
use serde_json::Value;
use uuid::Uuid;

async fn page(office: &mut Device, query: &str) -> Value {
    let path = format!("/api/v1/rejections{query}");
    office.browser.get(&path).await.json().unwrap()
}

async fn listed(office: &mut Device) -> Vec<IntentId> {
    let id = |item: &Value| item["entry"]["intent"].as_str().unwrap().parse().unwrap();
    let page = page(office, "").await;
    page["items"].as_array().unwrap().iter().map(id).collect()
}

fn resolve(rejected: IntentId, completion: Option<Completion>) -> Action {
    Action::Resolve {
        rejected,
        completion,
    }
}

#[tokio::test]
async fn a_rejected_completion_is_listed_until_a_resolution_is_applied() {
    let (_firm, mut office, mut engineer, job) = Firm::with_job().await;
    office
        .act(job, assign(job, Some(engineer.user()), None))
        .await;
    let intent = engineer.intent(job, complete(job));
    let id = intent.id;
    engineer.push(&[intent]).await;
    let item = &page(&mut office, "").await["items"][0];
    assert_eq!(item["title"], "Boiler service");
    assert_eq!(item["entry"]["user"], engineer.user().to_string());

    let other = office.create(None).await;
    assert_eq!(office.act(other, resolve(id, None)).await, APPLIED);
    let nobody = Completion::claimed_by(jobsheet_domain::UserId(Uuid::new_v4()), &complete(job));
    let outcome = office.act(job, resolve(id, nobody)).await;
    assert_eq!(outcome, rejected(Rejection::UnknownEngineer));
    assert_eq!(listed(&mut office).await, [id]);

    let completion = Completion::claimed_by(engineer.user(), &complete(job));
    assert_eq!(office.act(job, resolve(id, completion)).await, APPLIED);
    assert_eq!(listed(&mut office).await, []);
    engineer.pull().await;
    assert_eq!(engineer.replica[&job].visits[0].status, Status::Completed);
}

#[tokio::test]
async fn rejections_for_unknown_jobs_are_paged_and_can_be_left() {
    let (_firm, mut office, mut engineer, _) = Firm::with_job().await;
    let job = JobId(Uuid::new_v4());
    let intents = [(); 2].map(|()| engineer.intent(job, complete(job)));
    engineer.push(&intents).await;
    let first = page(&mut office, "?limit=1").await;
    let second = page(
        &mut office,
        &format!("?cursor={}", first["next"].as_str().unwrap()),
    )
    .await;
    assert_eq!(
        first["items"][0]["entry"]["intent"],
        intents[1].id.to_string()
    );
    assert_eq!(
        second["items"][0]["entry"]["intent"],
        intents[0].id.to_string()
    );

    assert_eq!(office.act(job, resolve(intents[0].id, None)).await, APPLIED);
    assert_eq!(listed(&mut office).await, [intents[1].id]);
    assert!(!office.replica.contains_key(&job));
    assert_eq!(engineer.browser.get("/api/v1/rejections").await.status, 403);
}
