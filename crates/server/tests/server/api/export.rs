use super::caller::{Caller, firm_with_caller, problem};
use crate::support::{DAY_MS, START_MS, jobsheet, one_valve, set};
use jobsheet_domain::{Action, Activity, Property, RecordId, Role, Span};

#[tokio::test]
async fn each_sheet_is_what_the_command_prints_for_a_token_or_a_cookie() {
    let (firm, mut office, caller) = firm_with_caller().await;
    let job = office.create(None).await;
    let span = Span {
        start_ms: START_MS - 60_000,
        end_ms: Some(START_MS),
    };
    let activity = Activity::Work;
    office.act(job, Action::AddTime { activity, span }).await;
    office.act(job, one_valve()).await;
    for sheet in ["jobs", "time", "parts"] {
        let printed = jobsheet(&firm.data(), &format!("export {sheet}"), "").await;
        let printed = printed.unwrap();
        assert!(printed.contains("Boiler service"), "{printed}");
        for caller in [&caller, &Caller(office.browser.clone())] {
            let answer = caller.fetch(&format!("/export/{sheet}")).await;
            assert_eq!(answer.body, printed);
            let disposition = format!("attachment; filename=\"{sheet}.csv\"");
            assert_eq!(answer.headers["content-disposition"], disposition);
        }
    }
}

#[tokio::test]
async fn period_chooses_the_rows_and_a_bad_one_is_a_problem() {
    let (firm, _, caller) = firm_with_caller().await;
    caller.create("January").await;
    firm.advance(30 * DAY_MS);
    caller.create("February").await;
    for (days, has) in [
        ("from=2027-02-01&to=", [false, true]),
        ("to=2027-01-31", [true, false]),
    ] {
        let answer = caller.fetch(&format!("/export/jobs?{days}")).await;
        let csv = String::from_utf8_lossy(&answer.body);
        assert_eq!(["January", "February"].map(|it| csv.contains(it)), has);
    }
    for (path, name) in [
        ("/export/jobs?from=1/2/2027", "bad_request"),
        ("/export/jobs?from=2027-02-01&to=2027-01-31", "bad_request"),
        ("/export/wages", "not_found"),
    ] {
        assert_eq!(problem(caller.get(path).await), name, "{path}");
    }
}

#[tokio::test]
async fn unknown_zone_is_named_and_is_not_worth_retrying() {
    let (firm, _, caller) = firm_with_caller().await;
    let mut admin = firm.hire("admin", Role::Admin).await;
    let zone = set(Property::TimeZone, "", "Europe/Leeds");
    admin.act(RecordId::LETTERHEAD, zone).await;
    assert_eq!(problem(caller.get("/export/jobs").await), "unknown_zone");
    let said = jobsheet(&firm.data(), "export jobs", "").await;
    assert!(said.unwrap_err().contains("Europe/Leeds"));
}
