use crate::firm::*;

#[test]
fn days_with_a_clock_change_have_23_and_25_hours() {
    assert_eq!(
        LONDON.day_ms(SHORT_DAY),
        utc_ms(SHORT_DAY, 0.0)..utc_ms(SHORT_DAY, 23.0)
    );
    assert_eq!(
        LONDON.day_ms(LONG_DAY),
        utc_ms(LONG_DAY, -1.0)..utc_ms(LONG_DAY, 24.0)
    );
    assert_eq!(LONDON.day_of(utc_ms(SHORT_DAY, 23.0)), SHORT_DAY + 1);
}

#[test]
fn skipped_time_is_moved_on_or_refused() {
    let wall_ms = utc_ms(SHORT_DAY, 1.5);
    assert_eq!(
        LONDON.wall_ms(LONDON.instant_ms(wall_ms)),
        utc_ms(SHORT_DAY, 2.5)
    );
    assert_eq!(LONDON.instant_near_ms(wall_ms, wall_ms), None);
}

#[test]
fn repeated_time_is_its_first_reading_or_the_nearer() {
    let wall_ms = utc_ms(LONG_DAY, 1.5);
    assert_eq!(LONDON.instant_ms(wall_ms), utc_ms(LONG_DAY, 0.5));
    assert_eq!(
        LONDON.instant_near_ms(wall_ms, utc_ms(LONG_DAY, 3.0)),
        Some(wall_ms)
    );
}

#[test]
fn day_whose_midnight_is_skipped_starts_at_the_change() {
    let zone = Zone {
        offset_ms: |time_ms| {
            HOUR_MS
                * if time_ms < utc_ms(MONDAY, 4.0) {
                    -4
                } else {
                    -3
                }
        },
    };
    assert_eq!(
        zone.day_ms(MONDAY),
        utc_ms(MONDAY, 4.0)..utc_ms(MONDAY, 27.0)
    );
}
