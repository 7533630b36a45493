//! Carries the arguments that the user typed over to another command that is suggested.

use crate::report::model::as_typed;
use clap::parser::ValueSource;
use clap::{Arg, Command};
use std::ffi::OsString;

/// Those of the `typed` arguments that the subcommand `other` takes too, quoted for a shell. `typed`
/// starts with the program's name, and `cli` describes all the commands.
pub fn shared_arguments(
    mut cli: Command,
    typed: impl IntoIterator<Item = OsString>,
    other: &str,
) -> Vec<String> {
    // This gives each subcommand the global flags.
    cli.build();
    let parsed = cli.clone().try_get_matches_from(typed).unwrap_or_default();
    let (Some((_, matches)), Some(other)) = (parsed.subcommand(), cli.find_subcommand(other))
    else {
        return Vec::new();
    };
    let mut words: Vec<String> = Vec::new();
    for id in matches.ids() {
        if matches.value_source(id.as_str()) == Some(ValueSource::CommandLine)
            && let Some(argument) = other.get_arguments().find(|known| known.get_id() == id)
        {
            for value in matches.get_raw(id.as_str()).into_iter().flatten() {
                words.extend(flag_name(argument));
                if argument.get_action().takes_values() {
                    words.push(as_typed(value));
                }
            }
        }
    }
    words
}

/// `None` for a positional argument.
fn flag_name(argument: &Arg) -> Option<String> {
    match (argument.get_short(), argument.get_long()) {
        (Some(short), _) => Some(format!("-{short}")),
        (None, long) => long.map(|long| format!("--{long}")),
    }
}
