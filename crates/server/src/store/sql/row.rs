//! Reading the rows that a statement gives.

use super::{Column, Error, Result, Value, postgres, sqlite};

pub enum Row<'a> {
    Sqlite(&'a rusqlite::Row<'a>),
    Postgres(&'a tokio_postgres::Row),
}

pub trait FromRow: Sized + Send {
    fn from_row(row: &Row) -> Result<Self>;
}

impl<'a> Row<'a> {
    /// The first column with this name.
    pub fn get<T: Column<'a>>(&self, name: &str) -> Result<T> {
        let position = self.names().position(|it| it == name);
        self.at(position.ok_or_else(|| Error::Unreadable(name.into()))?)
    }

    pub fn at<T: Column<'a>>(&self, position: usize) -> Result<T> {
        T::from_value(self.value(position)?).ok_or_else(|| {
            let name = self.names().nth(position).unwrap_or_default();
            Error::Unreadable(name.into())
        })
    }

    pub fn value(&self, position: usize) -> Result<Value<'a>> {
        match *self {
            Self::Sqlite(row) => sqlite::value(row, position),
            Self::Postgres(row) => postgres::value(row, position),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        (0..).map_while(|position| match *self {
            Self::Sqlite(row) => row.as_ref().column_name(position).ok(),
            Self::Postgres(row) => row.columns().get(position).map(|it| it.name()),
        })
    }
}

macro_rules! tuples {
    ($(($($column:ident $position:literal),*))*) => {$(
        impl<$($column: for<'a> Column<'a> + Send),*> FromRow for ($($column,)*) {
            fn from_row(row: &Row) -> Result<Self> {
                Ok(($(row.at::<$column>($position)?,)*))
            }
        }
    )*};
}

tuples! { (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) }
