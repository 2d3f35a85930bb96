//! When a row's visit starts and how long it lasts.

use crate::{
    Field, Zone,
    cells::{Cells, Fault},
    duration,
    moment::{Clock, Dial, Moment},
};
use jiff::{
    SignedDuration, Timestamp,
    civil::{Date, Time},
    tz::AmbiguousOffset,
};
use jobsheet_domain::{Schedule, limits};

/// For a date with no time.
const USUAL_START: Time = Time::constant(9, 0, 0, 0);
const USUAL_END: Time = Time::constant(17, 0, 0, 0);
const USUAL_MINUTES: u32 = 60;
/// An end of 05:00 after a start of 09:00 is more likely a slip than a night's work.
const LONGEST_NIGHT: SignedDuration = SignedDuration::from_hours(14);

/// A part of a moment, and the field that it came from.
type Found<T> = Option<(Field, T)>;

pub fn read(cells: &mut Cells, zone: &Zone) -> Result<Option<Schedule>, Fault> {
    let (date, clock) = gather(cells, Field::STARTS)?;
    let Some((date_field, date)) = date else {
        let fault = |(field, _)| Fault::new(field, "there is a time but no date");
        return clock.map(fault).map_or(Ok(None), Err);
    };
    let (field, clock) = clock.unwrap_or((date_field, USUAL_START.into()));
    cells.take(date_field);
    cells.take(field);
    let start = instant(field, date, clock, zone)?;
    let start_ms = start.as_millisecond();
    if !limits::VISIT_START_MS.contains(&start_ms) {
        let cause = format!("{date} is not in the years 2000 to 2199");
        return Err(Fault::new(date_field, cause));
    }
    let length = match duration(cells)? {
        None => until_end(cells, date, start, zone)?,
        given => given,
    };
    let minutes = length.map_or(Ok(USUAL_MINUTES), whole_minutes)?;
    Ok(Some(Schedule { start_ms, minutes }))
}

/// A column for the time alone outranks the midnight that often comes with a date.
fn gather(cells: &Cells, fields: [Field; 3]) -> Result<(Found<Date>, Found<Clock>), Fault> {
    let [both, date, time] = fields.map(|field| {
        let moment = cells.peek(field).map_or(Ok(Moment::default()), |cell| {
            let fault = || Fault::new(field, format!("{cell:?} is not a date or a time"));
            cells.survey.moment(cell).ok_or_else(fault)
        });
        moment.map(|moment| (field, moment))
    });
    let (both, date, time) = (both?, date?, time?);
    let (dates, clocks) = ([both, date, time], [time, both, date]);
    let date = dates
        .iter()
        .find_map(|(field, it)| Some((*field, it.date?)));
    let clock = clocks
        .iter()
        .find_map(|(field, it)| Some((*field, it.clock?)));
    if let Some((field, _)) = clock
        && !cells.survey.on_24_hour_clock.contains(&field)
        && let Some(cell) = cells.peek(field)
        && Dial::of(cell) == Some(Dial::Doubtful)
    {
        let cause = format!("{cell:?} could be morning or afternoon; add am or pm");
        return Err(Fault::new(field, cause));
    }
    Ok((date, clock))
}

fn instant(field: Field, date: Date, clock: Clock, zone: &Zone) -> Result<Timestamp, Fault> {
    let at = date.to_datetime(clock.time);
    let fault = |cause: &str| Fault::new(field, format!("{} {cause}", at.strftime("%F %R")));
    let out_of_range = || fault("is out of range");
    let offset = match (clock.offset, zone.offset_for(at).ok_or_else(out_of_range)?) {
        (Some(offset), _) | (_, AmbiguousOffset::Unambiguous { offset }) => offset,
        (_, AmbiguousOffset::Gap { .. }) => {
            return Err(fault("is skipped when the clocks go forward"));
        }
        (_, AmbiguousOffset::Fold { before, after }) => {
            let time = clock.time;
            let cause = format!(
                "comes twice when the clocks go back; write {time}{before} or {time}{after}"
            );
            return Err(fault(&cause));
        }
    };
    offset.to_timestamp(at).map_err(|_| out_of_range())
}

fn until_end(
    cells: &mut Cells,
    start_date: Date,
    start: Timestamp,
    zone: &Zone,
) -> Result<Found<SignedDuration>, Fault> {
    let (date, clock) = gather(cells, Field::ENDS)?;
    let other_day = date.filter(|(_, date)| *date != start_date);
    let Some((field, clock)) = clock.or(other_day.map(|(field, _)| (field, USUAL_END.into())))
    else {
        return Ok(None);
    };
    cells.take(field);
    let until = |date| instant(field, date, clock, zone).map(|end| start.duration_until(end));
    let mut length = until(date.map_or(start_date, |(_, date)| date))?;
    if let Some((date_field, _)) = date {
        cells.take(date_field);
    } else if length.is_negative()
        && let Ok(next_day) = start_date.tomorrow()
        && let overnight = until(next_day)?
        && overnight <= LONGEST_NIGHT
    {
        length = overnight;
    }
    match length.is_negative() {
        true => Err(Fault::new(field, "the visit ends before it starts")),
        false => Ok(Some((field, length))),
    }
}

fn duration(cells: &mut Cells) -> Result<Found<SignedDuration>, Fault> {
    let field = Field::Duration;
    let Some(cell) = cells.take(field) else {
        return Ok(None);
    };
    let length = duration::parse(cell, cells.survey.duration_unit);
    let length = length.map_err(|cause| Fault::new(field, format!("{cell:?} {cause}")))?;
    Ok(Some((field, length)))
}

/// Other products write a length of nothing where they know none.
fn whole_minutes((field, length): (Field, SignedDuration)) -> Result<u32, Fault> {
    match u32::try_from((length.as_secs_f64() / 60.0).round() as i64) {
        Ok(0) => Ok(USUAL_MINUTES),
        Ok(minutes) if limits::VISIT_MINUTES.contains(&minutes) => Ok(minutes),
        _ => Err(Fault::new(field, "a visit lasts from a minute to 14 days")),
    }
}
