//! A shell command as a program, such as `-c "python3 a.py"`.
//!
//! The sandbox does not show the current folder. So each file that the command names is staged, and
//! the command is rewritten to use the copies.

use super::options::BuildOptions;
use super::prebuilt::{
    Prebuilt, UNTRUSTED_TOOL_HELP, is_untrusted_tool, require_trusted_interpreter,
};
use super::program::Program;
use super::source::SHELL_SYNTAX;
use crate::base::digest::Digester;
use crate::base::error::{Error, Result};
use crate::base::files::stays_within;
use crate::base::text::shell_word;
use crate::context::Context;
use crate::language::{Languages, Template, is_system_file};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

/// A command that starts with one of these has no executable to start.
const SHELL_BUILTINS: &[&str] = &[
    "exec", "cd", "ulimit", "read", "exit", "export", "set", "if", "for", "while", "until", "case",
    ":", "{",
];
/// What lies in these is the sandbox's to show or hide, and is never copied.
const SYSTEM_FOLDERS: &[&str] = &["/usr/bin", "/bin", "/usr/lib", "/proc", "/dev"];

/// For each word of a command that names a file, the name of that file's staged copy.
type StagedNames<'a> = BTreeMap<&'a str, String>;

/// Stages the files and finds the tools that the command `text` names. It is started without a
/// shell where that is possible.
pub fn stage_command(
    context: &Context<'_>,
    text: &str,
    options: &BuildOptions<'_>,
    label: String,
) -> Result<Program> {
    let words = shlex::split(text).unwrap_or_default();
    let Some(first) = words.first().map(String::as_str) else {
        let cause = format!("the command `{text}` is empty or has an open quote");
        return Err(Error::input(cause).help("write it as in a shell"));
    };
    let mut prebuilt = Prebuilt::default();
    let mut staged = StagedNames::new();
    for word in possible_file_names(&words) {
        if let Some(name) = add_what_word_names(&mut prebuilt, context, word, options)? {
            staged.insert(word, name);
        }
    }
    // As in a shell, a first word without a `/` is looked for on `PATH`, even if a file has its
    // name.
    let installed_tool = if first.contains('/') && staged.contains_key(first) {
        require_trusted_interpreter(context, Path::new(first))?;
        None
    } else {
        prebuilt.add_tool(context, first)
    };

    let uses_shell_syntax =
        text.contains(SHELL_SYNTAX) || SHELL_BUILTINS.contains(&first) || first.contains('=');
    if !uses_shell_syntax {
        if installed_tool.is_none() && !staged.contains_key(first) {
            return Err(program_not_found(first));
        }
        check_script_exists(text, &words, &context.config.languages)?;
    }

    // Rewriting the arguments is enough only if every staged file is one of them.
    let is_whole_word = |name: &&str| words.iter().any(|word| word == name);
    let files_are_arguments =
        prebuilt.file_count() == staged.len() && staged.keys().all(is_whole_word);
    let run = if files_are_arguments && !uses_shell_syntax {
        direct_command(&words, &staged, installed_tool)
    } else {
        let mut script = with_staged_paths(text, &staged);
        if prebuilt.file_count() > 0 {
            // The command runs in the scratch folder, where links stand in for the staged files.
            script.insert_str(0, "ln -s {quoted_dir}/* . ; ");
        }
        if !uses_shell_syntax {
            // A generator's or checker's arguments are passed on.
            script.push_str(" \"$@\"");
        }
        Template::from_words(["/bin/sh", "-c", &script, "sh"])
    };
    let mut program = prebuilt.stage(context, label, run)?;
    program.may_fork = true;
    Ok(program)
}

/// Refuses the command `text` from a problem's `settings_file` if it would have a program run
/// outside the sandbox, or one of the user's other files copied into it.
pub fn check_problem_command(
    context: &Context<'_>,
    text: &str,
    settings_file: &Path,
) -> Result<()> {
    let languages = &context.config.languages;
    let words = shlex::split(text).unwrap_or_default();
    let refuse = |word: &str, what: &str| {
        Error::in_file(
            settings_file,
            format!("`{text}` names {word}, which {what}"),
        )
    };
    if let Some(first) = words.first() {
        let file_name = first.rsplit('/').next().unwrap_or(first);
        let is_staged = first.contains('/')
            && Path::new(first).is_file()
            && languages.of_tool(file_name).is_none();
        if !is_staged && is_untrusted_tool(context, first) {
            return Err(
                refuse(first, "is no configured or system program").help(UNTRUSTED_TOOL_HELP)
            );
        }
    }
    let settings_path = std::path::absolute(settings_file).unwrap_or_default();
    let problem_folder = settings_path
        .parent()
        .and_then(|folder| folder.canonicalize().ok());
    for word in possible_file_names(&words) {
        let Ok(file) = Path::new(word).canonicalize() else {
            continue;
        };
        let is_own = problem_folder.as_ref().is_some_and(|folder| {
            // The problems of a set may share a checker that lies beside them.
            let is_shared_source =
                file.parent() == folder.parent() && languages.of_file(&file).is_some();
            file.starts_with(folder) || is_shared_source
        });
        if file.is_file() && !is_own && !is_system_file(&file) {
            return Err(refuse(word, "lies outside the problem's folder")
                .help("move the file there, or give the command with --checker or --interactor"));
        }
    }
    Ok(())
}

