//! A file's bytes as UTF-8.

use encoding_rs::{Decoder, DecoderResult, Encoding};
use std::io::{self, BufRead, BufReader, Cursor, Read};

/// Stands for malformed input. No UTF-8 has it, whereas good text may have U+FFFD.
const NOT_TEXT: u8 = 0xff;
const CHUNK_BYTES: usize = 8 << 10;

pub struct Decoded<R> {
    input: BufReader<R>,
    decoder: Decoder,
    ready: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl<R: Read> Decoded<R> {
    /// A byte-order mark overrides `encoding`.
    pub fn new(input: R, encoding: &'static Encoding) -> Self {
        Self {
            input: BufReader::new(input),
            decoder: encoding.new_decoder(),
            ready: Cursor::default(),
            has_ended: false,
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        let bytes = self.input.fill_buf()?;
        let is_last = bytes.is_empty();
        let mut text = vec![0; CHUNK_BYTES];
        let (result, read, written) =
            (self.decoder).decode_to_utf8_without_replacement(bytes, &mut text, is_last);
        self.input.consume(read);
        text.truncate(written);
        match result {
            DecoderResult::Malformed(..) => text.push(NOT_TEXT),
            DecoderResult::InputEmpty => self.has_ended = is_last,
            DecoderResult::OutputFull => {}
        }
        self.ready = Cursor::new(text);
        Ok(())
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.fill_buf()?.is_empty() && !self.has_ended {
            self.refill()?;
        }
        self.ready.read(buffer)
    }
}
