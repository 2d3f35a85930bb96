//! Dates and times in the user's locale, and in the firm's time zone once that is known.

use jobsheet_client::zone::{DAY_MS, Day, HOUR_MS, MINUTE_MS, Zone};
use js_sys::{Array, Date, Function, Intl::DateTimeFormat, JSON, Reflect};
use std::{
    cell::{OnceCell, RefCell},
    ops::Range,
};
use wasm_bindgen::{JsCast, JsValue};

/// The zone that every screen uses.
pub const ZONE: Zone = Zone { offset_ms };

#[derive(Clone, Copy)]
enum Style {
    Clock,
    Day,
    Date,
    Offset,
}

#[derive(Default)]
struct Formatters {
    /// `None` for the device's own.
    zone: Option<String>,
    /// Making a formatter costs far more than using one.
    by_style: [OnceCell<Option<Function>>; Style::Offset as usize + 1],
}

thread_local! {
    static FORMATTERS: RefCell<Formatters> = RefCell::default();
}

/// Shows times in the zone with this name from now on, if the browser knows it. Returns the name
/// unless times are then in the device's own zone.
pub fn use_zone(name: &str) -> Option<String> {
    let is_foreign = identity(name).is_some_and(|zone| Some(zone) != resolve(None));
    let zone = is_foreign.then(|| name.to_owned());
    FORMATTERS.set(Formatters {
        zone: zone.clone(),
        ..Formatters::default()
    });
    zone
}

pub fn device_zone() -> Option<String> {
    resolve(None).filter(|name| is_zone(name))
}

pub fn is_zone(name: &str) -> bool {
    identity(name).is_some()
}

/// One zone can have several names. Browsers also take offsets, which the server does not.
fn identity(name: &str) -> Option<String> {
    let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic());
    is_name.then(|| resolve(Some(name)))?
}

fn resolve(zone: Option<&str>) -> Option<String> {
    let options = formatter(Style::Clock, zone)?.resolved_options();
    Reflect::get(&options, &"timeZone".into()).ok()?.as_string()
}

fn formatter(style: Style, zone: Option<&str>) -> Option<DateTimeFormat> {
    let (locale, options) = match style {
        Style::Clock => (None, r#"{"timeStyle":"short"}"#),
        Style::Day => (
            None,
            r#"{"weekday":"short","day":"numeric","month":"short"}"#,
        ),
        Style::Date => (None, r#"{"dateStyle":"medium"}"#),
        Style::Offset => (Some("en-US"), r#"{"timeZoneName":"longOffset"}"#),
    };
    let options = JSON::parse(options).ok()?;
    Reflect::set(&options, &"timeZone".into(), &zone.into()).ok()?;
    // `DateTimeFormat::new` cannot catch the error for an unknown zone.
    let intl = Reflect::get(&js_sys::global(), &"Intl".into()).ok()?;
    let class = Reflect::get(&intl, &"DateTimeFormat".into()).ok()?;
    let arguments = Array::of2(&locale.into(), &options);
    let made = Reflect::construct(class.unchecked_ref::<Function>(), &arguments);
    Some(made.ok()?.unchecked_into())
}

fn format(style: Style, time_ms: i64) -> String {
    let text = FORMATTERS.with_borrow(|Formatters { zone, by_style }| {
        let make = || Some(formatter(style, zone.as_deref())?.format());
        let format = by_style[style as usize].get_or_init(make).as_ref()?;
        format
            .call1(&JsValue::UNDEFINED, &(time_ms as f64).into())
            .ok()?
            .as_string()
    });
    text.unwrap_or_default()
}

fn offset_ms(time_ms: i64) -> i64 {
    if FORMATTERS.with_borrow(|formatters| formatters.zone.is_none()) {
        return (-js_date(time_ms).get_timezone_offset() * MINUTE_MS as f64) as i64;
    }
    // Such as "1/4/2027, GMT-03:30", or with nothing after "GMT".
    let text = format(Style::Offset, time_ms);
    let offset = text.rsplit('T').next().unwrap_or_default();
    let parts = offset.get(1..).unwrap_or_default().split(':');
    let parts = parts.zip([HOUR_MS, MINUTE_MS]);
    let size_ms: i64 = parts
        .map(|(n, unit_ms)| n.parse().unwrap_or(0) * unit_ms)
        .sum();
    if offset.starts_with('+') {
        size_ms
    } else {
        -size_ms
    }
}

fn js_date(time_ms: i64) -> Date {
    Date::new(&(time_ms as f64).into())
}

pub fn now_ms() -> i64 {
    Date::now() as i64
}

/// Such as "14:30".
pub fn clock(time_ms: i64) -> String {
    format(Style::Clock, time_ms)
}

/// Such as "Mon 4 Jan".
pub fn weekday(time_ms: i64) -> String {
    format(Style::Day, time_ms)
}

/// The same, or with the year if that is not this one.
pub fn day(time_ms: i64) -> String {
    let year = |time_ms| js_date(ZONE.wall_ms(time_ms)).get_utc_full_year();
    match year(time_ms) == year(now_ms()) {
        true => weekday(time_ms),
        false => date(time_ms),
    }
}

/// Such as "4 Jan 2027", for what is kept.
pub fn date(time_ms: i64) -> String {
    format(Style::Date, time_ms)
}

pub fn date_and_clock(time_ms: i64) -> String {
    format!("{}, {}", date(time_ms), clock(time_ms))
}

pub fn today_ms() -> Range<i64> {
    ZONE.day_ms(ZONE.day_of(now_ms()))
}

/// The value of a `date` input.
pub fn day_to_input(day: Day) -> String {
    let date = js_date(day * DAY_MS);
    let (year, month) = (date.get_utc_full_year(), date.get_utc_month() + 1);
    format!("{year:04}-{month:02}-{:02}", date.get_utc_date())
}

pub fn day_from_input(value: &str) -> Option<Day> {
    Some(wall_ms(&format!("{value}T00:00"))?.div_euclid(DAY_MS))
}

/// The value of a `datetime-local` input.
pub fn to_input(time_ms: i64) -> String {
    let wall_ms = ZONE.wall_ms(time_ms);
    let minutes = wall_ms.rem_euclid(DAY_MS) / MINUTE_MS;
    let date = day_to_input(wall_ms.div_euclid(DAY_MS));
    format!("{date}T{:02}:{:02}", minutes / 60, minutes % 60)
}

pub fn from_input(value: &str) -> Option<i64> {
    Some(ZONE.instant_ms(wall_ms(value)?))
}

/// See [`Zone::instant_near_ms`].
pub fn from_input_near(value: &str, near_ms: i64) -> Option<i64> {
    ZONE.instant_near_ms(wall_ms(value)?, near_ms)
}

fn wall_ms(value: &str) -> Option<i64> {
    let wall_ms = Date::parse(&format!("{value}Z"));
    wall_ms.is_finite().then_some(wall_ms as i64)
}
