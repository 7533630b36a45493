//! What a caller may decide about one build.

use super::package::Package;
use crate::language::Macros;
use std::ffi::OsStr;
use std::path::Path;

/// The files that `#include` can name, and that are no headers.
pub(super) const C_SOURCE_EXTENSIONS: [&str; 4] = ["c", "cc", "cpp", "cxx"];

/// How to find, read and build a program. The default suits a file of the user's own.
#[derive(Clone, Copy, Default)]
pub struct BuildOptions<'a> {
    /// A language's id or alias, which overrides what the extension says.
    pub language: Option<&'a str>,
    /// Build with sanitizers and overflow checks.
    pub debug: bool,
    /// Leave the source's encoding and line ends as they are.
    pub keep_bytes: bool,
    /// What `-D` and `-U` say.
    pub macros: Macros<'a>,
    /// For a contestant's program, the real path of the file or folder that they handed in. It may
    /// import nothing else, except the headers of the user's libraries.
    pub upload: Option<&'a Path>,
    /// Tells the files that must never be staged, whatever imports them: cases and the jury's
    /// solutions.
    pub is_secret: Option<&'a (dyn Fn(&Path) -> bool + Sync)>,
    /// The problem package that the program is built for.
    pub package: Option<&'a Package>,
    /// The file or Java class to start, where there are several.
    pub entry_point: Option<&'a str>,
    /// The source is the jury's own. The package's constants are substituted into it, and its
    /// folder is taken whole, with data files and symbolic links.
    pub is_from_jury: bool,
    /// Another machine will build it, so what is installed here must not decide its language.
    pub runs_elsewhere: bool,
    /// Precompile the language's header at once, since many more builds that include it follow.
    pub precompiles_now: bool,
}

impl<'a> BuildOptions<'a> {
    /// The options for files that come with the problem, and are not a contestant's.
    pub(super) fn for_jury(package: Option<&'a Package>) -> Self {
        Self {
            package,
            is_from_jury: true,
            ..Self::default()
        }
    }

    /// The package, if the source is its own and so may use all that it offers.
    pub(super) fn own_package(&self) -> Option<&'a Package> {
        if self.is_from_jury {
            self.package
        } else {
            None
        }
    }

    /// The content of the source at `path`, if the program's own package supplies it.
    pub(super) fn virtual_file(&self, path: &Path) -> Option<&'a String> {
        self.own_package()?.virtual_files.get(path)
    }

    /// Whether `path` must stay out of the program's sandbox.
    pub(super) fn forbids(&self, path: &Path) -> bool {
        let is_foreign = |upload: &Path| {
            !path
                .canonicalize()
                .is_ok_and(|real| real.starts_with(upload))
        };
        self.upload.is_some_and(is_foreign) || self.holds_secret(path)
    }

    /// The same for a file in one of the user's libraries, beside which their own programs may lie.
    pub(super) fn forbids_in_library(&self, path: &Path) -> bool {
        let is_program = |extension: &OsStr| {
            C_SOURCE_EXTENSIONS
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
        };
        (self.upload.is_some() && path.extension().is_some_and(is_program))
            || self.holds_secret(path)
    }

    fn holds_secret(&self, path: &Path) -> bool {
        self.is_secret.is_some_and(|is_secret| is_secret(path))
    }
}
