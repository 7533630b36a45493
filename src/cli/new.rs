//! `tribunal new`: starts a package from a template.

use super::exit::Exit;
use super::session::Session;
use crate::base::error::{Error, Result};
use crate::report::json::packages::NewDocument;
use crate::report::terminal;
use crate::template;
use clap::{Args, ValueEnum};
use std::path::PathBuf;

/// Start a problem of your own, as a small package that already works
#[derive(Args)]
#[command(after_help = "\
Examples:
  tribunal new problems/ferry
  tribunal new guess --kind interactive --lang cpp
  tribunal new tour --kind checker,subtasks --lang python")]
pub struct Arguments {
    /// A new or empty folder, whose name is the problem's
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// How it is judged; `checker` and `subtasks` may be combined
    #[arg(long, default_value = "plain", value_delimiter = ',')]
    kind: Vec<Kind>,
    /// The language of its programs
    #[arg(long, default_value = "rust")]
    lang: Lang,
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "py")]
    Python,
    Rust,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// The output is compared with the answer
    Plain,
    /// A program checks the output
    Checker,
    /// The submission talks to a program
    Interactive,
    /// The submission runs again on what it printed
    MultiPass,
    /// Groups of cases earn points
    Subtasks,
}

/// The folders of `templates/` that together make the package.
fn layers(kinds: &[Kind]) -> Result<&'static [&'static str]> {
    Ok(match kinds {
        [Kind::Plain] => &["list", "sum", "plain"],
        [Kind::Checker] => &["list", "checker", "checker-plain"],
        [Kind::Interactive] => &["interactive"],
        [Kind::MultiPass] => &["multi-pass"],
        [Kind::Subtasks] => &["list", "sum", "subtasks"],
        [Kind::Checker, Kind::Subtasks] | [Kind::Subtasks, Kind::Checker] => {
            &["list", "checker", "checker-subtasks"]
        }
        _ => {
            return Err(
                Error::input("there is no template for these kinds together")
                    .help("give one --kind, or `checker,subtasks`"),
            );
        }
    })
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Exit> {
    let folder = &arguments.folder;
    let extension = match arguments.lang {
        Lang::Cpp => "cpp",
        Lang::Python => "py",
        Lang::Rust => "rs",
    };
    let files = template::write_package(folder, layers(&arguments.kind)?, extension)?;
    let wrong_solution = files
        .iter()
        .find(|file| file.starts_with("submissions/wrong_answer"));
    let wrong_solution = wrong_solution
        .map(|file| folder.join(file))
        .unwrap_or_default();
    let document = NewDocument {
        folder: folder.to_string_lossy().into_owned(),
        files,
    };
    session.print(
        || document,
        || terminal::packages::created(folder, &wrong_solution),
    )?;
    Ok(Exit::Passed)
}
