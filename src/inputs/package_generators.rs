//! Generates the inputs that a package leaves out, by its recipe, and keeps them in the cache.

use crate::base::digest::Digester;
use crate::base::error::{Result, ResultExt};
use crate::base::files::short_path;
use crate::base::parallel;
use crate::base::text::clipped;
use crate::build::{self, BuildOptions, Package, Program, Runner, Source};
use crate::context::Context;
use crate::judge::{Helper, Role, open_written_file};
use crate::problem::{GeneratedCase, Problem, Recipe};
use crate::store::cache::Entry;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::Path;

/// The next step when a program that makes a package's data fails.
pub const FULL_PACKAGE_HELP: &str =
    "correct it, or download the full package, which has all the data";

/// A cache entry with a file for each generated case, under the case's name.
pub fn generate_inputs(
    context: &Context<'_>,
    problem: &Problem,
    recipe: &Recipe,
    jobs: usize,
) -> Result<Entry> {
    let problem_id = &problem.id;
    let generators = build_generators(context, problem, recipe, jobs)?;
    let mut key = Digester::new("inputs 2");
    key.value(&recipe.tidies_inputs);
    // A command that writes several cases runs once.
    let mut by_command: BTreeMap<(&Path, &[String]), Vec<&GeneratedCase>> = BTreeMap::new();
    for generated in &recipe.inputs {
        let GeneratedCase {
            case,
            generator,
            arguments,
            file,
            language: _,
        } = generated;
        key.value(&(
            generators[generator.as_path()].program.digest(),
            case,
            arguments,
            file,
        ));
        by_command
            .entry((generator, arguments))
            .or_default()
            .push(generated);
    }
    let commands: Vec<Vec<&GeneratedCase>> = by_command.into_values().collect();
    context
        .cache
        .get_or_create("inputs", key.finish(), |folder| {
            context.phase(
                &format!("{problem_id}: generating inputs"),
                Some(commands.len()),
            );
            parallel::for_each(commands.len(), jobs, |(), index| {
                let cases = &commands[index];
                run_command(
                    &generators[cases[0].generator.as_path()],
                    cases,
                    recipe.tidies_inputs,
                    folder,
                )?;
                context.step();
                Ok(())
            })
        })
}

/// Builds a generator or the main solution, in the `language` that the package names for it.
pub fn build_package_program(
    context: &Context<'_>,
    role: &str,
    path: &Path,
    language: Option<&str>,
    package: &Package,
) -> Result<Program> {
    if let Some(language) = language {
        let known = context.config.languages.named(language);
        known.map_err(|error| error.prefixed(format!("the {role} {}", short_path(path))))?;
    }
    let options = BuildOptions {
        language,
        package: Some(package),
        is_from_jury: true,
        ..BuildOptions::default()
    };
    let source = Source::Path(path.to_owned());
    let built = build::build(context, &source, &options)?;
    built
        .or_judge_error(role, &source)
        .map_err(|error| error.help(FULL_PACKAGE_HELP))
}

/// Each of the recipe's generators, by its path.
fn build_generators<'a>(
    context: &Context<'_>,
    problem: &Problem,
    recipe: &'a Recipe,
    jobs: usize,
) -> Result<BTreeMap<&'a Path, Helper>> {
    let package = problem.package.for_helpers();
    let mut one_case_each: Vec<&GeneratedCase> = recipe.inputs.iter().collect();
    one_case_each.sort_by_key(|generated| &generated.generator);
    one_case_each.dedup_by_key(|generated| &generated.generator);
    context.phase(
        &format!("{}: building generators", problem.id),
        Some(one_case_each.len()),
    );
    let built = parallel::map(&one_case_each, jobs, |(), &generated| {
        let role = Role::PackageGenerator;
        let path = generated.generator.as_path();
        let program = build_package_program(
            context,
            role.name(),
            path,
            generated.language.as_deref(),
            &package,
        )?;
        context.step();
        Ok((path, Helper::new(context, role, program)))
    })?;
    Ok(built.into_iter().collect())
}

/// Runs the one command that all `cases` share, and writes their inputs into `folder`.
fn run_command(
    generator: &Helper,
    cases: &[&GeneratedCase],
    tidies: bool,
    folder: &Path,
) -> Result<()> {
    let arguments = &cases[0].arguments;
    let failure = |generated: &GeneratedCase, what_happened: &str, stderr: &str| {
        let command = format!(
            "{} {}",
            generator.program.label,
            clipped(&arguments.join(" "), 200)
        );
        let name = format!("`{}` of test {}", command.trim_end(), generated.case);
        generator
            .error(&name, what_happened, stderr)
            .help(FULL_PACKAGE_HELP)
    };
    let mut sandbox: Option<Runner> = None;
    let runner = generator.runner(&mut sandbox)?;
    let scratch = runner.hold_scratch()?;
    let mut stdout = tempfile::tempfile_in(folder).writing(folder)?;
    let run = generator.run(runner, arguments, None, &mut stdout)?;
    if let Some(why) = &run.failure {
        return Err(failure(cases[0], &format!("failed: {why}"), &run.stderr));
    }
    for generated in cases {
        let input = match &generated.file {
            None => stdout
                .rewind()
                .and_then(|()| stdout.try_clone())
                .trying("read a generated input")?,
            Some(name) => open_numbered_file(&scratch, name)
                .ok_or_else(|| failure(generated, &format!("wrote no file `{name}`"), ""))?,
        };
        save_input(input, &folder.join(&generated.case), tidies).writing(folder)?;
    }
    Ok(())
}

/// Opens the file with a test's number, which generators pad with zeros as they like.
fn open_numbered_file(scratch: &Path, number: &str) -> Option<File> {
    ["", "0", "00"]
        .iter()
        .find_map(|zeros| open_written_file(scratch, &format!("{zeros}{number}")))
}

fn save_input(input: File, path: &Path, tidies: bool) -> io::Result<()> {
    let mut from = BufReader::new(input);
    let mut to = BufWriter::new(File::create(path)?);
    if tidies {
        tidy(from, &mut to)?;
    } else {
        io::copy(&mut from, &mut to)?;
    }
    to.flush()
}

/// Copies an input as Polygon's "well-formed" policy wants it: single spaces, none at either end
/// of a line, every line ended, and no blank lines at the start or the end.
fn tidy(from: impl BufRead, to: &mut impl Write) -> io::Result<()> {
    let mut has_written = false;
    // These are written only once a line with words follows them.
    let mut pending_blank_lines: usize = 0;
    for line in from.split(b'\n') {
        let line = line?;
        let words: Vec<&[u8]> = line
            .split(|byte| b" \r".contains(byte))
            .filter(|word| !word.is_empty())
            .collect();
        if words.is_empty() {
            pending_blank_lines += 1;
            continue;
        }
        if has_written {
            to.write_all(&b"\n".repeat(pending_blank_lines))?;
        }
        to.write_all(&words.join(&b' '))?;
        to.write_all(b"\n")?;
        has_written = true;
        pending_blank_lines = 0;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tidying_keeps_only_inner_blank_lines_and_single_spaces() {
        let mut tidied = Vec::new();
        tidy(&b"\n 1  2 \r\n\n3\n\n \n"[..], &mut tidied).unwrap();
        assert_eq!(tidied, b"1 2\n\n3\n");
    }
}
