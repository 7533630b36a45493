//! The kinds of archive that can be unpacked, by the ends of their names.

use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Zip,
    /// Plain or gzipped, which its content tells.
    Tar,
    SevenZip,
}

const SUFFIXES: [(&str, Kind); 5] = [
    (".zip", Kind::Zip),
    (".tar", Kind::Tar),
    (".tar.gz", Kind::Tar),
    (".tgz", Kind::Tar),
    (".7z", Kind::SevenZip),
];

impl Kind {
    pub fn of_name(path: &Path) -> Option<Self> {
        split(&path.file_name()?.to_string_lossy()).map(|(_, kind)| kind)
    }
}

/// `hw` for `hw.tar.gz`. `None` if `name` is not that of an archive.
pub fn without_suffix(name: &str) -> Option<&str> {
    split(name).map(|(stem, _)| stem)
}

fn split(name: &str) -> Option<(&str, Kind)> {
    SUFFIXES.into_iter().find_map(|(suffix, kind)| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then_some((stem, kind))
    })
}
