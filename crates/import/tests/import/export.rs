//! The three sheets.

use crate::support::*;
use jiff::civil::date;
use jobsheet_domain::{Action, Activity, Intent, IntentId, Job, Part, Quantity, Span};
use jobsheet_import::export::{Export, Period, Sheet};
use std::collections::HashMap;
use uuid::Uuid;

fn export(sheet: Sheet, period: Period, jobs: &[Job]) -> String {
    let (mut export, mut bytes) = (Export::new(sheet, period, firm()), Vec::new());
    jobs.iter().for_each(|job| export.make_room_for(job));
    export.write_header(&mut bytes).unwrap();
    export
        .write_rows(jobs, &HashMap::new(), &mut bytes)
        .unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Each row's cells from the column `first` on, joined by bars.
fn cells_from(first: &str, file: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(file.as_bytes());
    let at = reader.headers().unwrap().iter().position(|it| it == first);
    let cells = |record: csv::StringRecord| Vec::from_iter(&record)[at.unwrap()..].join("|");
    reader.records().map(Result::unwrap).map(cells).collect()
}

/// The job is raised, and `actions` are done, at 00:30 on 1 July in London.
fn job_with(actions: impl IntoIterator<Item = Action>) -> Job {
    let done_ms = ms("2027-06-30T23:30Z");
    let mut intents = rows("Title\nLift")[0].intents(done_ms);
    let unit = intents[0].unit;
    intents.extend(actions.into_iter().zip(100..).map(|(action, n)| Intent {
        id: IntentId(Uuid::from_u128(n)),
        unit,
        done_ms,
        action,
    }));
    job_from(&intents)
}

#[test]
fn text_that_a_spreadsheet_would_change_is_guarded_and_comes_back() {
    for (title, cell) in [
        ("=1+1", "'=1+1"),
        ("+44 20", "'+44 20"),
        ("-", "'-"),
        ("@home", "'@home"),
        ("=\"7\"", "'=\"7\""),
        ("'=1", "''=1"),
        ("07700900123", "'07700900123"),
        ("123456789012", "'123456789012"),
        ("'tis", "'tis"),
        ("a;\"b\",\nc", "a;\"b\",\nc"),
    ] {
        let mut job = job_with([]);
        job.details.title = title.into();
        let file = export(Sheet::Jobs, Period::default(), &[job.clone()]);
        assert!(
            cells_from("title", &file)[0].starts_with(&format!("{cell}|")),
            "{file}"
        );
        assert_eq!(rows(&file)[0].job.details, job.details);
    }
}

#[test]
fn exported_jobs_import_as_the_same_jobs() {
    let file = "Ref,Title,Status,Urgent,Engineer,Start,Duration,Cost,Access\n\
        1,A,done,yes,Ann Lee,2027-10-31 01:30+00,45,12.50,Gate\n,B,Quote\n,C,cancelled";
    let jobs = |file: &str| Vec::from_iter(rows(file).iter().map(|it| job_from(&it.intents(0))));
    let exported = export(Sheet::Jobs, Period::default(), &jobs(file));
    assert_eq!(jobs(&exported), jobs(file));
}

#[test]
fn a_deleted_job_is_left_out() {
    let file = export(
        Sheet::Jobs,
        Period::default(),
        &[job_with([Action::Delete])],
    );
    assert_eq!(file.lines().count(), 1);
}

#[test]
fn time_is_exact_across_a_clock_change_and_a_running_timer_has_no_end() {
    let span = Span {
        start_ms: ms("2027-10-31T00:30Z"),
        end_ms: Some(ms("2027-10-31T01:30:30Z")),
    };
    let job = job_with([
        Action::AddTime {
            activity: Activity::Work,
            span,
        },
        Action::Clock {
            activity: Some(Activity::Travel),
        },
    ]);
    assert_eq!(
        cells_from("activity", &export(Sheet::Time, Period::default(), &[job])),
        [
            "work|2027-10-31 01:30:00+01:00|2027-10-31 01:30:30+00:00|60.50|yes",
            "travel|2027-07-01 00:30:00+01:00|||no"
        ]
    );
}

#[test]
fn a_period_is_in_the_firms_days_and_parts_taken_back_stay_numbers() {
    let used = |units| Action::AddPart {
        part: Part::named("=Valve"),
        quantity: Quantity::units(units),
    };
    let jobs = [job_with([used(2), used(-1)])];
    let on = |day| {
        let period = Period {
            from: Some(day),
            to: Some(day),
        };
        cells_from("part", &export(Sheet::Parts, period, &jobs))
    };
    assert_eq!(on(date(2027, 7, 1)), ["'=Valve|2", "'=Valve|-1"]);
    assert!(on(date(2027, 6, 30)).is_empty() && on(date(2027, 7, 2)).is_empty());
}
