//! One record's cells by field. Whatever is not used is kept on the job, so nothing is lost.

use crate::{Field, Survey, table::Record};

/// What is wrong with a row, and in which field if any one.
pub struct Fault {
    pub field: Option<Field>,
    pub cause: String,
}

pub struct Cells<'a> {
    pub survey: &'a Survey,
    record: &'a Record,
    is_used: Vec<bool>,
}

impl Fault {
    pub fn new(field: impl Into<Option<Field>>, cause: impl Into<String>) -> Self {
        let (field, cause) = (field.into(), cause.into());
        Self { field, cause }
    }
}

impl<'a> Cells<'a> {
    pub fn new(record: &'a Record, survey: &'a Survey) -> Result<Self, Fault> {
        let (cells, width) = (&record.cells, survey.columns.names().len());
        if cells.len() > width {
            let cause = format!(
                "{} cells, but the header has {width}; put text with a separator in quotes",
                cells.len()
            );
            if cells.len() > survey.usual_width
                || cells[width..].iter().any(|cell| !cell.is_empty())
                || record.was_refused_for(&cause)
            {
                return Err(Fault::new(None, cause));
            }
        }
        Ok(Self {
            survey,
            record,
            is_used: vec![false; width],
        })
    }

    pub fn peek(&self, field: Field) -> Option<&'a str> {
        self.record.get(&self.survey.columns, field)
    }

    pub fn take(&mut self, field: Field) -> Option<&'a str> {
        self.is_used[self.survey.columns.position(field)?] = true;
        self.peek(field)
    }

    /// The name and the text of each filled cell that has not been taken.
    pub fn into_extras(self) -> Vec<(String, String)> {
        let named = self.survey.columns.names().iter().zip(&self.record.cells);
        let left = named
            .zip(self.is_used)
            .filter(|((_, cell), is_used)| !is_used && !cell.is_empty());
        left.map(|((name, cell), _)| (name.clone(), cell.clone()))
            .collect()
    }
}
