//! Fails when a stored or sent format changes under its version. See `docs/formats.md`.

use crate::{checkout, source::Source};
use jobsheet_domain::Action;
use jobsheet_protocol::{UNSENT_FORMAT, WIRE_VERSION};
use quote::ToTokens;
use std::{env, fs, path::Path};
use syn::{Expr, Item};

/// Set by `scripts/fixtures`: `new` writes the shapes that are missing, and `all` overwrites.
const WRITE: &str = "JOBSHEET_WRITE_SHAPES";
const PACKAGES: &str = "browser client domain import manifest protocol wal";

struct Shape {
    format: &'static str,
    version: usize,
    text: String,
}

#[test]
fn no_format_has_changed_under_its_version() {
    let (shapes, write) = (shapes(), env::var(WRITE).ok());
    let folder = checkout("fixtures/shapes");
    let problems = compare(&shapes, &folder, write.as_deref());
    assert!(problems.is_empty(), "\n{}\n", problems.join("\n\n"));
    let versions = shapes
        .iter()
        .map(|it| format!("{}{}", it.format, it.version));
    let sample = format!("fixtures/samples/{}", Vec::from_iter(versions).join("-"));
    let is_there = checkout(&sample).exists() || write.is_some();
    assert!(is_there, "{sample} is missing. Run scripts/fixtures.");
}

#[test]
fn a_changed_shape_is_written_only_under_a_new_version_or_by_force() {
    let folder = tempfile::tempdir().unwrap();
    let run = |version, text: &str, write| {
        let (format, text) = ("example", text.into());
        let shapes = [Shape {
            format,
            version,
            text,
        }];
        compare(&shapes, folder.path(), write).concat()
    };
    assert!(run(1, "old", None).contains("example-1.txt is missing"));
    assert_eq!(run(1, "old", Some("new")), "");
    for write in [None, Some("new")] {
        assert!(run(1, "changed", write).contains("was: old\n  now: changed"));
    }
    assert_eq!(run(2, "changed", Some("new")), "");
    assert_eq!(run(1, "old", None), "");
    assert_eq!(run(1, "forced", Some("all")), "");
    assert_eq!(run(1, "forced", None), "");
}

/// In order of name.
fn shapes() -> Vec<Shape> {
    let mut source = Source::default();
    for package in PACKAGES.split(' ') {
        source.read(package, &checkout(&format!("crates/{package}/src")));
    }
    source.read("unsent", &checkout("crates/server/src/unsent"));
    source.read("app", &checkout("src/state"));
    source.read("app", &checkout("src/office/import"));
    let types = |roots: &str| source.describe(&Vec::from_iter(roots.split_whitespace()));
    let (migrations, sql) = migrations();
    let unsent = UNSENT_FORMAT.rsplit_once('/').unwrap().1.parse().unwrap();
    let all = [
        (
            "device",
            number("crates/browser/src/store/mod.rs", "MIGRATIONS"),
            types(
                "client::Head client::Entry client::Attention domain::People
                app::Fields app::Saved",
            ),
        ),
        (
            "intents",
            Action::VERSION.into(),
            types("protocol::Envelope domain::Action"),
        ),
        (
            "log",
            jobsheet_wal::SCHEMA.into(),
            types(
                "wal::Head wal::Operation wal::Task manifest::Versions browser::Current
                browser::Metadata browser::Notice protocol::PanicReport",
            ),
        ),
        (
            "packs",
            number("crates/client/src/replica.rs", "FORMAT"),
            types("client::Label domain::Job domain::Record"),
        ),
        (
            "pages",
            WIRE_VERSION.into(),
            types("domain::Job domain::Record"),
        ),
        (
            "server",
            migrations,
            sql + "\n" + &types("domain::Job domain::Record domain::Rejection"),
        ),
        (
            "unsent",
            unsent,
            types("protocol::UnsentWork unsent::Attention unsent::Attachments"),
        ),
        (
            "wire",
            WIRE_VERSION.into(),
            source.describe(&source.names("protocol", "unsent.rs")),
        ),
    ];
    let shape = |(format, version, text): (_, _, String)| Shape {
        format,
        version,
        text: text.trim_end().to_owned() + "\n",
    };
    all.map(shape).into()
}

/// Says what is wrong. If nothing is, writes what `write` allows.
fn compare(shapes: &[Shape], folder: &Path, write: Option<&str>) -> Vec<String> {
    let name = |shape: &Shape| format!("{}-{}.txt", shape.format, shape.version);
    // Packs and pages are positional, so no change to them is compatible.
    let may_change = |shape: &Shape| match write {
        Some("compatible") => !matches!(shape.format, "packs" | "pages"),
        _ => write == Some("all"),
    };
    let problem = |shape: &Shape| match fs::read_to_string(folder.join(name(shape))) {
        Ok(pinned) if pinned == shape.text || may_change(shape) => None,
        Ok(pinned) => Some(format!(
            "The {} format no longer matches {}.\n{}\nRaise its version, as docs/formats.md says.",
            shape.format,
            name(shape),
            first_difference(&pinned, &shape.text),
        )),
        Err(_) if write.is_some() => None,
        Err(_) => Some(format!("{} is missing. Run scripts/fixtures.", name(shape))),
    };
    let problems = Vec::from_iter(shapes.iter().filter_map(problem));
    if problems.is_empty() && write.is_some() {
        fs::create_dir_all(folder).unwrap();
        for shape in shapes {
            fs::write(folder.join(name(shape)), &shape.text).unwrap();
        }
    }
    problems
}

fn first_difference(old: &str, new: &str) -> String {
    let pairs = old.lines().zip(new.lines());
    let at = pairs.take_while(|(old, new)| old == new).count();
    let [old, new] = [old, new].map(|text| text.lines().nth(at).unwrap_or_default().trim());
    format!("At line {}:\n  was: {old}\n  now: {new}", at + 1)
}

/// How many the server has, and their statements without comments or layout.
fn migrations() -> (usize, String) {
    let files = fs::read_dir(checkout("crates/server/migrations")).unwrap();
    let mut files = Vec::from_iter(files.map(|it| it.unwrap().path()));
    files.sort();
    let all = String::from_iter(files.iter().map(|it| fs::read_to_string(it).unwrap()));
    let code = all.lines().filter_map(|line| line.split("--").next());
    let lines = code.map(|line| Vec::from_iter(line.split_whitespace()).join(" ") + "\n");
    (files.len(), lines.filter(|line| line != "\n").collect())
}

/// A private constant's value, or how many of its list's closures are in a release.
fn number(file: &str, name: &str) -> usize {
    let code = syn::parse_file(&fs::read_to_string(checkout(file)).unwrap()).unwrap();
    let value = code.items.iter().find_map(|item| match item {
        Item::Const(it) if it.ident == name => Some(&*it.expr),
        _ => None,
    });
    let is_released = |it: &&Expr| !matches!(it, Expr::Closure(it) if !it.attrs.is_empty());
    if let Some(Expr::Reference(it)) = value
        && let Expr::Array(list) = &*it.expr
    {
        return list.elems.iter().filter(is_released).count();
    }
    value
        .expect(name)
        .to_token_stream()
        .to_string()
        .parse()
        .unwrap()
}
