use crate::firm::*;

#[test]
fn handing_over_a_day_leaves_finished_visits_and_other_days() {
    let mut firm = Firm::default();
    firm.raise("Done", Some(ANN), at(MONDAY, 8.0, 60)).visits[0].status = Status::Completed;
    firm.raise("Begun", Some(ANN), at(MONDAY, 9.0, 60)).visits[0].status = Status::Working;
    firm.raise("To do", Some(ANN), at(MONDAY, 14.0, 60));
    firm.raise("Tomorrow", Some(ANN), at(MONDAY + 1, 9.0, 60));
    firm.raise("Bob's", Some(BOB), at(MONDAY, 11.0, 60));
    firm.perform(firm.board(day(MONDAY)).lines[0].hand_over(Some(BOB)));
    let board = firm.board(week(MONDAY));
    assert_eq!(titles(&board.lines[0].cards), ["Done", "Tomorrow"]);
    assert_eq!(titles(&board.lines[1].cards), ["Begun", "Bob's", "To do"]);

    firm.perform(firm.board(day(MONDAY)).lines[1].hand_over(None));
    assert_eq!(
        titles(&firm.board(day(MONDAY)).unassigned),
        ["Begun", "Bob's", "To do"]
    );
}

#[test]
fn card_dragged_along_a_day_moves_in_quarter_hours_from_where_it_was() {
    let scale = Firm::default().board(day(MONDAY)).scale;
    let old = at(MONDAY, 9.125, 45);
    let dropped = |old, from, to| Some(scale.dropped(LONDON, old, from, to));
    assert_eq!(dropped(old, Some(0.25), 0.255), old);
    assert_eq!(dropped(old, Some(0.25), 0.5), at(MONDAY, 12.125, 45));
    assert_eq!(dropped(old, None, 0.505), at(MONDAY, 13.0, 45));
    assert_eq!(dropped(None, None, 1.0), at(MONDAY, 18.75, 60));
}

#[test]
fn card_moved_across_a_clock_change_keeps_its_time_by_the_clock() {
    let board = Firm::default().board(week(MONDAY));
    let (saturday, sunday) = (at(SHORT_DAY - 1, 9.0, 45), at(SHORT_DAY, 8.0, 45));
    for from in [Some(0.8), None] {
        assert_eq!(
            Some(board.scale.dropped(LONDON, saturday, from, 1.0)),
            sunday
        );
    }
    let slot = Slot {
        engineer: Some(ANN),
        schedule: saturday,
    };
    assert_eq!(board.nudged(LONDON, slot, Nudge::Later).schedule, sunday);
}

#[test]
fn arrow_keys_go_from_no_one_to_the_last_engineer_and_back() {
    use Nudge::{Down, Earlier, Later, Up};
    let board = Firm::default().board(day(MONDAY));
    let mut slot = Slot {
        engineer: None,
        schedule: None,
    };
    for (nudge, engineer, hour) in [
        (Down, Some(ANN), 7.0),
        (Later, Some(ANN), 7.25),
        (Down, Some(BOB), 7.25),
        (Down, Some(BOB), 7.25),
        (Earlier, Some(BOB), 7.0),
        (Up, Some(ANN), 7.0),
        (Up, None, 7.0),
        (Up, None, 7.0),
    ] {
        slot = board.nudged(LONDON, slot, nudge);
        assert_eq!(
            (slot.engineer, slot.schedule),
            (engineer, at(MONDAY, hour, 60))
        );
    }
}

#[test]
fn card_put_back_where_it_was_changes_nothing() {
    let mut firm = Firm::default();
    firm.raise("Boiler", Some(ANN), at(MONDAY, 9.0, 60));
    let card = &firm.board(day(MONDAY)).lines[0].cards[0];
    assert_eq!(card.move_to(card.slot()), []);
}
