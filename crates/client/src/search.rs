//! Matching what is typed in a search box.

use memchr::memmem::Finder;

/// Words that must all appear, in any letter case.
pub(crate) struct Words(Vec<Finder<'static>>);

impl Words {
    pub fn new(typed: &str) -> Self {
        let typed = typed.to_lowercase();
        let finder = |word| Finder::new(word).into_owned();
        Self(typed.split_whitespace().map(finder).collect())
    }

    /// `text` gives lower case, and is not called if there are no words.
    pub fn are_in<'a>(&self, text: impl Fn() -> &'a str) -> bool {
        (self.0.iter()).all(|word| word.find(text().as_bytes()).is_some())
    }
}
