//! The project's serde types, read from its source.
//!
//! Tracing them through serde would miss those that are private or built only for a browser, and
//! cannot pass a `RawValue`.

use quote::ToTokens;
use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
};
use syn::{Attribute, Fields, Generics, Item, UseTree};

/// Types with nothing to follow. `Queued` is an intent, which has its own version. The import's
/// `Field` comes from a macro, as do the ids.
const OPAQUE: &str = "Arc BTreeMap BTreeSet Box Field HashMap HashSet Option Queued Range \
    RangeInclusive RawValue String Uuid Vec";

#[derive(Default)]
pub struct Source(Vec<Declaration>);

struct Declaration {
    package: String,
    file: PathBuf,
    name: String,
    /// Without comments, visibility or any attribute but serde's.
    text: String,
    /// The package and name of each type that it mentions.
    mentions: Vec<(String, String)>,
}

impl Source {
    /// Reads every file under `folder`.
    pub fn read(&mut self, package: &str, folder: &Path) {
        for file in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
            if file.is_dir() {
                self.read(package, &file);
            } else if file.extension().is_some_and(|it| it == "rs") {
                self.add(package, &file, &fs::read_to_string(&file).unwrap());
            }
        }
    }

    pub fn add(&mut self, package: &str, file: &Path, code: &str) {
        let signs = ["serde", "bitcode", "type "];
        if !signs.iter().any(|it| code.contains(it)) {
            return;
        }
        let items = syn::parse_file(code).unwrap().items;
        let mut imports = HashMap::new();
        for item in &items {
            if let Item::Use(it) = item
                && let UseTree::Path(path) = &it.tree
                && let Some(other) = path.ident.to_string().strip_prefix("jobsheet_")
            {
                import(&path.tree, other, &mut imports);
            }
        }
        for (name, generics, text) in items.iter().filter_map(declare) {
            let is_parameter = |word: &str| generics.type_params().any(|it| it.ident == word);
            let locate = |word: &str| {
                let own = || (package.to_owned(), word.to_owned());
                imports.get(word).cloned().unwrap_or_else(own)
            };
            let words = type_names(&text).filter(|word| !is_parameter(word));
            self.0.push(Declaration {
                package: package.into(),
                file: file.into(),
                name,
                mentions: words.map(locate).collect(),
                text: text.replace(TYPE, ""),
            });
        }
    }

    /// The names of a package's types, apart from those in one file.
    pub fn names(&self, package: &str, except: &str) -> Vec<String> {
        let all = self.0.iter().filter(|it| it.package == package);
        let kept = all.filter(|it| !it.file.ends_with(except));
        kept.map(|it| format!("{package}::{}", it.name)).collect()
    }

    /// Each `package::Name` in `roots`, and every type that those hold.
    pub fn describe<S: AsRef<str>>(&self, roots: &[S]) -> String {
        let mut due = Vec::from_iter(roots.iter().map(|root| {
            let (package, name) = root.as_ref().split_once("::").unwrap();
            let found = self.find(package, name, None);
            found.unwrap_or_else(|| panic!("{package} has no {name}"))
        }));
        let mut found = BTreeMap::new();
        while let Some(next) = due.pop() {
            let key = (&next.package, &next.name, &next.text);
            if found.insert(key, next).is_some() {
                continue;
            }
            for (package, name) in &next.mentions {
                let held = self.find(package, name, Some(&next.file));
                let is_opaque = name.ends_with("Id") || OPAQUE.split(' ').any(|it| it == name);
                assert!(
                    held.is_some() || is_opaque,
                    "{} holds {name}, which derives no serde trait. List it in OPAQUE.",
                    next.name
                );
                due.extend(held);
            }
        }
        let block = |it: &&Declaration| format!("{}::{}{}\n\n", it.package, it.name, it.text);
        found.values().map(block).collect()
    }

    fn find(&self, package: &str, name: &str, near: Option<&Path>) -> Option<&Declaration> {
        let named = |it: &&Declaration| it.package == package && it.name == name;
        let all = Vec::from_iter(self.0.iter().filter(named));
        let nearest = all.iter().find(|it| Some(&*it.file) == near);
        let is_clear = nearest.is_some() || all.len() < 2;
        assert!(is_clear, "{package} has more than one {name}");
        nearest.or(all.first()).copied()
    }
}

