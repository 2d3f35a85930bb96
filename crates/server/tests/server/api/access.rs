use super::caller::{Caller, creation, firm_with_caller, problem};
use crate::support::jobsheet;
use jobsheet_domain::Role;

#[tokio::test]
async fn token_is_listed_without_its_secret_and_stops_when_revoked() {
    let (firm, _, caller) = firm_with_caller().await;
    let other = Caller::new(&firm, "--name payroll --read-only").await;
    let (_, secret) = caller.0.headers["authorization"].split_once('_').unwrap();
    let list = jobsheet(&firm.data(), "token list", "").await.unwrap();
    assert!(
        list.contains("erp      office@example.com  write"),
        "{list}"
    );
    assert!(list.contains("payroll  office@example.com  read"), "{list}");
    assert!(!list.contains(secret));
    let in_clear = format!("tokens WHERE token_hash LIKE '%{secret}%'");
    assert_eq!(firm.count(&in_clear).await, 0);

    assert!(caller.get("/jobs").await.is_ok());
    let revoke = jobsheet(&firm.data(), "token revoke --name erp", "").await;
    assert_eq!(revoke.unwrap(), "Revoked erp\n");
    assert_eq!(problem(caller.get("/jobs").await), "unauthorized");
    assert!(other.get("/jobs").await.is_ok());
}

#[tokio::test]
async fn token_commands_say_what_is_wrong() {
    let (firm, ..) = firm_with_caller().await;
    firm.hire("sam", Role::Engineer).await;
    for (command, complaint) in [
        ("create --name erp --email office@example.com", "already"),
        ("create --name van --email sam@example.com", "dispatcher"),
        ("create --name van --email no@example.com", "No account"),
        ("revoke --name van", "No token"),
    ] {
        let said = jobsheet(&firm.data(), &format!("token {command}"), "").await;
        assert!(said.unwrap_err().contains(complaint), "{command}");
    }
}

#[tokio::test]
async fn token_is_judged_as_its_user_is_now() {
    let (firm, office, caller) = firm_with_caller().await;
    firm.set_role(&office, Role::Engineer).await;
    assert_eq!(problem(caller.get("/jobs").await), "forbidden");
    firm.set_role(&office, Role::Admin).await;
    assert!(caller.get("/jobs").await.is_ok());

    firm.execute("UPDATE users SET is_disabled = TRUE").await;
    for caller in [caller, Caller(office.browser)] {
        assert_eq!(problem(caller.get("/jobs").await), "unauthorized");
        let written = caller.submit("1", &creation("Leak")).await;
        assert_eq!(problem(written), "unauthorized");
    }
}

#[tokio::test]
async fn cookie_reads_only_from_this_site() {
    let (_firm, office, _) = firm_with_caller().await;
    let from = |site| Caller(office.browser.with("sec-fetch-site", site));
    assert!(from("same-origin").get("/jobs").await.is_ok());
    assert_eq!(
        problem(from("same-site").get("/jobs").await),
        "unauthorized"
    );
}

#[tokio::test]
async fn disabling_or_revoking_a_user_ends_their_tokens_for_good() {
    for commands in [&["disable", "enable"][..], &["revoke"]] {
        let (firm, _, caller) = firm_with_caller().await;
        for command in commands {
            let command = format!("user {command} --email office@example.com");
            jobsheet(&firm.data(), &command, "").await.unwrap();
        }
        assert_eq!(problem(caller.get("/jobs").await), "unauthorized");
    }
}
