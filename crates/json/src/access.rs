//! The members of arrays, objects and enums.

use crate::{Result, Unreadable, require, scan::Reader};
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use std::{borrow::Cow, mem};

/// An array's elements, a map's entries, or a struct's fields in the order of their declaration.
/// They share one type, so that the code which reads a member is compiled once for each type.
pub struct Members<'a, 'de> {
    reader: &'a mut Reader<'de>,
    closing: u8,
    is_first: bool,
    /// A struct's fields, if it is written as an object, and how many have been asked for.
    fields: Option<&'static [&'static str]>,
    asked: usize,
    /// Made at the first key that is out of order.
    rest: Option<Rest<'de>>,
}

/// The keys left in an object, each with the place of its value, and the place of its end.
struct Rest<'de> {
    keys: Vec<(Cow<'de, str>, usize)>,
    end: usize,
}

impl<'a, 'de> Members<'a, 'de> {
    pub fn of_array(reader: &'a mut Reader<'de>) -> Result<Self> {
        Self::open(reader, *b"[]", None)
    }

    pub fn of_map(reader: &'a mut Reader<'de>) -> Result<Self> {
        Self::open(reader, *b"{}", None)
    }

    pub fn of_struct(reader: &'a mut Reader<'de>, fields: &'static [&'static str]) -> Result<Self> {
        match reader.peek() {
            Some(b'[') => Self::of_array(reader),
            _ => Self::open(reader, *b"{}", Some(fields)),
        }
    }

    fn open(
        reader: &'a mut Reader<'de>,
        [opening, closing]: [u8; 2],
        fields: Option<&'static [&'static str]>,
    ) -> Result<Self> {
        reader.open(opening)?;
        Ok(Self {
            reader,
            closing,
            is_first: true,
            fields,
            asked: 0,
            rest: None,
        })
    }

    pub fn close(&mut self) -> Result<()> {
        if let Some(fields) = self.fields {
            let rest = self.rest.take().map_or_else(|| self.list_rest(), Ok)?;
            let has_repeat = rest.keys.iter().any(|(key, _)| fields.contains(&&**key));
            // serde lists aliases among the fields, which puts the names out of step.
            require(!has_repeat && self.asked == fields.len())?;
            self.reader.at = rest.end;
        }
        self.reader.close(self.closing)
    }

    fn has_more(&mut self) -> Result<bool> {
        self.reader.has_more(mem::take(&mut self.is_first))
    }

    /// Moves to the next value. `None` is the end, and `Some(false)` a field that is absent.
    fn advance(&mut self) -> Result<Option<bool>> {
        let Some(fields) = self.fields else {
            return Ok(self.has_more()?.then_some(true));
        };
        let name = *fields.get(self.asked).ok_or(Unreadable)?;
        self.asked += 1;
        let rest = match &mut self.rest {
            Some(rest) => rest,
            None => {
                let before = (self.reader.at, self.is_first);
                if self.has_more()? && self.reader.key()? == name {
                    return Ok(Some(true));
                }
                (self.reader.at, self.is_first) = before;
                let rest = self.list_rest()?;
                self.rest.insert(rest)
            }
        };
        let found = rest.keys.iter().position(|(key, _)| key == name);
        self.reader.at = found.map_or(Reader::NOWHERE, |index| rest.keys.swap_remove(index).1);
        Ok(Some(found.is_some()))
    }

    fn list_rest(&mut self) -> Result<Rest<'de>> {
        let mut keys = Vec::new();
        while self.has_more()? {
            keys.push((self.reader.key()?, self.reader.at));
            self.reader.value()?;
        }
        let end = self.reader.at;
        Ok(Rest { keys, end })
    }
}

impl<'de> SeqAccess<'de> for Members<'_, 'de> {
    type Error = Unreadable;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some(is_present) = self.advance()? else {
            return Ok(None);
        };
        // An absent `Option` reads as `None`. Any other absent field is left to its default.
        match seed.deserialize(&mut *self.reader) {
            Ok(value) => Ok(Some(value)),
            Err(_) => require(!is_present).map(|()| None),
        }
    }
}

impl<'de> MapAccess<'de> for Members<'_, 'de> {
    type Error = Unreadable;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if !self.has_more()? {
            return Ok(None);
        }
        require(self.reader.peek() == Some(b'"'))?;
        self.reader.is_at_key = true;
        let key = seed.deserialize(&mut *self.reader);
        self.reader.is_at_key = false;
        key.map(Some)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        self.reader.expect(b':')?;
        seed.deserialize(&mut *self.reader)
    }
}

/// A variant's name by itself, or as the only key of an object.
pub struct Variant<'a, 'de> {
    pub reader: &'a mut Reader<'de>,
    pub has_content: bool,
}

impl<'a, 'de> Variant<'a, 'de> {
    fn content(self) -> Result<&'a mut Reader<'de>> {
        require(self.has_content && self.reader.eat(b':'))?;
        Ok(self.reader)
    }
}

impl<'de> EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Unreadable;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self)> {
        Ok((seed.deserialize(&mut *self.reader)?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Unreadable;

    fn unit_variant(self) -> Result<()> {
        match self.has_content {
            true => self.content()?.null(),
            false => Ok(()),
        }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self.content()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.content()?.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.content()?.deserialize_struct("", fields, visitor)
    }
}
