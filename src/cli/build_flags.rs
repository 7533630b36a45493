//! The flags that change how the user's own programs are built.

use crate::base::error::{Error, Result};
use crate::build::BuildOptions;
use crate::language::{Definition, Macros, macro_name};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct BuildFlags {
    /// Look for headers and modules in this folder too; may be repeated
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro in the submission; may be repeated
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<Definition>,
    /// Undefine a macro, such as ONLINE_JUDGE; may be repeated
    #[arg(short = 'U', value_name = "NAME", value_parser = macro_name)]
    undefine: Vec<String>,
}

impl BuildFlags {
    /// The real paths of the `-I` folders. They hold for every program that the command builds.
    pub fn include_folders(&self) -> Result<Vec<PathBuf>> {
        let real_folder = |path: &PathBuf| match path.canonicalize() {
            Ok(real) if real.is_dir() => Ok(real),
            _ => Err(Error::in_file(path, "no such folder")
                .help("give -I the folder that holds the library")),
        };
        self.include.iter().map(real_folder).collect()
    }

    /// The options for a submission in `language`, if that is stated.
    pub fn options<'a>(&'a self, language: Option<&'a str>) -> BuildOptions<'a> {
        BuildOptions {
            language,
            macros: Macros {
                defined: &self.define,
                undefined: &self.undefine,
            },
            ..BuildOptions::default()
        }
    }
}
