//! As much of WebAssembly's binary format as it takes to rename imports and functions.

use anyhow::{Context as _, Result, ensure};

const HEADER: &[u8] = b"\0asm\x01\0\0\0";
const CUSTOM_SECTION: u8 = 0;
const IMPORT_SECTION: u8 = 2;
const CODE_SECTION: u8 = 10;
const FUNCTION_IMPORT: u8 = 0;
const FUNCTION_NAMES: u8 = 1;

#[derive(Default)]
pub struct Module<'a> {
    /// Without the custom ones.
    sections: Vec<(u8, &'a [u8])>,
    imports: Vec<Import<'a>>,
    pub bodies: Vec<&'a [u8]>,
}

struct Import<'a> {
    from: &'a [u8],
    name: &'a str,
    type_index: usize,
}

impl<'a> Module<'a> {
    pub fn parse(wasm: &'a [u8]) -> Result<Self> {
        let mut rest = wasm.strip_prefix(HEADER).context("it is not wasm")?;
        let mut module = Self::default();
        while let Some(&id) = rest.split_off_first() {
            let content = read_bytes(&mut rest)?;
            match id {
                CUSTOM_SECTION => continue,
                IMPORT_SECTION => module.imports = read_list(content, read_import)?,
                CODE_SECTION => module.bodies = read_list(content, read_bytes)?,
                _ => {}
            }
            module.sections.push((id, content));
        }
        Ok(module)
    }

    pub fn import_names(&self) -> impl Iterator<Item = &str> {
        self.imports.iter().map(|import| import.name)
    }

    /// Names each import by its number, and each other function so that it sorts to its place.
    pub fn write(&self, places: &[usize]) -> Vec<u8> {
        let mut imports = number(self.imports.len());
        for (index, import) in self.imports.iter().enumerate() {
            imports.extend(bytes(import.from));
            imports.extend(bytes(index.to_string().as_bytes()));
            imports.push(FUNCTION_IMPORT);
            imports.extend(number(import.type_index));
        }
        let mut names = number(places.len());
        for (index, place) in (self.imports.len()..).zip(places) {
            names.extend(number(index));
            names.extend(bytes(format!("{place:08}").as_bytes()));
        }
        let names = [bytes(b"name"), vec![FUNCTION_NAMES], bytes(&names)].concat();

        let mut wasm = HEADER.to_vec();
        for &(id, content) in self.sections.iter().chain([&(CUSTOM_SECTION, &*names)]) {
            wasm.push(id);
            wasm.extend(bytes(match id {
                IMPORT_SECTION => &imports,
                _ => content,
            }));
        }
        wasm
    }
}

fn read_import<'a>(rest: &mut &'a [u8]) -> Result<Import<'a>> {
    let (from, name) = (read_bytes(rest)?, str::from_utf8(read_bytes(rest)?)?);
    let is_function = rest.split_off_first() == Some(&FUNCTION_IMPORT);
    ensure!(is_function, "the import {name} is not a function");
    Ok(Import {
        from,
        name,
        type_index: read_number(rest)?,
    })
}

fn read_list<'a, T>(mut rest: &'a [u8], item: fn(&mut &'a [u8]) -> Result<T>) -> Result<Vec<T>> {
    let count = read_number(&mut rest)?;
    (0..count).map(|_| item(&mut rest)).collect()
}

fn read_bytes<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8]> {
    let length = read_number(rest)?;
    rest.split_off(..length).context("it is cut short")
}

fn read_number(rest: &mut &[u8]) -> Result<usize> {
    Ok(leb128::read::unsigned(rest)?.try_into()?)
}

fn bytes(content: &[u8]) -> Vec<u8> {
    [&number(content.len()), content].concat()
}

fn number(value: usize) -> Vec<u8> {
    let mut written = Vec::new();
    leb128::write::unsigned(&mut written, value as u64).expect("a vector takes any write");
    written
}
