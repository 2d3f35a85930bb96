//! Makes up for what the CSV parser lacks. It counts only LF as a line, takes a quotation mark
//! after a space for text, and lets an unclosed one swallow the rows below.

use crate::{Error, limits};
use std::io::{self, BufReader, Bytes, Read};

/// Ends every line, the last included, with LF, and drops the spaces before each cell.
pub struct Lines<R> {
    bytes: Bytes<BufReader<R>>,
    separator: u8,
    place: Place,
    is_after_cr: bool,
    has_ended: bool,
    line: u64,
    /// Where the last quoted cell began.
    quote_line: u64,
    row_bytes: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    BeforeCell,
    Bare,
    Quoted,
    AfterQuote,
}

impl<R: Read> Lines<R> {
    pub fn new(text: R, separator: u8) -> Self {
        Self {
            bytes: BufReader::new(text).bytes(),
            separator,
            place: Place::BeforeCell,
            is_after_cr: false,
            has_ended: false,
            line: 1,
            quote_line: 1,
            row_bytes: 0,
        }
    }

    /// What to pass on for `byte`, if anything.
    fn take_in(&mut self, byte: u8) -> Result<Option<u8>, Error> {
        let was_after_cr = std::mem::replace(&mut self.is_after_cr, byte == b'\r');
        let byte = match byte {
            b'\n' if was_after_cr => return Ok(None),
            b' ' if self.place == Place::BeforeCell => return Ok(None),
            b'\r' => b'\n',
            other => other,
        };
        self.place = self.place_after(byte)?;
        self.row_bytes += 1;
        if self.row_bytes > limits::ROW_BYTES {
            return Err(match self.place {
                Place::Quoted if self.quote_line < self.line => self.open_quote(),
                _ => Error::RowTooLong { line: self.line },
            });
        }
        if byte == b'\n' {
            self.line += 1;
            if self.place != Place::Quoted {
                self.row_bytes = 0;
            }
        }
        Ok(Some(byte))
    }

    fn place_after(&mut self, byte: u8) -> Result<Place, Error> {
        Ok(match (self.place, byte) {
            (Place::Quoted, b'"') => Place::AfterQuote,
            (Place::Quoted, _) | (Place::AfterQuote, b'"') => Place::Quoted,
            _ if byte == self.separator || byte == b'\n' => Place::BeforeCell,
            (Place::BeforeCell, b'"') => {
                self.quote_line = self.line;
                Place::Quoted
            }
            // That was the opening mark of a cell in a later row.
            (Place::AfterQuote, _) if byte != b' ' && self.quote_line < self.line => {
                return Err(self.open_quote());
            }
            _ => Place::Bare,
        })
    }

    fn open_quote(&self) -> Error {
        let line = self.quote_line;
        Error::OpenQuote { line }
    }
}

impl<R: Read> Read for Lines<R> {
    /// Gives one line at most, so that the rows before an error are all delivered.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut count = 0;
        while count < buffer.len() && !self.has_ended && !buffer[..count].ends_with(b"\n") {
            let passed = match self.bytes.next().transpose()? {
                Some(byte) => self.take_in(byte),
                None if self.place == Place::Quoted => Err(self.open_quote()),
                None => {
                    self.has_ended = true;
                    Ok(Some(b'\n'))
                }
            };
            if let Some(byte) = passed.map_err(io::Error::other)? {
                buffer[count] = byte;
                count += 1;
            }
        }
        Ok(count)
    }
}
