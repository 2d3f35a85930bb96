//! Dates, times and durations, for a firm in London.

use crate::support::*;
use jobsheet_import::{DateOrder, Options};

fn schedule(header: &str, cells: &str) -> (i64, u32) {
    let row = rows(format!("Title;{header}\nA;{cells}")).remove(0);
    let schedule = row.job.schedule.unwrap();
    (schedule.start_ms, schedule.minutes)
}

#[test]
fn every_spelling_of_a_start_is_the_same_instant() {
    for spelling in [
        "2027-07-29 14:30",
        "2027-07-29T14:30:00.000",
        "2027-07-29T13:30:00Z",
        "2027-07-29T08:30:00-05:00",
        "2027-07-29 19:00 +0530",
        "2027/7/29 14:30",
        "20270729 14:30",
        "29/07/2027 14:30",
        "29.07.27 14.30",
        "7/29/2027 2:30 PM",
        "Jul 29, 2027 2:30pm",
        "Thursday 29th July 2027 at 2.30 p.m.",
        "29-Jul-27 14:30",
        "46597.6041666667",
    ] {
        assert_eq!(
            schedule("Start", spelling).0,
            ms("2027-07-29T13:30Z"),
            "{spelling}"
        );
    }
}

#[test]
fn a_date_and_a_time_may_be_in_two_columns() {
    for (header, cells, start, minutes) in [
        ("Date", "2027-01-05", "2027-01-05T09:00Z", 60),
        (
            "Date;Time",
            "2027-01-05 00:00;12am",
            "2027-01-05T00:00Z",
            60,
        ),
        (
            "Date;Time",
            "2027-01-05 00:00;12pm",
            "2027-01-05T12:00Z",
            60,
        ),
        (
            "Date;Start;End",
            "2027-01-05;8:15;10:00",
            "2027-01-05T08:15Z",
            105,
        ),
        (
            "Start;End",
            "2027-01-05 22:00;06:00",
            "2027-01-05T22:00Z",
            480,
        ),
        (
            "Start;End",
            "2027-03-28 00:30;2027-03-28 03:00",
            "2027-03-28T00:30Z",
            90,
        ),
        (
            "Start;Hours",
            "2027-10-31 01:30+01:00;1,5",
            "2027-10-31T00:30Z",
            90,
        ),
    ] {
        assert_eq!(schedule(header, cells), (ms(start), minutes), "{cells}");
    }
}

#[test]
fn every_spelling_of_a_duration_is_the_same_length() {
    for spelling in [
        "90",
        "90.0",
        "90 min",
        "1:30",
        "01:30:00",
        "1h30",
        "1h 30m",
        "1.5 Hours",
    ] {
        let (_, minutes) = schedule("Start;Duration", &format!("2027-01-05;{spelling}"));
        assert_eq!(minutes, 90, "{spelling}");
    }
}

#[test]
fn a_time_that_cannot_be_trusted_makes_a_bad_row() {
    for (cells, column, cause) in [
        ("2027-02-30", "Start", "is not a date"),
        ("2027-01-05 09:00-11:00", "Start", "is not a date"),
        ("1999-12-31", "Start", "2000 to 2199"),
        ("09:30", "Start", "no date"),
        ("2027-03-28 01:30", "Start", "clocks go forward"),
        (
            "2027-10-31 01:30",
            "Start",
            "write 01:30:00+01 or 01:30:00+00",
        ),
        ("2027-01-05 09:00;05:00", "End", "ends before it starts"),
        ("2027-01-05;;2", "Duration", "hours or minutes"),
        ("2027-01-05;2027-01-04", "End", "ends before it starts"),
        ("2027-01-05 11:00;1:00", "End", "add am or pm"),
        ("25/01/2027 2:30", "Start", "add am or pm"),
        ("2027-01-05;;1,000", "Duration", "is not a duration"),
        ("2027-01-05;;-5", "Duration", "a minute to 14 days"),
    ] {
        let problem = problems(&format!("Title;Start;End;Duration\nA;{cells}")).concat();
        assert!(
            problem.contains(column) && problem.contains(cause),
            "{cells}: {problem}"
        );
    }
}

#[test]
fn one_date_or_the_user_settles_day_and_month_for_the_whole_file() {
    let first_start = |file: &str, date_order| {
        let options = Options {
            date_order,
            ..Options::default()
        };
        read_with(file, options)
            .remove(0)
            .unwrap()
            .job
            .schedule
            .unwrap()
            .start_ms
    };
    let file = "Title,Date\nA,03/02/2027\n";
    let (february, march) = (ms("2027-02-03T09:00Z"), ms("2027-03-02T09:00Z"));
    assert_eq!(first_start(&format!("{file}B,13/02/2027"), None), february);
    assert_eq!(first_start(&format!("{file}B,02/13/2027"), None), march);
    assert_eq!(first_start(file, Some(DateOrder::MonthFirst)), march);
    let doubt = r#"line 2, column "Date": "03/02/2027" could have the day or the month first"#;
    assert_eq!(refusal(file), doubt);
    assert_eq!(refusal(format!("{file}B,13/02/2027\nC,02/13/2027")), doubt);
}

#[test]
fn a_time_that_goes_unused_is_kept() {
    let rows = rows("Title,Start,Date,Duration\nA,,,45\nB,2027-01-05 10:00,2026-12-01,");
    assert_eq!(extras(&rows[0]), [("Duration", "45")]);
    assert_eq!(extras(&rows[1]), [("Date", "2026-12-01")]);
}

#[test]
fn a_small_hour_is_the_night_where_the_file_shows_it() {
    for cells in [
        "25/01/2027 02:30",
        "25/01/2027 2:30 am",
        "25/01/2027 2:30:00",
        "2027-01-25 2:30",
        "25/01/2027 2:30\nB;25/01/2027 14:00",
    ] {
        assert_eq!(
            schedule("Start", cells).0,
            ms("2027-01-25T02:30Z"),
            "{cells}"
        );
    }
}

#[test]
fn an_end_with_no_time_is_the_close_of_a_later_day() {
    assert_eq!(
        schedule("Start;End", "2027-03-01;2027-03-04").1,
        (3 * 24 + 8) * 60
    );
    assert_eq!(schedule("Start;End", "2027-03-01 18:00;2027-03-01").1, 60);
}

#[test]
fn a_column_of_durations_has_one_unit() {
    let two_beside = |name, other| {
        let cells = format!("2027-01-05;2\nB;2027-01-05;{other}");
        schedule(&format!("Start;{name}"), &cells).1
    };
    assert_eq!(two_beside("Duration", "1.5"), 120);
    assert_eq!(two_beside("Duration", "45"), 2);
    assert_eq!(two_beside("Minutes", "3"), 2);
    let mixed = problems("Title,Start,Duration\nA,2027-01-05,1.5\nB,2027-01-05,90");
    assert!(mixed[1].contains("hours or minutes"));
}
