//! Measuring JSON before it is decoded. A few bytes of it can make a far larger value, and a
//! decoder skips what it does not know at any depth.

use jobsheet_protocol::limits::JSON_DEPTH;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// The items of the longest array or object.
    pub longest: usize,
    /// The items of them all. An empty one counts as having one.
    pub items: usize,
    /// Whether any string holds U+0000.
    pub has_nul: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is nested more than {JSON_DEPTH} deep")]
pub struct TooDeep;

impl Shape {
    /// Text that is not JSON has some shape too, and is left for the decoder to refuse.
    pub fn of(json: &[u8]) -> Result<Self, TooDeep> {
        let mut shape = Self::default();
        // The items so far at each level.
        let (mut counts, mut depth) = ([0; JSON_DEPTH + 1], 0);
        let (mut at, mut is_in_string) = (0, false);
        while at < json.len() {
            match (json[at], is_in_string) {
                (b'"', _) => is_in_string = !is_in_string,
                (b'\\', true) => {
                    at += 1;
                    shape.has_nul |= json[at..].starts_with(b"u0000");
                }
                (byte @ (b'[' | b'{' | b','), false) => {
                    if byte != b',' {
                        depth += 1;
                        *counts.get_mut(depth).ok_or(TooDeep)? = 0;
                    }
                    counts[depth] += 1;
                    shape.items += 1;
                    shape.longest = shape.longest.max(counts[depth]);
                }
                (b']' | b'}', false) => depth = depth.saturating_sub(1),
                _ => {}
            }
            at += 1;
        }
        Ok(shape)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_in_a_string_is_not_counted() {
        let json = br#"{"a\"[[,": [1, [2, 3], "\\u0000", "\\"], "b": "]]"}"#;
        let shape = Shape::of(json).unwrap();
        assert_eq!((shape.longest, shape.items, shape.has_nul), (4, 8, false));
        assert!(Shape::of(br#""\\\u0000""#).unwrap().has_nul);
    }

    #[test]
    fn depth_limit_is_exact() {
        assert!(Shape::of(&[b'['; JSON_DEPTH]).is_ok());
        assert_eq!(Shape::of(&[b'['; JSON_DEPTH + 1]), Err(TooDeep));
    }
}
