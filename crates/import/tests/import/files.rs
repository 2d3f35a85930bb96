//! Files as spreadsheets save them and people type them.

use crate::support::*;
use jobsheet_import::{Encoding, Error, Options, Survey, limits};

const CLEAN: &str = "Title,Customer,Cost\n\"Pump, leaking\",Zoë,12\nLift,Acme,3\n";

#[test]
fn an_untidy_file_reads_like_the_clean_one() {
    let essence = |file: &[u8]| Vec::from_iter(rows(file).into_iter().map(|it| (it.id, it.job)));
    let clean = essence(CLEAN.as_bytes());
    assert_eq!(clean[0].1.details.title, "Pump, leaking");
    for file in [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n,,,\n  \n"),
        CLEAN.replace('ë', "e\u{308}"),
        CLEAN.replace("Title,Customer", "TITLE ,customer "),
        CLEAN.trim_end().into(),
        format!("Jobs for March\nTitle,Weekly export\n\n{CLEAN}Title,Customer,Cost"),
        "Title;Customer;Cost\nPump, leaking;Zoë;12\nLift;Acme;3".into(),
        "Title\tCustomer\tCost\nPump, leaking\tZoë\t12\nLift\tAcme\t=\"3\"".into(),
        "sep=|\nTitle|Customer|Cost\nPump, leaking|Zoë|12\nLift|Acme|3".into(),
        "Cost, Customer, Title\n12, Zoë, \"Pump, leaking\"\n3, Acme, Lift".into(),
    ] {
        assert_eq!(essence(file.as_bytes()), clean, "{file:?}");
    }
    let marked = format!("\u{feff}{CLEAN}");
    let utf16 = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(essence(&utf16), clean);
}

#[test]
fn an_old_encoding_is_refused_until_it_is_named() {
    let file = b"Title\r\nLift\r\nCaf\xe9 \x80\r\n";
    assert_eq!(refusal(file), "line 3 is not valid UTF-8 text");
    let options = Options {
        encoding: Encoding::for_label(b"windows-1252"),
        ..Options::default()
    };
    let row = read_with(file, options).remove(1).unwrap();
    assert_eq!(row.job.details.title, "Café €");
}

#[test]
fn lines_are_counted_as_an_editor_does() {
    let file = "Title,Notes\n\nA,\"two\nlines\"\n\n\n,untitled\nB,one,too many\n";
    for line_end in ["\n", "\r\n", "\r"] {
        assert_eq!(
            problems(&file.replace('\n', line_end)),
            [
                "line 7, column \"Title\": a job needs a title",
                "line 8: 3 cells, but the header has 2; put text with a separator in quotes"
            ]
        );
    }
}

#[test]
fn an_unclosed_quote_does_not_swallow_the_rows_below() {
    for file in ["Title\nA\n\"B\nC\n", "Title\nA\n\"B\nC\n\"D, E\"\n"] {
        assert!(refusal(file).starts_with("line 3: a cell opens"), "{file}");
    }
    assert_eq!(rows("Title\n2\" pipe\nB")[0].job.details.title, "2\" pipe");
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let survey = Survey::of(CLEAN.as_bytes(), limits::FILE_BYTES + 1, Options::default());
    assert!(matches!(survey, Err(Error::TooLarge)));
    let wide = format!("Title\nA\n{}", ",".repeat(limits::ROW_BYTES + 1));
    assert!(refusal(wide).starts_with("line 3: the row is longer"));
    assert_eq!(refusal(" \n\n"), "the file is empty");
}

#[test]
fn mended_bad_rows_are_the_jobs_that_the_mended_file_would_give() {
    let file = "Title;Start;Phone\nA;soon;+44 20\nB;2027-03-01;\n";
    let bad_rows = bad_rows_of(file);
    assert!(
        bad_rows.contains("line 2, column") && bad_rows.ends_with(",\"A\",\"soon\",\"'+44 20\"\n")
    );
    let mend = |file: &str| rows(file.replace("soon", "2027-03-02")).remove(0);
    assert_eq!(mend(&bad_rows), mend(file));
}

#[test]
fn a_stray_separator_is_caught_though_the_surplus_cell_is_empty() {
    let (header, shifted) = (
        "Title,Customer,Phone,Notes\n",
        "Boiler, annual,Acme,0113,\n",
    );
    assert!(problems(&format!("{header}{shifted}"))[0].starts_with("line 2: 5 cells"));
    let file = format!("{header}A,,,\nB,,,\n{shifted}{shifted}");
    assert_eq!(problems(&file).len(), 2);
    assert_eq!(problems(&bad_rows_of(&file)).len(), 2);
    assert_eq!(rows(format!("{header}A,,,,\nB,,,,")).len(), 2);
}

#[test]
fn a_replacement_character_is_text_and_a_broken_one_is_not() {
    assert_eq!(
        rows("Title\nCaf\u{fffd}")[0].job.details.title,
        "Caf\u{fffd}"
    );
    for file in [&b"Title\nCaf\xc3"[..], b"\xff\xfeJ\0o\0b\0\n\0\0\xd8A\0"] {
        assert!(refusal(file).starts_with("line 2 is not valid"));
    }
}
