//! No source code makes a scanner panic: those for imports and `main`, for similarity, and for mutants.

use crate::base::fuzz::Mutator;
use crate::build::imports;
use crate::language::builtin_rows;
use crate::similarity::{SourceFile, shared_lines};
use crate::verify::hack::mutations;
use std::path::Path;

/// A language's id, a file name, and a valid source.
#[rustfmt::skip]
const SOURCES: &[(&str, &str, &str)] = &[
    ("cpp", "a.cpp", "#include \"../b.h\"\n#include <c>\nint a[200005];\nint main() { for (long long i = 0; i<n-1; i++) s = (s + M) % M; /* 'é' */ puts(\"\\\"\"); }"),
    ("python", "a.py", "import a.b, c as d\nfrom .e import (f,\n  g)\n\"x\"\nfor i in range(n + 1): # é\n    s = s % M if i <= 2 and j else 0\n"),
    ("java", "A.java", "package a.b;\nimport a.c.*;\npublic class A { /* } */ char c = '{'; public static void main(String[] a) { long s = B.f(\"\"\"\n\"\"\") - 1; } }"),
    ("rust", "a.rs", "#[path = \"../b.rs\"] mod b;\npub mod io;\nfn main() { let s: &'static str = include_str!(\"c\"); let n: i64 = 1; if n < 2 {} }"),
    ("javascript", "a.js", "const b = require('./b');\nimport {c} from \"../c.mjs\";\nif (b <= `é`) {}"),
    ("pascal", "a.pas", "uses b, c;\n{$I d.inc}\nbegin (* x *) if a < 1 then end."),
];
/// What the mutator inserts.
const WORDS: &[&str] = &[
    "'", "\"", "é", "\\", "long", "%", "<", "/*", "//", "..", "main", "class ", "import ",
];

pub fn sources(mutator: &mut Mutator) -> bool {
    let (id, name, valid) = mutator.pick(SOURCES);
    let language = &builtin_rows()[id];
    let mut bytes = mutator.bytes(valid.as_bytes(), WORDS);
    let text = String::from_utf8_lossy(&bytes).into_owned();
    for mutation in mutations(&text, language, 9) {
        assert_ne!(mutation.apply(&text), text);
        mutation.in_words(&text);
    }
    let files = [SourceFile {
        name: name.to_owned(),
        text,
    }];
    let [left, right] = shared_lines([&files, &files]);
    assert_eq!(left, right);
    imports::named_by(language, Path::new(name), &bytes);
    imports::imported_names(language, &bytes);
    let has_main = imports::defines_main(language, &bytes);
    imports::rename_main(language, &mut bytes);
    has_main
}
