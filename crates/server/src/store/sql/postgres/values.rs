//! Values to and from PostgreSQL's types.
//!
//! Its text cannot hold a NUL, as SQLite's and a request's can. So U+0000 is stored as U+0001 twice,
//! and U+0001 as itself and U+0002, which keeps the order too.

use crate::store::sql::{Result, Value};
use std::{borrow::Cow, error::Error};
use tokio_postgres::{
    Row,
    types::{IsNull, ToSql, Type, private::BytesMut, to_sql_checked},
};

const ESCAPE: char = '\u{1}';

pub fn value(row: &Row, position: usize) -> Result<Value<'_>> {
    let integer = |number: Option<i64>| number.map(Value::Integer);
    let value = match row.columns().get(position).map(|it| it.type_()) {
        Some(&Type::BOOL) => integer(row.try_get::<_, Option<bool>>(position)?.map(i64::from)),
        Some(&Type::INT4) => integer(row.try_get::<_, Option<i32>>(position)?.map(i64::from)),
        Some(&Type::INT8) => integer(row.try_get(position)?),
        _ => (row.try_get::<_, Option<&str>>(position)?).map(|text| Value::Text(unescape(text))),
    };
    Ok(value.unwrap_or(Value::Null))
}

impl ToSql for Value<'_> {
    fn to_sql(
        &self,
        kind: &Type,
        out: &mut BytesMut,
    ) -> Result<IsNull, Box<dyn Error + Sync + Send>> {
        match (self, kind) {
            (Self::Null, _) => Ok(IsNull::Yes),
            (Self::Integer(number), &Type::BOOL) => (*number != 0).to_sql(kind, out),
            (Self::Integer(number), &Type::INT4) => i32::try_from(*number)?.to_sql(kind, out),
            (Self::Integer(number), _) => number.to_sql_checked(kind, out),
            (Self::Text(text), _) => escape(text).to_sql_checked(kind, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains('\0') && !text.contains(ESCAPE) {
        return text.into();
    }
    let text = text.replace(ESCAPE, "\u{1}\u{2}");
    text.replace('\0', "\u{1}\u{1}").into()
}

fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains(ESCAPE) {
        return text.into();
    }
    let text = text.replace("\u{1}\u{1}", "\0");
    text.replace("\u{1}\u{2}", "\u{1}").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_text_comes_back_and_keeps_its_order() {
        let mut texts = vec![String::new()];
        for at in 0..341 {
            let longer = ['\0', '\u{1}', '\u{2}', 'é'].map(|next| format!("{}{next}", texts[at]));
            texts.extend(longer);
        }
        texts.sort();
        let stored = Vec::from_iter(texts.iter().map(|text| escape(text)));
        assert!(stored.is_sorted() && !stored.concat().contains('\0'));
        assert_eq!(Vec::from_iter(stored.iter().map(|it| unescape(it))), texts);
    }
}
