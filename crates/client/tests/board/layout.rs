use crate::firm::*;

fn each<T>(board: &Board, read: fn(&Card) -> T) -> Vec<T> {
    board.line(ANN).unwrap().cards.iter().map(read).collect()
}

#[test]
fn only_visits_that_share_time_overlap() {
    let mut firm = Firm::default();
    for (hour, minutes) in [(8.0, 60), (9.0, 240), (10.0, 30), (12.0, 30), (13.0, 60)] {
        firm.raise("Ann's", Some(ANN), at(MONDAY, hour, minutes));
    }
    firm.raise("Bob's", Some(BOB), at(MONDAY, 8.0, 60));
    firm.raise("Done", Some(ANN), at(MONDAY, 13.5, 60)).visits[0].status = Status::Completed;
    let overlaps = each(&firm.board(day(MONDAY)), |card| card.overlaps);
    assert_eq!(overlaps, [false, true, true, true, false, false]);
}

#[test]
fn cards_take_the_first_lane_in_which_they_hide_nothing() {
    let mut firm = Firm::default();
    for hour in [8.0, 9.0, 10.0, 17.0, 18.5] {
        firm.raise("Short", Some(ANN), at(MONDAY, hour, 30));
    }
    let board = firm.board(day(MONDAY));
    assert_eq!(each(&board, |card| card.lane), [0, 1, 0, 0, 1]);
    assert!(
        each(&board, |card| card.across.end)
            .iter()
            .all(|end| *end <= 1.0)
    );
    assert_eq!(board.line(BOB).unwrap().lanes, 2..3);
    let drawn = |lanes| Vec::from_iter(board.lines_in(lanes).map(|line| line.engineer));
    assert_eq!(
        [drawn(1..2), drawn(1..3), drawn(2..9)],
        [vec![ANN], vec![ANN, BOB], vec![BOB]]
    );

    let list = firm.board(Period {
        is_list: true,
        ..day(MONDAY)
    });
    assert_eq!(each(&list, |card| card.lane), [1, 2, 3, 4, 5]);
    assert_eq!(list.lane_count(), 7);
}

#[test]
fn hours_grow_to_the_whole_of_a_short_or_a_long_day() {
    for (date, hours) in [(MONDAY, 24), (SHORT_DAY, 23), (LONG_DAY, 25)] {
        let mut firm = Firm::default();
        assert_eq!(firm.board(day(date)).scale.columns_ms().len(), 12);
        firm.raise("Three days", Some(ANN), at(date - 1, 12.0, 3 * 24 * 60));
        let board = firm.board(day(date));
        assert_eq!(board.scale.columns_ms().len(), hours);
        assert_eq!(board.lines[0].cards[0].across, 0.0..1.0);
    }
}

#[test]
fn week_runs_from_monday_to_the_firms_midnight_on_sunday() {
    let mut firm = Firm::default();
    firm.raise("Ends as it starts", Some(ANN), at(MONDAY, -1.0, 60));
    firm.raise("Monday", Some(ANN), at(MONDAY, 0.0, 60));
    firm.raise("Monday too", Some(ANN), at(MONDAY, 15.0, 60));
    firm.raise("Sunday", Some(ANN), at(SHORT_DAY, 22.5, 15));
    firm.raise("Next Monday", Some(ANN), at(SHORT_DAY, 23.0, 60));
    let board = firm.board(week(SHORT_DAY));
    assert_eq!(
        titles(&board.lines[0].cards),
        ["Monday", "Monday too", "Sunday"]
    );
    let places = each(&board, |card| {
        ((card.across.start * 7.0).round(), card.lane)
    });
    assert_eq!(places, [(0.0, 0), (0.0, 1), (6.0, 0)]);
}

#[test]
fn lists_hold_open_visits_of_any_date_with_the_urgent_first() {
    let mut firm = Firm::default();
    firm.raise("Whenever", None, None);
    firm.raise("Last week", None, at(MONDAY - 7, 9.0, 60));
    firm.raise("Leak", None, None).is_urgent = true;
    firm.raise("Trapped", Some(ANN), at(MONDAY + 1, 9.0, 60))
        .is_urgent = true;
    firm.raise("To arrange", Some(BOB), None);
    firm.raise("Deleted", None, None).life = Life::Deleted;
    let done = firm.raise("Done", None, None);
    (done.is_urgent, done.visits[0].status) = (true, Status::Completed);
    let board = firm.board(day(MONDAY));
    assert_eq!(titles(&board.unassigned), ["Leak", "Last week", "Whenever"]);
    assert_eq!(titles(&board.urgent), ["Trapped", "Leak"]);
    assert_eq!(titles(&board.undated), ["To arrange"]);
}

#[test]
fn dispatcher_has_a_line_only_on_a_day_with_a_visit() {
    let mut firm = Firm::default();
    firm.raise("Survey", Some(OFFICE), at(MONDAY, 9.0, 60));
    assert!(firm.board(day(MONDAY)).line(OFFICE).is_some());
    assert!(firm.board(day(MONDAY + 1)).line(OFFICE).is_none());
}
