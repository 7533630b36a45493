//! The command line: it turns flags into a job, and the job's result into an exit code. Each command
//! has a file of its own.

mod build_flags;
mod cache;
mod completions;
mod doctor;
mod exit;
mod export;
mod generate;
mod grade;
mod hack_options;
mod import;
mod input_options;
mod list;
mod new;
mod options;
mod output;
mod run;
mod sandbox_choice;
mod session;
mod shared_arguments;
mod show;
mod size_caps;
mod spec;
mod stress;
mod test;
mod time;
mod verify;
mod watch;
mod worker;

use crate::base::error::Result;
use crate::base::interrupt;
use crate::base::text::without_passwords;
use build_flags::BuildFlags;
use clap::{CommandFactory, Parser, Subcommand};
use exit::Exit;
use session::{GlobalOptions, Session};
use std::process::ExitCode;

/// An online judge that runs on your own machine
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  tribunal test a.cpp                 judge a.cpp on the cases beside it
  tribunal test a.py -p rookpath      judge a.py on a bundled problem
  tribunal run a.cpp                  run it on what you type
  tribunal stress a.cpp -p rookpath   find the smallest input that it fails on
  tribunal time a.cpp -p rookpath     will it stay within the time limit?
  tribunal grade class.zip -p problems/ --out results/
  tribunal verify                     check every problem and its solutions

Exit codes: 0 passed, 1 rejected, 2 bad usage or input, 3 the judge failed"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalOptions,
}

#[derive(Subcommand)]
enum Command {
    Test(test::Arguments),
    Run(run::Arguments),
    Stress(stress::Arguments),
    Time(time::Arguments),
    Grade(grade::Arguments),
    Verify(verify::Arguments),
    Gen(generate::Arguments),
    Spec(spec::Arguments),
    New(new::Arguments),
    Export(export::Arguments),
    List(list::Arguments),
    Show(show::Arguments),
    Import(import::Arguments),
    Worker(worker::Arguments),
    Doctor(doctor::Arguments),
    Cache(cache::Arguments),
    Completions(completions::Arguments),
}

pub fn main() -> ExitCode {
    let mut cli = Cli::try_parse().unwrap_or_else(|usage| exit_with_usage(&usage));
    cli.global.set_colour();
    let exit = run(&mut cli).unwrap_or_else(|error| {
        output::print_error(&error, cli.global.json);
        Exit::of_error(&error)
    });
    exit.into()
}

/// Prints the help or the usage error. An error quotes the arguments, which may hold a password.
fn exit_with_usage(usage: &clap::Error) -> ! {
    let message = usage.to_string();
    let redacted = without_passwords(&message);
    let is_help = !usage.use_stderr();
    if is_help || redacted == message {
        usage.exit()
    }
    clap::Error::raw(usage.kind(), redacted.trim_start_matches("error: ")).exit()
}

fn run(cli: &mut Cli) -> Result<Exit> {
    if let Command::Run(arguments) = &mut cli.command {
        arguments.settle_save_argument()?;
    }
    let session = || interrupt::install().and_then(|()| Session::open(&cli.global));
    let session_with = |flags: &BuildFlags| -> Result<Session> {
        let mut session = session()?;
        session.config.include_folders = flags.include_folders()?;
        Ok(session)
    };
    match &cli.command {
        Command::Test(arguments) => test::run(
            arguments,
            &session_with(&arguments.submission.build)?,
            Cli::command,
        ),
        Command::Run(arguments) => run::run(arguments, &session_with(&arguments.submission.build)?),
        Command::Stress(arguments) => {
            stress::run(arguments, &session_with(&arguments.submission.build)?)
        }
        Command::Gen(arguments) => generate::run(arguments, &session()?),
        Command::Spec(arguments) => spec::run(arguments, &session()?),
        Command::Time(arguments) => time::run(arguments, &session_with(&arguments.build)?),
        Command::Grade(arguments) => grade::run(arguments, &session()?),
        Command::Verify(arguments) => verify::run(arguments, &session()?),
        Command::New(arguments) => new::run(arguments, &session()?),
        Command::Export(arguments) => export::run(arguments, &session()?),
        Command::List(arguments) => list::run(arguments, &session()?),
        Command::Show(arguments) => show::run(arguments, &session()?),
        Command::Import(arguments) => import::run(arguments, &session()?),
        Command::Worker(arguments) => worker::run(arguments, &session()?),
        Command::Doctor(_) => doctor::run(&session()?),
        Command::Cache(arguments) => cache::run(arguments, &session()?),
        Command::Completions(arguments) => completions::run(arguments, Cli::command()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[test]
    fn a_flag_is_written_the_same_way_in_every_command() {
        Cli::command().debug_assert();
        let mut spellings: BTreeMap<String, (String, Option<char>)> = BTreeMap::new();
        for flag in Cli::command()
            .get_subcommands()
            .flat_map(|command| command.get_arguments())
        {
            let Some(long) = flag.get_long() else {
                continue;
            };
            let meaning = (long.to_owned(), flag.get_short());
            let short = flag.get_short().map(String::from);
            let names = flag
                .get_all_aliases()
                .unwrap_or_default()
                .into_iter()
                .chain([long]);
            for name in names.map(String::from).chain(short) {
                assert_eq!(
                    *spellings.entry(name.clone()).or_insert(meaning.clone()),
                    meaning,
                    "{name}"
                );
            }
        }
    }
}
