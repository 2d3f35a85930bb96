//! A statement that is put together piece by piece.

use super::{Param, Value};
use std::fmt::{Display, Write};

#[derive(Default)]
pub struct Query {
    pub sql: String,
    pub params: Vec<Value<'static>>,
}

impl Query {
    pub fn new(sql: impl Into<String>) -> Self {
        Self {
            sql: sql.into(),
            params: Vec::new(),
        }
    }

    /// Adds SQL, which must hold nobody's text.
    pub fn push(&mut self, sql: impl Display) -> &mut Self {
        write!(self.sql, "{sql}").expect("a string takes any text");
        self
    }

    /// Adds a placeholder for `param`.
    pub fn bind(&mut self, param: impl Param) -> &mut Self {
        self.params.push(param.value().into_owned());
        let number = self.params.len();
        self.push(format_args!("${number}"))
    }
}
