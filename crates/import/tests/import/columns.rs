//! Which column is which, and what its cells may say.

use crate::support::*;
use jobsheet_domain::{Life, Status};

#[test]
fn other_products_columns_are_guessed() {
    for (header, cells) in [
        (
            "Job #,Client name,Title,Service street,Service city,Service ZIP",
            "7,Acme,Fix lift,1 High St,Leeds,LS1",
        ),
        (
            "Job #,Customer name,Job description,Address",
            "=\"7\",Acme,Fix lift,\"1 High St, Leeds, LS1\"",
        ),
        (
            "generated_job_id,company_name,job_address,description",
            "7,Acme,\"1 High St, Leeds, LS1\",\"Fix lift\nIt sticks\"",
        ),
        (
            "Id,WorkOrderNumber,Account Name,Subject,Description,Street,City,PostalCode",
            "x,7,Acme,Fix lift,It sticks,1 High St,Leeds,LS1",
        ),
    ] {
        let it = rows(format!("{header}\n{cells}")).remove(0).job.details;
        assert_eq!(
            [it.reference, it.customer, it.title, it.address],
            ["7", "Acme", "Fix lift", "1 High St, Leeds, LS1"]
        );
        assert_eq!(it.description.contains("sticks"), cells.contains("sticks"));
    }
}

#[test]
fn a_choice_overrides_the_guess_and_the_rest_is_kept() {
    let file = "Title,Short Text,Engineer,Cost,Cost,,Blank\nMr,Fix,Nobody,1,2,3,";
    let row = read_with(file, mapped(&["title=short_text", "engineer="]));
    let row = row[0].as_ref().unwrap();
    assert_eq!(row.job.details.title, "Fix");
    assert_eq!(
        extras(row),
        [
            ("Title", "Mr"),
            ("Engineer", "Nobody"),
            ("Cost", "1"),
            ("Cost (2)", "2"),
            ("Column 6", "3")
        ]
    );
}

#[test]
fn a_missing_column_is_named_beside_those_there_are() {
    let file = "Report\nWhat;Cost\nFix;1";
    let columns = r#"among ["What", "Cost"]"#;
    assert_eq!(
        refusal(file),
        format!("no column looks like a title {columns}")
    );
    let error = survey(file, mapped(&["title=Wot"])).unwrap_err();
    assert_eq!(
        error.to_string(),
        format!("there is no column \"Wot\" {columns}")
    );
}

#[test]
fn engineers_are_found_by_name_or_email_and_each_gets_a_visit() {
    let rows = rows("Title,Engineer\nA,ANN@example.com\nB,bob  roy\nC,Ann Lee and Bob Roy\nD,");
    let engineers = rows.iter().map(|row| {
        let visits = job_from(&row.intents(0)).visits;
        Vec::from_iter(visits.iter().filter_map(|visit| visit.engineer))
    });
    assert_eq!(
        Vec::from_iter(engineers),
        [&[ANN][..], &[BOB], &[ANN, BOB], &[]]
    );
}

#[test]
fn a_bad_cell_is_named_by_line_column_and_cause() {
    let long = "x".repeat(201);
    let file = format!(
        "Job,Assigned to,Urgent\nA,Zed\nB,Sam Poe\nC,Left Already\nD,,maybe\n{long}\nTotal\nGood"
    );
    assert_eq!(
        problems(&file),
        [
            r#"line 2, column "Assigned to": no active account has the name or email "Zed""#,
            r#"line 3, column "Assigned to": several are called "Sam Poe"; give an email"#,
            r#"line 4, column "Assigned to": no active account has the name or email "Left Already""#,
            r#"line 5, column "Urgent": "maybe" is neither yes nor no"#,
            r#"line 6, column "Job": over 200 characters"#,
            r#"line 7, column "Job": "Total" is not a job"#,
        ]
    );
}

#[test]
fn finished_work_does_not_come_in_as_open() {
    let file =
        "Title,Status,Urgent,Engineer\nA,Done,,Ann Lee & Bob Roy\nB,Canceled,no\nC,Quote,High";
    let rows = rows(file);
    let [done, cancelled, quote] = [0, 1, 2].map(|at| job_from(&rows[at].intents(0)));
    let statuses = Vec::from_iter(done.visits.iter().map(|visit| visit.status));
    assert_eq!(statuses, [Status::Completed; 2]);
    assert!(matches!(cancelled.life, Life::Cancelled { .. }) && !cancelled.is_urgent);
    assert!(quote.is_open() && quote.is_urgent);
    assert_eq!(extras(&rows[2]), [("Status", "Quote")]);
}

#[test]
fn other_products_statuses_are_understood_and_the_rest_are_counted() {
    let file = "Title,Status\nA,Archived\nB,Invoiced\nC,Paid\nD,complete rated\nE,Unsuccessful\n\
                F,pro canceled\nG,Scheduled\nH,Parked\nI,Quote\nJ,quote";
    let rows = rows(file);
    let jobs = Vec::from_iter(rows.iter().map(|row| job_from(&row.intents(0))));
    assert!(
        jobs[..4]
            .iter()
            .all(|job| job.visits[0].status == Status::Completed)
    );
    assert!(
        jobs[4..6]
            .iter()
            .all(|job| matches!(job.life, Life::Cancelled { .. }))
    );
    assert!(jobs[6..].iter().all(|job| job.is_open()));
    assert_eq!(extras(&rows[2]), [("Status", "Paid")]);
    let unknown = survey(file, mapped(&[])).unwrap().unknown_statuses;
    assert_eq!(unknown, [("Quote".into(), 2), ("Parked".into(), 1)]);
}

#[test]
fn a_priority_on_another_scale_is_kept() {
    let rows = rows("Title,Priority\nA,2\nB,P3\nC,High");
    assert_eq!(extras(&rows[0]), [("Priority", "2")]);
    assert_eq!(extras(&rows[1]), [("Priority", "P3")]);
    assert!(!rows[1].job.is_urgent && rows[2].job.is_urgent);
}