/// Each word, and then each piece of a word: `./a;./b` is two names, and so may a quoted script be.
fn possible_file_names(words: &[String]) -> impl Iterator<Item = &str> {
    let is_separator = |next: char| SHELL_SYNTAX.contains(&next) || next.is_whitespace();
    let pieces = words.iter().flat_map(move |word| word.split(is_separator));
    let whole_words = words.iter().map(String::as_str);
    whole_words.chain(pieces).filter(|name| !name.is_empty())
}

/// Adds to `prebuilt` the file, the Java class or the language's tool that `word` names, if any.
/// For a file it returns the staged name.
fn add_what_word_names(
    prebuilt: &mut Prebuilt,
    context: &Context<'_>,
    word: &str,
    options: &BuildOptions<'_>,
) -> Result<Option<String>> {
    if Path::new(&format!("{word}.class")).is_file() {
        prebuilt.add_java_classes()?;
    }
    let path = Path::new(word);
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_tool_name = context.config.languages.of_tool(&file_name).is_some();
    let is_bare_name = !word.contains('/');
    // A tool that is named by its path, such as `venv/bin/python`, works only where it lies.
    let is_installed = (is_tool_name && !is_bare_name)
        || SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder));
    if !path.is_file() || is_installed || options.forbids(path) {
        if is_tool_name && is_bare_name {
            prebuilt.add_tool(context, word);
        }
        return Ok(None);
    }
    let name = staged_name(word);
    prebuilt.add_file(context, name.clone(), path)?;
    prebuilt.add_imports(context, &name, path, options)?;
    Ok(Some(name))
}

/// The name in the cache entry for the file at the path `word`. A file beneath the current folder
/// keeps its relative path. Any other gets a folder named by a hash, and a name that needs no
/// quotes.
fn staged_name(word: &str) -> String {
    let path = Path::new(word);
    if stays_within(path) {
        let components = path.components().filter(|part| *part != Component::CurDir);
        return PathBuf::from_iter(components)
            .to_string_lossy()
            .into_owned();
    }
    let hash = Digester::new(word).finish().to_string();
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let plain_name = shell_word(&file_name).replace(['\'', '"', ' '], "_");
    format!("{}/{plain_name}", &hash[..8])
}

fn program_not_found(name: &str) -> Error {
    if name.contains('/') {
        Error::in_file(Path::new(name), "no such program")
            .help("build it first, or give tribunal its source file")
    } else {
        Error::judge(format!("`{name}` was not found on PATH"))
            .help("install it, or name it by its path")
    }
}

/// Refuses a command such as `python3 missing.py`. The interpreter would fail on every case, which
/// would read as the contestant's fault. `words` are those of the command `text`.
fn check_script_exists(text: &str, words: &[String], languages: &Languages) -> Result<()> {
    let [program, arguments @ ..] = words else {
        return Ok(());
    };
    let program_name = program.rsplit('/').next().unwrap_or(program);
    let is_interpreter = program_name == "sh" || languages.of_tool(program_name).is_some();
    let Some(script) = arguments.iter().find(|word| !word.starts_with('-')) else {
        return Ok(());
    };
    let path = Path::new(script);
    // A word with spaces is inline code, as after `-c`.
    let is_script = languages.of_file(path).is_some() && !script.contains(char::is_whitespace);
    if is_interpreter && is_script && !path.exists() {
        return Err(
            Error::in_file(path, format!("no such file, but `{text}` names it"))
                .help("give its path from the current folder"),
        );
    }
    Ok(())
}

/// `words` with the path of each staged file, and with `installed_tool` as the first, if there is
/// one.
fn direct_command(
    words: &[String],
    staged: &StagedNames<'_>,
    installed_tool: Option<PathBuf>,
) -> Template {
    let rewritten = |word: &String| match staged.get(word.as_str()) {
        Some(name) => format!("{{dir}}/{name}"),
        None => word.clone(),
    };
    let mut words: Vec<String> = words.iter().map(rewritten).collect();
    if let Some(tool) = installed_tool {
        words[0] = tool.to_string_lossy().into_owned();
    }
    Template::from_words(words)
}

/// The command `text`, in which each path that leaves the current folder leads to its staged copy.
fn with_staged_paths(text: &str, staged: &StagedNames<'_>) -> String {
    let mut script = text.to_owned();
    // The longest comes first, since `../a` is also the start of `../a.txt`.
    let mut longest_first = Vec::from_iter(staged);
    longest_first.sort_by_key(|(word, _)| Reverse(word.len()));
    for (word, name) in longest_first {
        if !stays_within(Path::new(word)) {
            script = script.replace(word, &format!("./{name}"));
        }
    }
    script
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_begins_with_another_leads_to_its_own_copy() {
        let staged = StagedNames::from([("../a", "1/a".into()), ("../a.txt", "2/a.txt".into())]);
        assert_eq!(
            with_staged_paths("../a < ../a.txt", &staged),
            "./1/a < ./2/a.txt"
        );
    }
}
