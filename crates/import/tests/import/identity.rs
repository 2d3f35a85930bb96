//! Which rows are the same job.

use crate::support::*;
use std::collections::HashSet;

#[test]
fn a_grown_and_reordered_file_keeps_its_ids() {
    let before = HashSet::<_>::from_iter(ids("Title,Cost\nA,1\nA,1\nA,2\nB,1"));
    let after = HashSet::from_iter(ids("Title,Cost\nA,3\nB,1\nA,2\nA,1\nA,1\nA,1"));
    assert_eq!((before.len(), after.len()), (4, 6));
    assert!(before.is_subset(&after));
}

#[test]
fn a_spreadsheets_respelling_keeps_the_id() {
    assert_eq!(
        ids("Title,Start,Cost\nA,2027-03-14 09:30,12.50"),
        ids("title;start;cost;empty\nA;14.03.2027 09:30:00;12,5;")
    );
}

#[test]
fn another_mapping_keeps_the_id() {
    let file = "Title,Who,Raised\nA,Acme,2027-03-14";
    let remapped = read_with(file, mapped(&["customer=Who", "start=Raised"]));
    assert_eq!(remapped[0].as_ref().unwrap().id, ids(file)[0]);
}

#[test]
fn a_reference_names_its_job_whatever_else_changes() {
    assert_eq!(ids("Ref,Title\nj1,A"), ids("Job #,Title,Cost\nJ1,B,3"));
    assert_eq!(ids("Ref,Title\n00123,A"), ids("Ref,Title\n123,A"));
}

#[test]
fn a_reference_is_shared_only_by_exact_copies() {
    let copies = ids("Ref,Title\n1,A\n1,A");
    assert_ne!(copies[0], copies[1]);
    assert_eq!(
        problems("Ref,Title\n1,A\n1,B"),
        [r#"line 3, column "Ref": line 2 has the same one, for a different job; change "1""#]
    );
}

#[test]
fn ids_never_change_between_releases() {
    let ids = ids("Ref,Title,Start\nJ1,A,\n,A,2027-03-14 09:30\n,A,2027-03-14 09:30");
    assert_eq!(
        Vec::from_iter(ids.iter().map(ToString::to_string)),
        [
            "5bceef9c-28e8-5e6a-80f0-8eeb65180ee8",
            "70f400c2-23a0-5ff7-b5cb-c1c19567cd8e",
            "28431271-b1b0-5189-b5e1-9f1a791f8f3a"
        ]
    );
}

#[test]
fn row_numbers_are_not_references() {
    assert_ne!(ids("ID,Title\n1,Boiler"), ids("ID,Title\n1,Roof leak"));
}

#[test]
fn a_row_that_shared_a_reference_stays_bad_until_that_is_changed() {
    let bad_rows = bad_rows_of("Ref,Title,Customer\n1,A,Acme\n1,A,Zed");
    assert_eq!(problems(&bad_rows).len(), 1);
    assert_eq!(problems(&bad_rows_of(&bad_rows)).len(), 1);
    assert_eq!(
        ids(&bad_rows.replace(r#",1,"A""#, r#",2,"A""#)),
        ids("Ref,Title\n2,A")
    );
}

#[test]
fn a_respelt_date_in_an_unmapped_column_keeps_the_id() {
    let clean = ids("Title,Raised\nA,2027-03-20\nA,2027-03-04");
    assert_eq!(ids("Title,Raised\nA,20/03/2027\nA,04/03/2027"), clean);
    assert_eq!(ids("Title,Raised\nA,3/20/27\nA,3/4/27"), clean);
    assert!(refusal("Title,Raised\nA,04/03/2027").contains("day or the month"));
    assert_eq!(
        rows("Ref,Title,Raised\n1,A,04/03/2027\n,B,10-11-12").len(),
        2
    );
}
