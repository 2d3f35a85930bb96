//! What goes into a placeholder or comes out of a column.

use jobsheet_domain::{DeviceId, FirmId, IntentId, JobId, RecordId, UnitId, UserId};
use std::borrow::Cow;
use uuid::fmt::Hyphenated;

/// SQLite gives a boolean back as an integer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value<'a> {
    Null,
    Integer(i64),
    Text(Cow<'a, str>),
}

pub trait Param {
    fn value(&self) -> Value<'_>;
}

pub trait Column<'a>: Sized {
    /// `None` if the value is of another kind, or out of range.
    fn from_value(value: Value<'a>) -> Option<Self>;
}

/// The values of a statement's placeholders, in order.
macro_rules! params {
    ($($param:expr),* $(,)?) => {
        &[$($crate::store::sql::Param::value(&$param)),*]
    };
}

/// A row to insert, which borrows nothing.
macro_rules! values {
    ($($param:expr),* $(,)?) => {
        [$($crate::store::sql::Param::value(&$param).into_owned()),*]
    };
}

pub(crate) use {params, values};

impl Value<'_> {
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Null => Value::Null,
            Self::Integer(number) => Value::Integer(number),
            Self::Text(text) => text.into_owned().into(),
        }
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Param + ?Sized> Param for &T {
    fn value(&self) -> Value<'_> {
        (**self).value()
    }
}

impl<T: Param> Param for Option<T> {
    fn value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Null, T::value)
    }
}

impl<'a, T: Column<'a>> Column<'a> for Option<T> {
    fn from_value(value: Value<'a>) -> Option<Self> {
        match value {
            Value::Null => Some(None),
            value => T::from_value(value).map(Some),
        }
    }
}

impl Param for str {
    fn value(&self) -> Value<'_> {
        Value::Text(self.into())
    }
}

impl Param for String {
    fn value(&self) -> Value<'_> {
        self.as_str().value()
    }
}

impl<'a> Column<'a> for &'a str {
    fn from_value(value: Value<'a>) -> Option<Self> {
        match value {
            Value::Text(Cow::Borrowed(text)) => Some(text),
            _ => None,
        }
    }
}

impl Column<'_> for String {
    fn from_value(value: Value<'_>) -> Option<Self> {
        match value {
            Value::Text(text) => Some(text.into_owned()),
            _ => None,
        }
    }
}

impl Param for bool {
    fn value(&self) -> Value<'_> {
        Value::Integer((*self).into())
    }
}

impl Column<'_> for bool {
    fn from_value(value: Value<'_>) -> Option<Self> {
        i64::from_value(value).map(|number| number != 0)
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Param for $integer {
            fn value(&self) -> Value<'_> {
                Value::Integer(i64::from(*self))
            }
        }

        impl Column<'_> for $integer {
            fn from_value(value: Value<'_>) -> Option<Self> {
                match value {
                    Value::Integer(number) => number.try_into().ok(),
                    _ => None,
                }
            }
        }
    )*};
}

integers!(i64, u32, u16);

macro_rules! ids {
    ($($id:ident),*) => {$(
        impl Param for $id {
            fn value(&self) -> Value<'_> {
                let mut text = [0; Hyphenated::LENGTH];
                self.0.hyphenated().encode_lower(&mut text).to_owned().into()
            }
        }

        impl Column<'_> for $id {
            fn from_value(value: Value<'_>) -> Option<Self> {
                <&str>::from_value(value)?.parse().ok()
            }
        }
    )*};
}

ids!(DeviceId, FirmId, IntentId, JobId, RecordId, UnitId, UserId);
