//! Looks into a contestant's source files to see how they belong together. Nothing here makes a
//! note or an error: the build reads each file again, and reports what is wrong with it.

use crate::base::encoding::Decoder;
use crate::base::files::read_limited;
use crate::build::LARGEST_SOURCE;
use crate::language::{Language, Languages};
use std::path::Path;

/// The file's bytes, or none if it cannot be read.
pub fn read_raw(path: &Path) -> Vec<u8> {
    read_limited(path, LARGEST_SOURCE).unwrap_or_default()
}

/// The file as UTF-8, under the encoding that `decoder` states. A guess is not recorded.
pub fn read_decoded(path: &Path, decoder: &Decoder) -> Vec<u8> {
    let throwaway = Decoder::new(decoder.stated());
    throwaway.decode(&read_raw(path), path).text.into_bytes()
}

/// The first language whose files may have the extension of `path`, installed or not.
pub fn language_of<'a>(path: &Path, languages: &'a Languages) -> Option<&'a Language> {
    let mut all = languages.all().iter();
    all.find(|language| language.accepts_extension(path))
}
