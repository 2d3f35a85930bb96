//! Opening a PostgreSQL database.

use super::node::{Node, SERVE};
use crate::support::*;
use futures::future::join_all;

#[tokio::test]
async fn servers_that_start_together_found_one_firm() {
    let (folder, database) = (tempfile::tempdir().unwrap(), Database::new().await);
    let storage = attach(folder.path(), database.url());
    let nodes = join_all((0..3).map(|_| Node::start(command(folder.path(), SERVE)))).await;
    for node in &nodes {
        let health = Browser::new(node.link.clone()).get("/healthz").await;
        assert_eq!(health.status, 200);
    }
    let counts = "SELECT (SELECT COUNT(*) FROM migrations), COUNT(*) FROM commits";
    assert_eq!(
        Sql::open(&storage).await.row::<(i64, i64)>(counts).await,
        (1, 1)
    );
}

#[tokio::test]
async fn database_that_cannot_hold_all_text_is_refused() {
    let database = Database::with("ENCODING LATIN1 TEMPLATE template0").await;
    let folder = tempfile::tempdir().unwrap();
    attach(folder.path(), database.url());
    let said = jobsheet(folder.path(), "user list", "").await.unwrap_err();
    assert!(said.contains("encoding is LATIN1"), "{said}");
}