/// Stands either side of a type while its declaration is being put together.
const TYPE: char = '\0';

fn declare(item: &Item) -> Option<(String, &Generics, String)> {
    let (name, generics, text) = match item {
        Item::Type(it) => (&it.ident, &it.generics, format!(" = {}", typed(&it.ty))),
        Item::Struct(it) if has_serde(&it.attrs) => {
            let text = options(&it.attrs) + &fields(&it.fields, "\n  ");
            (&it.ident, &it.generics, text)
        }
        Item::Enum(it) if has_serde(&it.attrs) => {
            let variants = it.variants.iter().map(|it| {
                let fields = fields(&it.fields, "\n      ");
                format!("\n  | {}{}{fields}", it.ident, options(&it.attrs))
            });
            let text = options(&it.attrs) + &String::from_iter(variants);
            (&it.ident, &it.generics, text)
        }
        _ => return None,
    };
    Some((name.to_string(), generics, text))
}

fn fields(fields: &Fields, indent: &str) -> String {
    let all = fields.iter().map(|it| (it, options(&it.attrs)));
    let stored = all.filter(|(_, options)| options != " #[serde(skip)]");
    let line = |(field, options): (&syn::Field, String)| match &field.ident {
        Some(name) => format!("{indent}{name}: {}{options}", typed(&field.ty)),
        None => format!(" ({}{options})", typed(&field.ty)),
    };
    stored.map(line).collect()
}

fn has_serde(attributes: &[Attribute]) -> bool {
    let mut derives = attributes.iter().filter(|it| it.path().is_ident("derive"));
    derives.any(|it| {
        ["Serialize", "Deserialize", "Decode"]
            .iter()
            .any(|name| compact(it).contains(name))
    })
}

fn options(attributes: &[Attribute]) -> String {
    let own = attributes.iter().filter(|it| it.path().is_ident("serde"));
    own.map(|it| format!(" {}", compact(it))).collect()
}

fn typed(it: &syn::Type) -> String {
    format!("{TYPE}{}{TYPE}", compact(it))
}

fn compact(code: &impl ToTokens) -> String {
    code.to_token_stream().to_string().replace(' ', "")
}

fn type_names(text: &str) -> impl Iterator<Item = &str> {
    let types = text.split(TYPE).skip(1).step_by(2);
    let words = types.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| word.starts_with(char::is_uppercase))
}

fn import(tree: &UseTree, package: &str, imports: &mut HashMap<String, (String, String)>) {
    let (here, there) = match tree {
        UseTree::Name(it) => (&it.ident, &it.ident),
        UseTree::Rename(it) => (&it.rename, &it.ident),
        UseTree::Path(it) => return import(&it.tree, package, imports),
        UseTree::Group(it) => return it.items.iter().for_each(|it| import(it, package, imports)),
        UseTree::Glob(_) => return,
    };
    imports.insert(here.to_string(), (package.into(), there.to_string()));
}

#[test]
fn a_shape_changes_with_what_is_stored_and_with_nothing_else() {
    const OUTER: &str = "use jobsheet_b::{Inner as Held};
        #[derive(Serialize)] struct Outer { held: Vec<Held>, count: Count }
        type Count = u32;";
    const INNER: &str = "use serde; #[derive(Deserialize)] enum Inner { One { x: u8 }, Two }";
    let shape = |from, to| {
        let mut source = Source::default();
        source.add("a", Path::new("a.rs"), &OUTER.replace(from, to));
        source.add("b", Path::new("b.rs"), &INNER.replace(from, to));
        source.describe(&["a::Outer"])
    };
    let before = shape("", "");
    for (from, to, is_noticed) in [
        ("Two", "Two, Three", true),
        ("One { x: u8 }, Two", "Two, One { x: u8 }", true),
        ("x: u8", "x: u8, #[serde(default)] y: Option<u8>", true),
        ("x: u8", "x: u16", true),
        ("u32", "u64", true),
        ("enum", "#[serde(untagged)] enum", true),
        ("count:", "#[serde(rename = \"n\")] count:", true),
        ("count:", "/** How many. */ pub count:", false),
        ("count:", "#[serde(skip)] cache: Cache, count:", false),
        ("(Serialize)", "(Clone, Serialize)", false),
    ] {
        assert_eq!(shape(from, to) != before, is_noticed, "{to}");
    }
}
