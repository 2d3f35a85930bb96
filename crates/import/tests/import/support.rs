//! A firm in London, and short ways to read a file for it.

use jiff::{Timestamp, tz::TimeZone};
use jobsheet_domain::{Actor, Intent, Job, JobId, People, Person, Role, UserId, apply};
use jobsheet_import::{BadRow, BadRowWriter, Error, Firm, Options, Row, Rows, Survey};
use uuid::Uuid;

pub const ANN: UserId = UserId(Uuid::from_u128(0xa));
pub const BOB: UserId = UserId(Uuid::from_u128(0xb));

fn people() -> People {
    let staff = ["Ann Lee", "Bob Roy", "Sam Poe", "Sam Poe", "Left Already"];
    let people = staff.iter().zip(0xa..).map(|(name, n)| Person {
        id: UserId(Uuid::from_u128(n)),
        name: (*name).into(),
        role: Role::Engineer,
        is_disabled: name.starts_with("Left"),
    });
    Vec::from_iter(people).into()
}

pub fn firm() -> Firm {
    let london = TimeZone::posix("GMT0BST,M3.5.0/1,M10.5.0").unwrap();
    Firm::new(people(), [(ANN, "ann@example.com".into())].into(), london)
}

pub fn office(people: &People) -> Actor<'_> {
    Actor {
        user: BOB,
        role: Role::Dispatcher,
        has_held_unit: false,
        has_held_site: false,
        people,
    }
}

pub fn survey(file: impl AsRef<[u8]>, options: Options) -> Result<Survey, Error> {
    Survey::of(file.as_ref(), file.as_ref().len() as u64, options)
}

pub fn read_with(file: impl AsRef<[u8]>, options: Options) -> Vec<Result<Row, BadRow>> {
    let (survey, firm) = (survey(&file, options).unwrap(), firm());
    let rows = Rows::new(file.as_ref(), &survey, &firm).unwrap();
    rows.map(Result::unwrap).collect()
}

pub fn read(file: impl AsRef<[u8]>) -> Vec<Result<Row, BadRow>> {
    read_with(file, Options::default())
}

/// Panics at a bad one.
pub fn rows(file: impl AsRef<[u8]>) -> Vec<Row> {
    read(file).into_iter().map(Result::unwrap).collect()
}

pub fn ids(file: &str) -> Vec<JobId> {
    rows(file).iter().map(|row| row.id).collect()
}

pub fn problems(file: &str) -> Vec<String> {
    let bad = read(file).into_iter().filter_map(Result::err);
    bad.map(|row| row.to_string()).collect()
}

pub fn bad_rows_of(file: &str) -> String {
    let (mut bytes, survey) = (Vec::new(), survey(file, Options::default()).unwrap());
    let mut writer = BadRowWriter::new(&mut bytes, &survey).unwrap();
    for row in read(file).into_iter().filter_map(Result::err) {
        writer.write(&row).unwrap();
    }
    writer.finish().unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn refusal(file: impl AsRef<[u8]>) -> String {
    survey(file, Options::default()).unwrap_err().to_string()
}

pub fn mapped(choices: &[&str]) -> Options {
    Options {
        choices: choices.iter().map(|it| it.parse().unwrap()).collect(),
        ..Options::default()
    }
}

pub fn ms(instant: &str) -> i64 {
    instant.parse::<Timestamp>().unwrap().as_millisecond()
}

pub fn job_from(intents: &[Intent]) -> Job {
    let mut job = None;
    for intent in intents {
        apply(&mut job, intent, office(&people())).unwrap();
    }
    job.unwrap()
}

pub fn extras(row: &Row) -> Vec<(&str, &str)> {
    let pairs = row.job.extras.iter();
    pairs.map(|(name, value)| (&**name, &**value)).collect()
}
