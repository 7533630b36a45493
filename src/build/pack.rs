//! Reads a program into a [`SourceBundle`] for a cluster. That takes no toolchain.

use super::bundle::{BundleContent, SourceBundle};
use super::options::BuildOptions;
use super::package::Package;
use super::scripts;
use super::source::Source;
use super::sources::{self, Gathered};
use crate::base::error::{Error, Result, ResultExt};
use crate::base::files::read_limited;
use crate::base::units::Size;
use crate::context::Context;
use crate::language::Language;
use std::path::Path;

const MAX_EXECUTABLE_SIZE: Size = Size::mib(256);

/// Reads the files that a local build would read, and fails for bad files as that would. It also
/// gives the program's language, which an executable does not have.
pub fn pack<'a>(
    context: &Context<'a>,
    source: &Source,
    options: &BuildOptions<'_>,
) -> Result<(SourceBundle, Option<&'a Language>)> {
    let label = source.label();
    let Source::Path(path) = source else {
        return Err(
            Error::input(format!("the command `{label}` cannot be sent to a cluster"))
                .help("give the program's file, as in --checker check.py --protocol oj"),
        );
    };
    match sources::gather(context, path, options)? {
        Gathered::Executable => {
            let content = BundleContent::Executable(read_limited(path, MAX_EXECUTABLE_SIZE)?);
            Ok((SourceBundle { label, content }, None))
        }
        Gathered::Sources(language, sources) => {
            let content = BundleContent::Sources {
                language_id: language.id.clone(),
                language_json: serde_json::to_string(&Package::language_for(
                    options.package,
                    language,
                ))
                .trying("encode a language")?,
                sources: *sources,
            };
            Ok((SourceBundle { label, content }, Some(language)))
        }
    }
}

/// Like [`pack`], for a package's own checker, interactor or grader. It gets the package's
/// constants, and may be a folder with `build` and `run` scripts.
pub fn pack_jury(
    context: &Context<'_>,
    source: &Source,
    package: &Package,
) -> Result<SourceBundle> {
    let package = package.for_helpers();
    let options = BuildOptions::for_jury(Some(&package));
    let content = if let Source::Path(path) = source
        && let Some(folder) = scripts::folder_with_scripts(path)
    {
        let sources = scripts::gather(context, &folder, &options)?;
        let languages = sources.languages(&context.config.languages);
        BundleContent::Scripted {
            language_ids: languages.map(|language| language.id.clone()).collect(),
            sources,
        }
    } else {
        let (bundle, _language) = pack(context, source, &options)?;
        bundle.content
    };
    // The label is part of the problem's digest, which must not depend on where the package lies.
    let path = source.label();
    let file_name = Path::new(&path).file_name().unwrap_or_default();
    let label = file_name.to_string_lossy().into_owned();
    Ok(SourceBundle { label, content })
}
