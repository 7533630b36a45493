//! Reads the text of a submission, up to a limit, to show it or to compare it with others.

use crate::base::encoding::{Decoder, Encoding};
use crate::base::files::read_start;
use crate::base::text::printable;
use crate::base::units::Size;
use crate::build::imports;
use crate::language::Languages;
use crate::similarity::SourceFile;
use std::fs::File;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

const MAX_FILES: usize = 40;

/// The start of a submission's text.
pub struct Sources {
    /// Their names are printable.
    pub files: Vec<SourceFile>,
    /// Whether there is more than the limits allow.
    pub is_cut: bool,
}

/// The source files of the submission at `path`, which is a file or a folder, up to `max_size` in all.
/// Links within a folder are not followed. `encoding` is the one that the user has stated in place of
/// a guess.
pub fn read_sources(path: &Path, encoding: Option<Encoding>, max_size: Size) -> Sources {
    // The build has made a note of any guess, so this decoder's record of them is dropped.
    let decoder = Decoder::new(encoding);
    let files = WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_junk(entry))
        .flatten()
        .filter(|entry| {
            entry.file_type().is_file() && (entry.depth() == 0 || is_code(entry.path()))
        });

    let mut sources: Vec<SourceFile> = Vec::new();
    let mut bytes_left = max_size.as_bytes();
    for file in files {
        if sources.len() == MAX_FILES {
            return Sources {
                files: sources,
                is_cut: true,
            };
        }
        let read = |file: File| read_start(file, Size::bytes(bytes_left));
        let Ok(mut bytes) = File::open(file.path()).and_then(read) else {
            continue;
        };
        let is_cut = bytes.len() as u64 == bytes_left;
        // Half a character at the end would make valid UTF-8 look like another encoding.
        if is_cut && let Some(last_line_end) = memchr::memrchr(b'\n', &bytes) {
            bytes.truncate(last_line_end);
        }
        let text = decoder.decode(&bytes, file.path()).text;
        let is_binary = text.contains('\0');
        if is_binary {
            continue;
        }
        bytes_left -= bytes.len() as u64;
        let name = printable(file.file_name().as_encoded_bytes());
        sources.push(SourceFile { name, text });
        if is_cut {
            return Sources {
                files: sources,
                is_cut,
            };
        }
    }
    Sources {
        files: sources,
        is_cut: false,
    }
}

fn is_code(path: &Path) -> bool {
    imports::is_header(path) || Languages::builtin().of_file(path).is_some()
}

/// Whether an entry is hidden, or is Cargo's build folder.
fn is_junk(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    name.as_encoded_bytes().starts_with(b".") || name == "target"
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn only_text_is_read_and_a_long_file_is_cut_at_a_line_end() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        write(".hidden", "a");
        write("a.o", "\x7fELF\0");
        write("b.c", "b\r\n");
        write("c.c", &"가나다\n".repeat(5000));

        let sources = read_sources(folder.path(), None, Size::kib(24));
        let [short, long] = &sources.files[..] else {
            panic!("two files are text and not hidden");
        };
        assert_eq!(short.text, "b\n");
        assert!(sources.is_cut && long.text.ends_with("\n가나다"));
    }
}
