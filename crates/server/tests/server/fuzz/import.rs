//! CSV files, and the dates and durations in them.

use super::fuzz;
use crate::support::START_MS;
use jiff::tz::TimeZone;
use jobsheet_domain::{Actor, Job, People, Role, Schedule, UserId, apply};
use jobsheet_import::{
    BadRowWriter, DateOrder, Firm, Options, Rows, Survey,
    export::{Export, Period, Sheet},
};
use std::collections::HashMap;
use uuid::Uuid;

fn firm() -> Firm {
    let london = TimeZone::posix("GMT0BST,M3.5.0/1,M10.5.0").unwrap();
    Firm::new(People::default(), HashMap::new(), london)
}

/// The jobs that the good rows make. `None` if the whole file is refused.
fn import(file: &[u8]) -> Option<Vec<Job>> {
    let options = Options {
        date_order: Some(DateOrder::DayFirst),
        ..Options::default()
    };
    let (survey, firm) = (Survey::of(file, file.len() as u64, options).ok()?, firm());
    let actor = Actor {
        user: UserId(Uuid::nil()),
        role: Role::Dispatcher,
        has_held_unit: false,
        has_held_site: false,
        people: &People::default(),
    };
    let mut bad_rows = BadRowWriter::new(Vec::new(), &survey).unwrap();
    let (mut jobs, mut count) = (Vec::new(), 0);
    // Once the survey has passed a file, each of its rows is either imported or named.
    for row in Rows::new(file, &survey, &firm).unwrap() {
        count += 1;
        match row.unwrap() {
            Err(bad) => bad_rows.write(&bad).unwrap(),
            Ok(row) => {
                let mut job = None;
                for intent in row.intents(START_MS) {
                    apply(&mut job, &intent, actor).unwrap();
                }
                jobs.extend(job);
            }
        }
    }
    assert_eq!(count, survey.rows);
    assert!(count <= file.len());
    Some(jobs)
}

/// An export of them must import as the same jobs.
fn assert_survive_export(jobs: &[Job]) {
    let mut export = Export::new(Sheet::Jobs, Period::default(), firm());
    let mut file = Vec::new();
    jobs.iter().for_each(|job| export.make_room_for(job));
    export.write_header(&mut file).unwrap();
    export.write_rows(jobs, &HashMap::new(), &mut file).unwrap();
    let gist = |jobs: &[Job]| -> Vec<(_, _, Option<Schedule>)> {
        let gist = |job: &Job| (job.id, job.details.clone(), job.visits[0].schedule);
        jobs.iter().map(gist).collect()
    };
    let again = import(&file).expect("an export is refused");
    assert_eq!(gist(&again), gist(jobs), "{}", file.escape_ascii());
}

async fn fuzz_cell(name: &str, cases: u64, head: &str, samples: &[&str]) {
    fuzz(name, cases, samples, async |cell| {
        let cell = String::from_utf8_lossy(cell).replace('"', "\"\"");
        let jobs = import(format!("{head}\"{cell}\"").as_bytes()).unwrap_or_default();
        assert_survive_export(&jobs);
        !jobs.is_empty()
    })
    .await;
}

#[tokio::test]
async fn table_is_refused_or_has_each_row_accounted_for() {
    let utf16 = "\u{feff}Title\tCustomer\r\nFuite\tZoë\r\n".encode_utf16();
    let samples: [&[u8]; 4] = [
        b"Ref,Title,Customer,Phone,Status,Urgent\n1,Leak,\"Acme, \"\"A\"\"\",'0770,done,yes\n2,=Fan,,,,\n",
        b"sep=;\r\nWeek 3\r\nJob;Date;Time;End;Engineer;Cost\r\n\"Tap\r\nsink\";3/4/2031;9:30;11:00;Sam;4,5\r\n",
        b"Description,Address,City,Postcode,Asset,Hours,Start\nOil,1 Mill Row,Bury,ZZ1,Pump,1.5,2031-01-02\nTotal,,,,,2,",
        &Vec::from_iter(utf16.flat_map(u16::to_le_bytes)),
    ];
    fuzz("tables", 300, &samples, async |file| {
        import(file)
            .inspect(|jobs| assert_survive_export(jobs))
            .is_some()
    })
    .await;
}

#[tokio::test]
async fn date_that_is_read_survives_an_export() {
    let samples = [
        "2031-03-04T09:30:00Z",
        "2031-10-26 01:30:00+01:00",
        "03/04/31 2:30 pm",
        "Tuesday 4th of March 2031 at 09.30",
        "Mar 4, 2031",
        "20310304",
        "47911.5",
    ];
    fuzz_cell("dates", 400, "Title,Start\nLeak,", &samples).await;
}

#[tokio::test]
async fn duration_that_is_read_survives_an_export() {
    let samples = [
        "90",
        "1:30",
        "1.5 hours",
        "1h30",
        "01:30:00",
        "2,5",
        "PT45M",
    ];
    let head = "Title,Start,Duration\nLeak,2031-03-04 09:30,";
    fuzz_cell("durations", 300, head, &samples).await;
}
