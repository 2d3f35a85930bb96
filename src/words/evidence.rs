//! Readings, parts, time, photos and signatures.

use super::{count, duration, moment, quoted};
use jobsheet_browser::{
    photos::{self, Unusable},
    time,
};
use jobsheet_domain::{
    Activity, Coverage, Item, ItemKind, Part, Quantity, Scale, Signer, Span, Value, Verdict,
};

const MINUTE_MS: i64 = 60_000;

/// With the unit of a reading.
pub fn item_label(item: &Item) -> String {
    match &item.kind {
        ItemKind::Number(scale) if !scale.unit.is_empty() => {
            format!("{} ({})", item.label, scale.unit)
        }
        _ => item.label.clone(),
    }
}

pub fn value(item: &Item, value: &Value) -> String {
    match (value, &item.kind) {
        (Value::Done, _) => "Done".into(),
        (Value::Verdict(Verdict::Pass), _) => "Pass".into(),
        (Value::Verdict(Verdict::Fail), _) => "Fail".into(),
        (Value::Verdict(Verdict::NotApplicable), _) => "Not applicable".into(),
        (Value::Text(text), _) => text.clone(),
        (Value::Number(number), ItemKind::Number(scale)) => measure(*number, scale),
        (Value::Number(number), _) => number.to_string(),
    }
}

/// What is wrong with a value, if anything.
pub fn defect(item: &Item, value: &Value) -> Option<String> {
    item.is_defect(value).then(|| match (value, &item.kind) {
        (Value::Number(reading), ItemKind::Number(scale)) => match (scale.min, scale.max) {
            (Some(min), _) if *reading < min => format!("Below {}", measure(min, scale)),
            (_, max) => format!("Above {}", measure(max.unwrap_or(*reading), scale)),
        },
        _ => "Failed".into(),
    })
}

/// What a reading should be.
pub fn range(item: &Item) -> Option<String> {
    let ItemKind::Number(scale) = &item.kind else {
        return None;
    };
    Some(match (scale.min, scale.max) {
        (Some(min), Some(max)) => format!("{min} to {}", measure(max, scale)),
        (Some(min), None) => format!("At least {}", measure(min, scale)),
        (None, max) => format!("At most {}", measure(max?, scale)),
    })
}

fn measure(number: Quantity, scale: &Scale) -> String {
    format!("{number} {}", scale.unit).trim_end().into()
}

pub fn part(part: &Part) -> String {
    match part.code.as_str() {
        "" => part.name.clone(),
        code => format!("{} ({code})", part.name),
    }
}

pub fn activity(activity: Activity) -> &'static str {
    match activity {
        Activity::Travel => "Travel",
        Activity::Work => "Work",
    }
}

/// "Today, 09:10 to 10:05". The end has its own day if that differs.
pub fn span(Span { start_ms, end_ms }: Span) -> String {
    let end = match end_ms {
        None => "now".into(),
        Some(end_ms) if time::day(end_ms) == time::day(start_ms) => time::clock(end_ms),
        Some(end_ms) => moment(end_ms),
    };
    format!("{} to {end}", moment(start_ms))
}

/// To the nearest minute.
pub fn length(ms: i64) -> String {
    duration(((ms + MINUTE_MS / 2) / MINUTE_MS) as u32)
}

pub fn unusable(file_name: &str, why: Unusable) -> String {
    let cause = match why {
        Unusable::TooLarge => format!("it is over {} MB", photos::FILE_BYTES >> 20),
        Unusable::TooManyPixels => format!("it has over {} megapixels", photos::MEGAPIXELS),
        Unusable::NotAnImage => "it is not an image that this browser can read".into(),
    };
    format!("{} was not added: {cause}.", quoted(file_name))
}

pub fn signer(signer: Signer) -> &'static str {
    match signer {
        Signer::Customer => "Customer",
        Signer::Engineer => "Engineer",
    }
}

/// How the job differs from what was signed, if it does.
pub fn coverage(coverage: &Coverage) -> Option<String> {
    let counts = [
        (coverage.later.len(), "line", "added or changed"),
        (coverage.withdrawn, "signed line", "no longer as signed"),
    ];
    let clauses = counts.into_iter().filter(|(n, ..)| *n > 0);
    let clauses = clauses.map(|(n, noun, what)| format!("{} {what}", count(n, noun)));
    let clauses = Vec::from_iter(clauses).join(", ");
    (!coverage.is_whole()).then(|| format!("Changed after signing: {clauses}."))
}
