//! Dates and times in the user's locale and time zone.

use js_sys::{Array, Date, Function, Intl::DateTimeFormat, JSON};
use std::{cell::LazyCell, ops::Range};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};

const MINUTE_MS: f64 = 60_000.0;
const DAY_MS: i64 = 24 * 60 * 60 * 1_000;

thread_local! {
    // Making a formatter costs far more than using one.
    static CLOCK: LazyCell<Function> = LazyCell::new(|| formatter(r#"{"timeStyle":"short"}"#));
    static DAY: LazyCell<Function> =
        LazyCell::new(|| formatter(r#"{"weekday":"short","day":"numeric","month":"short"}"#));
    static DAY_AND_YEAR: LazyCell<Function> =
        LazyCell::new(|| formatter(r#"{"dateStyle":"medium"}"#));
}

fn formatter(options: &str) -> Function {
    let options = JSON::parse(options).unwrap_throw();
    DateTimeFormat::new(&Array::new(), options.unchecked_ref()).format()
}

fn format(formatter: &Function, time_ms: i64) -> String {
    let text = formatter.call1(&JsValue::UNDEFINED, &(time_ms as f64).into());
    text.ok()
        .and_then(|text| text.as_string())
        .unwrap_or_default()
}

fn js_date(time_ms: i64) -> Date {
    Date::new(&(time_ms as f64).into())
}

pub fn now_ms() -> i64 {
    Date::now() as i64
}

/// Such as "14:30".
pub fn clock(time_ms: i64) -> String {
    CLOCK.with(|formatter| format(formatter, time_ms))
}

/// Such as "Mon 4 Jan", or with the year if that is not this one.
pub fn day(time_ms: i64) -> String {
    let is_this_year = js_date(time_ms).get_full_year() == Date::new_0().get_full_year();
    match is_this_year {
        true => DAY.with(|formatter| format(formatter, time_ms)),
        false => date(time_ms),
    }
}

/// Such as "4 Jan 2027", for what is kept.
pub fn date(time_ms: i64) -> String {
    DAY_AND_YEAR.with(|formatter| format(formatter, time_ms))
}

pub fn date_and_clock(time_ms: i64) -> String {
    format!("{}, {}", date(time_ms), clock(time_ms))
}

/// From local midnight to the next, which is not always 24 hours.
pub fn today_ms() -> Range<i64> {
    let now = Date::new_0();
    let midnight = |days: i32| {
        let (month, day) = (now.get_month() as i32, now.get_date() as i32);
        Date::new_with_year_month_day(now.get_full_year(), month, day + days).get_time() as i64
    };
    midnight(0)..midnight(1)
}

/// The value of a `datetime-local` input.
pub fn to_input(time_ms: i64) -> String {
    let date = js_date(time_ms);
    let (year, month, day) = (date.get_full_year(), date.get_month() + 1, date.get_date());
    let (hour, minute) = (date.get_hours(), date.get_minutes());
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}")
}

pub fn from_input(value: &str) -> Option<i64> {
    let time_ms = Date::parse(value);
    time_ms.is_finite().then_some(time_ms as i64)
}

/// In the hour that a clock change repeats, the reading nearer to `near_ms`. `None` for a time
/// that a change skips.
pub fn from_input_near(value: &str, near_ms: i64) -> Option<i64> {
    // The browser gives the earlier of two readings, and moves a skipped time on.
    let first_ms = from_input(value)?;
    let offset_ms = |time_ms| (js_date(time_ms).get_timezone_offset() * MINUTE_MS) as i64;
    let second_ms = first_ms + offset_ms(first_ms + DAY_MS) - offset_ms(first_ms);
    let readings = [first_ms, second_ms].into_iter();
    let readings = readings.filter(|time_ms| value.starts_with(&to_input(*time_ms)));
    readings.min_by_key(|time_ms| time_ms.abs_diff(near_ms))
}
