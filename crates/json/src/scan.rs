//! JSON's grammar. Nothing here is generic.

use crate::{Result, Unreadable, require};
use std::{borrow::Cow, str::Chars};

/// As in `serde_json`. Deeper text could overflow the stack.
const MAX_DEPTH: u8 = 127;

pub struct Reader<'de> {
    text: &'de str,
    /// In bytes.
    pub at: usize,
    depth: u8,
    /// Whether this is a map's key, where a number is in quotes.
    pub is_at_key: bool,
}

impl<'de> Reader<'de> {
    /// A place with nothing to read, which stands for a field that is absent.
    pub const NOWHERE: usize = usize::MAX;

    pub fn new(text: &'de str) -> Self {
        Self {
            text,
            at: 0,
            depth: 0,
            is_at_key: false,
        }
    }

    pub fn end(&mut self) -> Result<()> {
        require(self.peek().is_none())
    }

    #[inline(always)]
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// The first byte of the next token.
    pub fn peek(&mut self) -> Option<u8> {
        while let Some(b' ' | b'\n' | b'\r' | b'\t') = self.byte() {
            self.at += 1;
        }
        self.byte()
    }

    pub fn eat(&mut self, token: u8) -> bool {
        let is_next = self.peek() == Some(token);
        self.at += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, token: u8) -> Result<()> {
        require(self.eat(token))
    }

    pub fn open(&mut self, bracket: u8) -> Result<()> {
        require(self.depth < MAX_DEPTH && self.eat(bracket))?;
        self.depth += 1;
        Ok(())
    }

    pub fn close(&mut self, bracket: u8) -> Result<()> {
        self.depth -= 1;
        self.expect(bracket)
    }

    /// Moves to the next member of an array or an object, if it has one.
    pub fn has_more(&mut self, is_first: bool) -> Result<bool> {
        match self.peek() {
            Some(b']' | b'}') => Ok(false),
            _ if is_first => Ok(true),
            _ => self.expect(b',').map(|()| true),
        }
    }

    fn word(&mut self, word: &str) -> bool {
        let is_next = self.peek() == word.bytes().next() && self.text[self.at..].starts_with(word);
        self.at += if is_next { word.len() } else { 0 };
        is_next
    }

    pub fn null(&mut self) -> Result<()> {
        require(self.word("null"))
    }

    pub fn is_none(&mut self) -> bool {
        self.at == Self::NOWHERE || self.word("null")
    }

    pub fn boolean(&mut self) -> Result<bool> {
        let is_true = self.word("true");
        require(is_true || self.word("false")).map(|()| is_true)
    }

    /// Passes one of these bytes, with no space before it.
    fn either(&mut self, one: u8, other: u8) -> bool {
        let is_next = self.byte().is_some_and(|it| it == one || it == other);
        self.at += usize::from(is_next);
        is_next
    }

    fn digits(&mut self) -> Result<()> {
        let start = self.at;
        while let Some(b'0'..=b'9') = self.byte() {
            self.at += 1;
        }
        require(self.at > start)
    }

    pub fn number(&mut self) -> Result<&'de str> {
        let is_quoted = self.is_at_key;
        if is_quoted {
            self.expect(b'"')?;
        } else {
            self.peek();
        }
        let start = self.at;
        self.either(b'-', b'-');
        if !self.either(b'0', b'0') {
            self.digits()?;
        }
        if self.either(b'.', b'.') {
            self.digits()?;
        }
        if self.either(b'e', b'E') {
            self.either(b'+', b'-');
            self.digits()?;
        }
        let number = &self.text[start..self.at];
        require(!is_quoted || self.either(b'"', b'"')).map(|()| number)
    }

    pub fn unsigned(&mut self) -> Result<u64> {
        self.number()?.parse().or(Err(Unreadable))
    }

    pub fn signed(&mut self) -> Result<i64> {
        let number = self.number()?;
        // Only a float has a negative zero.
        require(number != "-0")?;
        number.parse().or(Err(Unreadable))
    }

    pub fn string(&mut self) -> Result<Cow<'de, str>> {
        self.expect(b'"')?;
        let (bytes, start, mut has_escapes) = (self.text.as_bytes(), self.at, false);
        let mut at = start;
        loop {
            match *bytes.get(at).ok_or(Unreadable)? {
                b'"' => break,
                b'\\' => (has_escapes, at) = (true, at + 2),
                ..b' ' => return Err(Unreadable),
                _ => at += 1,
            }
        }
        self.at = at + 1;
        let written = &self.text[start..at];
        match has_escapes {
            true => unescape(written).map(Cow::Owned).ok_or(Unreadable),
            false => Ok(Cow::Borrowed(written)),
        }
    }

    pub fn key(&mut self) -> Result<Cow<'de, str>> {
        let key = self.string()?;
        self.expect(b':').map(|()| key)
    }

    /// Checks the next value, and gives its text.
    pub fn value(&mut self) -> Result<&'de str> {
        let first = self.peek().ok_or(Unreadable)?;
        let start = self.at;
        match first {
            b'"' => drop(self.string()?),
            b'n' => self.null()?,
            b't' | b'f' => drop(self.boolean()?),
            b'[' | b'{' => {
                self.open(first)?;
                let mut is_first = true;
                while self.has_more(is_first)? {
                    if first == b'{' {
                        self.key()?;
                    }
                    self.value()?;
                    is_first = false;
                }
                self.close(if first == b'{' { b'}' } else { b']' })?;
            }
            _ => drop(self.number()?),
        }
        Ok(&self.text[start..self.at])
    }
}

fn unescape(mut written: &str) -> Option<String> {
    let mut text = String::with_capacity(written.len());
    while let Some((plain, escape)) = written.split_once('\\') {
        let mut rest = escape.chars();
        text.push_str(plain);
        text.push(match rest.next()? {
            same @ ('"' | '\\' | '/') => same,
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'u' => match code_unit(&mut rest)? {
                high @ 0xd800..0xdc00 => {
                    rest = rest.as_str().strip_prefix("\\u")?.chars();
                    char::decode_utf16([high, code_unit(&mut rest)?])
                        .next()?
                        .ok()?
                }
                whole => char::from_u32(whole.into())?,
            },
            _ => return None,
        });
        written = rest.as_str();
    }
    Some(text + written)
}

fn code_unit(hex: &mut Chars) -> Option<u16> {
    (0..4).try_fold(0, |unit, _| {
        Some(unit << 4 | hex.next()?.to_digit(16)? as u16)
    })
}
