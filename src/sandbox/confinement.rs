//! What the programs of one sandbox may see and do.

use super::tier::Tier;
use crate::base::units::Size;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Where a container mounts the folder that holds the program.
pub(super) const CONTAINER_PROGRAM: &str = "/program";
/// Where a container mounts the scratch folder.
pub(super) const CONTAINER_SCRATCH: &str = "/scratch";

/// The system files that every program may read, because compilers and runtimes need them. `/usr`
/// is listed piecemeal because people keep their own work in `/usr/src`.
const SYSTEM_PATHS: &[&str] = &[
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/local/include",
    "/etc/ld.so.cache",
    "/etc/alternatives",
    "/etc/mime.types",
    "/etc/ssl/openssl.cnf",
    "/nix/store",
];

/// Whether every sandbox shows `path`, which is absolute.
pub fn is_system_path(path: &Path) -> bool {
    SYSTEM_PATHS.iter().any(|shown| path.starts_with(shown))
}

/// Everything about a sandbox that stays the same from run to run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Confinement {
    pub tier: Tier,
    /// Toolchain files and folders, readable at their own paths.
    pub toolchain: Vec<PathBuf>,
    /// The folder that holds the program, readable at [`Confinement::program_path`].
    pub program_folder: Option<PathBuf>,
    /// Whether programs may start processes. Compilers and scripts must; a compiled submission
    /// needs only threads.
    pub may_fork: bool,
    /// The capacity of the scratch folder, the one folder that programs may write to.
    pub scratch_capacity: Size,
    pub memory_floor: MemoryFloor,
}

/// The least memory that a run can be measured to use. The kernel starts each program's peak at the
/// size of the sandbox's init.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MemoryFloor {
    /// About 3 MiB, for a program whose memory is reported. Shrinking init takes several milliseconds.
    Low,
    /// Up to the size of tribunal's binary, for a program whose memory only has to stay under a
    /// generous limit.
    High,
}

impl Confinement {
    /// Where the program finds its own folder.
    pub fn program_path(&self) -> &Path {
        match &self.program_folder {
            Some(folder) if self.tier != Tier::Container => folder,
            _ => Path::new(CONTAINER_PROGRAM),
        }
    }

    /// The system and toolchain paths that the program may read, sorted, and without those that lie
    /// inside another.
    pub fn readable(&self) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = SYSTEM_PATHS.iter().map(PathBuf::from).collect();
        paths.extend(self.toolchain.iter().cloned());
        paths.sort();
        paths.dedup_by(|inner, outer| inner.starts_with(outer));
        paths
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn confinement(tier: Tier) -> Confinement {
        Confinement {
            tier,
            toolchain: ["/opt/jdk/bin", "/opt/jdk", "/opt/jdk2", "/usr/lib/gcc"]
                .map(PathBuf::from)
                .into(),
            program_folder: Some("/cache/a".into()),
            may_fork: false,
            scratch_capacity: Size::mib(1),
            memory_floor: MemoryFloor::Low,
        }
    }

    #[test]
    fn a_path_inside_another_is_not_listed() {
        let mut added = confinement(Tier::Container).readable();
        added.retain(|path| !SYSTEM_PATHS.iter().any(|system| path == Path::new(system)));
        assert_eq!(added, [Path::new("/opt/jdk"), Path::new("/opt/jdk2")]);
    }

    #[test]
    fn only_a_container_moves_the_program() {
        for (tier, path) in [
            (Tier::Container, "/program"),
            (Tier::Landlock, "/cache/a"),
            (Tier::None, "/cache/a"),
        ] {
            assert_eq!(confinement(tier).program_path(), Path::new(path));
        }
    }
}
