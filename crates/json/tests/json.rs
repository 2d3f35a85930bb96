//! Holds the reader to what `serde_json` makes of the same text.

use proptest::{collection::vec, prelude::*, sample::Index};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json, value::RawValue};
use std::{collections::BTreeMap, fmt::Debug, ops::Range};

#[derive(Debug, Deserialize)]
#[expect(dead_code, reason = "compared by its `Debug` text")]
struct Sample {
    id: Id,
    text: String,
    maybe: Option<i32>,
    #[serde(default)]
    is_set: bool,
    span: Range<i64>,
    shapes: Vec<Shape>,
    #[serde(default)]
    by_number: BTreeMap<u8, (char, Result<(), u16>)>,
    raw: Box<RawValue>,
}

#[derive(Debug, Deserialize)]
#[expect(dead_code, reason = "compared by its `Debug` text")]
struct Id(u64);

#[derive(Debug, Deserialize)]
#[expect(dead_code, reason = "compared by its `Debug` text")]
enum Shape {
    Bare,
    One(Option<String>),
    Two(u8, i8),
    Named {
        a: u8,
        b: Option<u8>,
    },
    #[serde(other)]
    Other,
}

const SAMPLE: &str = r#"{"id":18446744073709551615,"text":"é\n\"\u00e9\ud83d\ude00\/","maybe":-1,
"is_set":true,"span":{"start":-9223372036854775808,"end":0},"shapes":["Bare",{"Bare":null},
{"One":null},{"Two":[1,-2]},{"Named":{"b":2,"a":1}},{"Named":{"a":1}},{"Named":[1,2]},"New"],
"by_number":{"7":["x",{"Ok":null}],"10":["y",{"Err":3}]},"raw": {"a": [1.5e-3, false]} }"#;

/// Gives whether both read it.
fn agree<T: DeserializeOwned + Debug>(text: &str) -> bool {
    let ours = jobsheet_json::from_str::<T>(text).ok();
    let theirs = serde_json::from_str::<T>(text).ok();
    assert_eq!(format!("{ours:?}"), format!("{theirs:?}"), "{text}");
    ours.is_some()
}

fn values() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<i16>().prop_map(|it| json!(f64::from(it) / 4.0)),
        vec(any::<char>(), 0..8).prop_map(|it| json!(String::from_iter(it))),
    ];
    leaf.prop_recursive(4, 32, 4, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            vec((".{0,3}", inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #[test]
    fn any_value_is_read_back(value in values()) {
        for text in [format!("{value}"), format!("{value:#}")] {
            prop_assert_eq!(&jobsheet_json::from_str::<Value>(&text)?, &value);
            prop_assert_eq!(jobsheet_json::from_str::<&RawValue>(&text)?.get(), &text);
        }
    }

    #[test]
    fn fields_may_be_shuffled_absent_repeated_or_unknown(
        order in Just(Vec::from_iter(0..8)).prop_shuffle(),
        kept in 6..=8usize,
        extras in vec((any::<Index>(), "text|maybe|new|i\\\\u0064", values()), 0..2),
    ) {
        let whole: BTreeMap<&str, &RawValue> = serde_json::from_str(SAMPLE)?;
        let whole = Vec::from_iter(whole.iter().map(|(key, value)| format!(r#""{key}":{value}"#)));
        let mut fields = Vec::from_iter(order[..kept].iter().map(|&it: &usize| whole[it].clone()));
        for (place, key, value) in extras {
            fields.insert(place.index(kept + 1), format!(r#""{key}" : {value}"#));
        }
        agree::<Sample>(&format!("{{{}}}", fields.join(",")));
    }
}

#[test]
fn text_with_any_one_character_damaged_gets_the_same_verdict() {
    assert!(agree::<Sample>(SAMPLE));
    for (at, old) in SAMPLE.char_indices() {
        let (before, after) = (&SAMPLE[..at], &SAMPLE[at + old.len_utf8()..]);
        assert!(!agree::<Sample>(before));
        agree::<Sample>(&format!("{before}{after}"));
        for new in "{}[]\",:\\ 01-+.en\né".chars() {
            agree::<Sample>(&format!("{before}{new}{after}"));
            agree::<Sample>(&format!("{before}{new}{old}{after}"));
        }
    }
}

#[test]
fn numbers_and_escapes_at_their_limits_get_the_same_verdict() {
    let cases = r#"0 -0 00 01 - +1 1. .5 1.0 1e 1e2 1E+2 1e999 255 256 -129 18446744073709551616
        -9223372036854775809 "\ud83d" "\ude00" "\ud83d\u0041" "\u12" "\u+123" "\x" "\é" "\ nul"#;
    for text in cases.split_whitespace().chain(["", " "]) {
        agree::<Value>(text);
        agree::<Option<u8>>(text);
        agree::<i8>(text);
        agree::<i64>(text);
        agree::<u64>(text);
        agree::<String>(text);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(agree::<Value>(&nested(127)));
    assert!(!agree::<Value>(&nested(128)));
    assert!(jobsheet_json::from_str::<&RawValue>(&nested(100_000)).is_err());
}

#[test]
fn a_struct_with_an_alias_is_refused_and_not_misread() {
    #[derive(Debug, Deserialize, PartialEq)]
    struct Renamed {
        #[serde(alias = "b")]
        a: Option<u8>,
        c: Option<u8>,
    }
    assert!(jobsheet_json::from_str::<Renamed>(r#"{"a":1,"c":2}"#).is_err());
}
