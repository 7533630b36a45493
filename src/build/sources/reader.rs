//! Reads a program's files from the disk, and turns its sources into UTF-8 with LF line ends.

use super::limits::LARGEST_SOURCE;
use crate::base::encoding::{Decoder, Encoding};
use crate::base::error::{Error, Result};
use crate::base::files::read_limited;
use crate::build::options::BuildOptions;
use std::path::Path;

/// One file of a program, as the compiler will see it.
pub struct FileContent {
    pub bytes: Vec<u8>,
    /// The encoding that it was converted from, if that was a guess.
    pub guessed_encoding: Option<Encoding>,
}

/// Reads the files of one program under its build options.
pub struct SourceReader<'a> {
    pub options: BuildOptions<'a>,
    /// Has `--encoding` and the problem's `encoding:`, and records its guesses for a note.
    decoder: Decoder,
}

impl<'a> SourceReader<'a> {
    /// `decoder` supplies `--encoding`, and is told of each guess.
    pub fn new(decoder: &Decoder, options: &BuildOptions<'a>) -> Self {
        Self {
            options: *options,
            decoder: decoder.clone(),
        }
    }

    /// The same reader for files that are only inspected, so that its guesses make no note.
    pub fn without_notes(&self) -> Self {
        Self::new(&Decoder::new(self.decoder.stated()), &self.options)
    }

    /// A reader with the same encoding and other options.
    pub fn with_options<'b>(&self, options: &BuildOptions<'b>) -> SourceReader<'b> {
        SourceReader::new(&self.decoder, options)
    }

    /// Reads source code. It is converted unless `--keep-bytes` was given or it declares its own
    /// encoding.
    pub fn read_source(&self, path: &Path) -> Result<FileContent> {
        if let Some(text) = self.options.virtual_file(path) {
            return Ok(self.with_constants(text.clone().into_bytes(), None));
        }
        let bytes = read_limited(path, LARGEST_SOURCE)?;
        if self.options.keep_bytes || declares_legacy_encoding(&bytes) {
            return Ok(self.with_constants(bytes, None));
        }
        let decoded = self.decoder.decode(&bytes, path);
        // A source starts with an ASCII character, which UTF-16 pairs with a NUL. A NUL further on
        // is left to the compiler, as GCC accepts it.
        if decoded.text.chars().take(2).any(|first| first == '\0') {
            let cause =
                "it is not text, or is UTF-16 without a byte-order mark and needs --encoding";
            return Err(Error::in_file(path, cause)
                .help("save it as UTF-8, or give --encoding utf-16le or utf-16be"));
        }
        Ok(self.with_constants(decoded.text.into_bytes(), decoded.guess))
    }

    /// Reads a `build` or `run` script, which a shell cannot run with Windows line ends. One that
    /// holds a NUL is a compiled program, and is not converted.
    pub fn read_script(&self, path: &Path) -> Result<FileContent> {
        let bytes = read_limited(path, LARGEST_SOURCE)?;
        if bytes.contains(&0) {
            return Ok(self.with_constants(bytes, None));
        }
        let decoded = self.decoder.decode(&bytes, path);
        Ok(self.with_constants(decoded.text.into_bytes(), decoded.guess))
    }

    /// Reads a file that need not be text, without converting it.
    pub fn read_data(&self, path: &Path) -> Result<FileContent> {
        Ok(self.with_constants(read_limited(path, LARGEST_SOURCE)?, None))
    }

    /// Replaces each `{{name}}` by the package's constant, if the file is the jury's.
    fn with_constants(&self, bytes: Vec<u8>, guessed_encoding: Option<Encoding>) -> FileContent {
        let bytes = match self.options.own_package() {
            Some(package) => package.substitute_constants_in_bytes(bytes),
            None => bytes,
        };
        FileContent {
            bytes,
            guessed_encoding,
        }
    }
}

/// Whether one of the first two lines is a comment such as `# coding: cp949`. Python then decodes
/// the source itself, and would misread a converted one.
fn declares_legacy_encoding(source: &[u8]) -> bool {
    let lines = source.split(|&byte| byte == b'\n');
    lines.take(2).map(String::from_utf8_lossy).any(|line| {
        line.starts_with('#')
            && (line.contains("coding:") || line.contains("coding="))
            && !line.to_lowercase().contains("utf")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(source: &[u8], flag: Option<&str>, keep_bytes: bool) -> Result<FileContent> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, source).unwrap();
        let decoder = Decoder::new(flag.map(|label| label.parse().unwrap()));
        let options = BuildOptions {
            keep_bytes,
            ..BuildOptions::default()
        };
        SourceReader::new(&decoder, &options).read_source(file.path())
    }

    #[test]
    fn a_source_becomes_utf8_and_a_guess_is_recorded() {
        // The source, the flag, the text, and the guess.
        for (source, flag, text, guess) in [
            (&b"# \xc7\xd1\r\n"[..], None, "# 한\n", Some("CP949")),
            (b"# \xc7\xd1\r\n", Some("latin1"), "# ÇÑ\n", None),
            (b"x\0=\x001\0", Some("utf-16le"), "x=1", None),
            (b"int x;\0", None, "int x;\0", None),
        ] {
            let content = read(source, flag, false).unwrap();
            assert_eq!(content.bytes, text.as_bytes());
            assert_eq!(content.guessed_encoding.map(String::from).as_deref(), guess);
        }
    }

    #[test]
    fn a_declared_encoding_or_keep_bytes_leaves_a_source_alone() {
        for (source, keep_bytes) in [
            (&b"# coding: cp949\r\n'\xc7\xd1'"[..], false),
            (b"'\xc7\xd1'\r\n", true),
            (b"x\0=\x001\0", true),
        ] {
            let content = read(source, None, keep_bytes).unwrap();
            assert_eq!(content.bytes, source);
            assert_eq!(content.guessed_encoding, None);
        }
    }

    #[test]
    fn utf16_without_a_mark_is_an_invalid_file_that_names_the_flag() {
        for source in [b"x\0=\x001\0", b"\0x\0=\x001"] {
            let error = read(source, None, false).err().unwrap();
            assert_eq!(error.kind, crate::base::error::ErrorKind::InvalidFile);
            assert!(error.to_string().contains("--encoding"));
        }
    }
}
