//! How much an archive may hold, so that a zip bomb cannot fill the disk.

use super::errors::too_large;
use crate::base::error::Result;
use crate::base::units::Size;
use serde::Serialize;
use std::path::Path;

/// What one archive may hold. The default suits a problem package or a whole class's download.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limits {
    /// The largest size of the archive itself, and of all its files together once unpacked.
    pub size: Size,
    /// The most files, folders and links.
    pub entries: usize,
    /// The most components in a member's path.
    pub depth: usize,
    /// Whether a symbolic link to another file of a zip is unpacked as that file.
    pub follows_links: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            size: Size::mib(4096),
            entries: 250_000,
            depth: 32,
            follows_links: true,
        }
    }
}

impl Limits {
    /// Refuses `archive` if `count` is over the limit on entries.
    pub(super) fn check_entries(&self, archive: &Path, count: usize) -> Result<()> {
        if count > self.entries {
            return Err(too_large(
                archive,
                format!("more than {} entries", self.entries),
            ));
        }
        Ok(())
    }

    /// Refuses `archive` if `bytes` is over the size limit.
    pub(super) fn check_size(&self, archive: &Path, bytes: u64) -> Result<()> {
        if bytes > self.size.as_bytes() {
            return Err(too_large(
                archive,
                format!("more than {} of files", self.size),
            ));
        }
        Ok(())
    }
}
