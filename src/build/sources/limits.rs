//! How large a program may be, so that naming the wrong folder does not copy a whole disk.

use crate::base::error::{Error, Result};
use crate::base::units::Size;
use std::path::Path;

pub const MAX_FILES: usize = 2000;
/// The size limit of one file of a program.
pub const LARGEST_SOURCE: Size = Size::mib(16);
pub const MAX_TOTAL_SIZE: Size = Size::mib(64);

/// Refuses the program at `origin`, a file or a folder, if its `count` of files is too high.
pub fn check_file_count(count: usize, origin: &Path) -> Result<()> {
    if count > MAX_FILES {
        return Err(too_large(origin));
    }
    Ok(())
}

/// The error for the program at `origin`, which breaks the limit on its files or on its total size.
pub fn too_large(origin: &Path) -> Error {
    let cause =
        format!("a program may have at most {MAX_FILES} files and {MAX_TOTAL_SIZE} of source");
    Error::in_file(origin, cause)
        .help("name the source file, or a folder that holds only the program")
}
