//! Collects the files of a program that is given as a source file or as a folder.

use super::cargo_package::{self, CargoBinary};
use super::folder::{is_test, list_files, relative_name};
use super::follow::{self, Follower, Origin};
use super::reader::SourceReader;
use super::search_path::{SearchPath, library_folders};
use super::set::{CARGO_MANIFEST, ExtraFiles, GO_MANIFEST, Sources};
use super::{entry_point, expected_name, imports, included, java_names, layout, recognise};
use crate::base::error::{Result, ResultExt};
use crate::build::options::BuildOptions;
use crate::context::Context;
use crate::language::{Imports, Language, with_real_folder};
use std::fs;
use std::path::{Path, PathBuf};

/// A single file is staged under this name, so that its own cannot affect the build or the cache.
const STAGED_STEM: &str = "submission";

/// What a path turns out to be.
pub enum Gathered<'a> {
    /// A file that runs as it is: an ELF executable, or a script for an interpreter of no known
    /// language.
    Executable,
    Sources(&'a Language, Box<Sources>),
}

/// Reads the program at `path`, with what it imports and what the problem's package adds to it.
pub fn gather<'a>(
    context: &Context<'a>,
    path: &Path,
    options: &BuildOptions<'_>,
) -> Result<Gathered<'a>> {
    let reader = SourceReader::new(context.decoder, options);
    let included_for = |language: &Language| options.package?.included_for(language);
    let is_folder = fs::metadata(path).reading(path)?.is_dir();
    let language: &Language;
    let mut sources: Sources;
    if is_folder {
        let files = list_files(path, options)?;
        language = recognise::folder_language(context, path, &files, options)?;
        sources = read_folder(path, &files, language, &reader)?;
        let libraries = libraries_for(context, language, options);
        add_imports_of_folder(&mut sources, path, language, &reader, libraries)?;
    } else {
        let Some(recognised) = recognise::file_language(context, path, options)? else {
            return Ok(Gathered::Executable);
        };
        language = recognised;
        // The package's included code may import the submission by its file's name.
        let mut staged_name: Option<String> = None;
        if let Some(included) = included_for(language) {
            let own_name = path.file_name().unwrap_or_default().to_string_lossy();
            staged_name = expected_name::beside_included(&own_name, &included, language, &reader)?;
        }
        let libraries = libraries_for(context, language, options);
        sources = read_file(path, language, &reader, staged_name.as_deref(), libraries)?;
    }

    let driver = match included_for(language) {
        Some(folder) if included::is_needed(&sources, options) => {
            included::add(&mut sources, &folder, language, &reader)?
        }
        _ => None,
    };
    if let Some(stated) = options.entry_point {
        sources.main = entry_point::find_stated(&sources, stated, language, path)?;
    } else if let Some(driver) = driver {
        sources.main = driver;
    } else if is_folder {
        sources.main = entry_point::guess(&sources, language, path)?;
    }
    drop_indirectly_compiled(&mut sources, language);
    if is_folder {
        postpone_tests_and_other_programs(&mut sources, language);
    }
    sources.is_from_jury = options.is_from_jury;
    sources.check_size(path)?;
    if language.imports == Some(Imports::Java) {
        java_names::name_files_after_classes(&mut sources);
    }
    if let Some(stated) = options.entry_point
        && entry_point::is_java_class(stated, language)
    {
        sources.main_class = stated.to_owned();
    }
    Ok(Gathered::Sources(language, Box::new(sources)))
}

/// The libraries of the program's own package, and the user's, less any that holds a contestant's
/// upload, and so the classmates' too.
fn libraries_for(
    context: &Context<'_>,
    language: &Language,
    options: &BuildOptions<'_>,
) -> Vec<PathBuf> {
    let mut folders = options
        .own_package()
        .map_or(Vec::new(), |package| package.library_folders.clone());
    folders.extend(library_folders(context.config, language));
    folders.retain(|folder| !options.upload.is_some_and(|own| own.starts_with(folder)));
    folders
}

/// Reads a single source and the files that it needs, which keep their places relative to it. The
/// source is staged as `submission.EXTENSION` unless it has a `staged_name`.
fn read_file(
    path: &Path,
    language: &Language,
    reader: &SourceReader<'_>,
    staged_name: Option<&str>,
    libraries: Vec<PathBuf>,
) -> Result<Sources> {
    let main = with_real_folder(path)
        .ok_or("it has no folder")
        .reading(path)?;
    let folder = main.parent().unwrap_or(&main);
    let content = reader.read_source(path)?;
    let search_path = SearchPath::new(language, folder, &[], libraries);
    let imported = follow::from_file(language, &main, &content.bytes, reader, &search_path)?;
    if staged_name.is_none()
        && let Some(binary) =
            cargo_package::needed_by(&main, &content.bytes, &imported, language, reader)?
    {
        return read_cargo_package(binary, language, reader);
    }

    let staged = match staged_name {
        Some(name) => {
            let named = main.with_file_name(name);
            named.with_extension(staged_extension(&named, language))
        }
        None => main
            .with_file_name(STAGED_STEM)
            .with_extension(staged_extension(&main, language)),
    };
    let name = relative_name(&staged, folder);
    let mut sources = Sources {
        main: name.clone(),
        compiled: vec![name.clone()],
        ..Sources::default()
    };
    sources
        .renamed
        .insert(name.clone(), relative_name(&main, folder));
    layout::add(&mut sources, folder, imported, &search_path, language);
    // Ruby's `require "./a"` starts from the working folder.
    if language.imports.is_none() {
        let names = imports::imported_names(language, &content.bytes);
        sources.has_data = names.iter().any(|name| name.starts_with("./"));
    }
    // It comes last, so that a neighbour called `submission` cannot take its place.
    sources.insert(sources.main.clone(), content);
    Ok(sources)
}

fn read_cargo_package(
    binary: CargoBinary,
    language: &Language,
    reader: &SourceReader<'_>,
) -> Result<Sources> {
    Ok(Sources {
        main: CARGO_MANIFEST.to_owned(),
        cargo_binary: Some(binary.name),
        ..read_folder(&binary.root, &binary.files, language, reader)?
    })
}

/// Adds what the `sources` of a `folder` import from elsewhere, and the include path that they need.
fn add_imports_of_folder(
    sources: &mut Sources,
    folder: &Path,
    language: &Language,
    reader: &SourceReader<'_>,
    libraries: Vec<PathBuf>,
) -> Result<()> {
    let folder = folder.canonicalize().reading(folder)?;
    let names = sources.files.keys();
    let paths: Vec<PathBuf> = names
        .map(|name| folder.join(sources.original_name(name)))
        .collect();
    let search_path = SearchPath::new(language, &folder, &paths, libraries);
    let known = paths.iter().cloned().collect();
    let mut follower = Follower::new(language, reader, &folder, &search_path, known);
    for (path, source) in paths.iter().zip(sources.files.values()) {
        if imports::is_importable(language, path) {
            follower.start_at(path, source);
        }
    }
    let mut imported = follower.finish(language.imports == Some(Imports::C))?;
    // Data files and scripts rely on the program's folder being the build's.
    let may_reach_out = language.links_sources() && !sources.has_data;
    // What lies in the folder and has not been read is a link, or is hidden.
    imported.files.retain(|path, file| {
        file.origin == Origin::Library || (may_reach_out && !path.starts_with(&folder))
    });
    imported.used_folders.retain(|used| {
        may_reach_out || used.starts_with(&folder) || search_path.libraries.contains(used)
    });
    layout::add(sources, &folder, imported, &search_path, language);
    Ok(())
}

/// Leaves a folder's tests, and its files with a second `main`, for a second try. They usually need
/// a test framework or clash with the program, but a helper may look like either.
fn postpone_tests_and_other_programs(sources: &mut Sources, language: &Language) {
    if !language.links_sources() {
        return;
    }
    let mut postponed: Vec<String> = Vec::new();
    for name in sources
        .compiled
        .iter()
        .filter(|name| **name != sources.main)
    {
        let Some(source) = sources.files.get_mut(name) else {
            continue;
        };
        // Any number of Java classes may have a `main`.
        let clashes =
            language.imports != Some(Imports::Java) && imports::defines_main(language, source);
        if clashes {
            imports::rename_main(language, source);
        }
        if clashes || is_test(Path::new(name)) {
            postponed.push(name.clone());
        }
    }
    if !postponed.is_empty() {
        sources.compiled.retain(|name| !postponed.contains(name));
        sources.extras.push(ExtraFiles {
            names: postponed,
            is_likely_needed: false,
        });
    }
}

/// The extension of `path` in lower case if `language` knows that, and otherwise its usual one.
fn staged_extension(path: &Path, language: &Language) -> String {
    let own = path.extension().unwrap_or_default();
    let own = own.to_string_lossy().to_lowercase();
    let is_known = language.all_extensions().any(|known| *known == own);
    match language.extensions.first() {
        Some(usual) if !is_known => usual.clone(),
        _ => own,
    }
}

/// Reads those of a `folder`'s `files` that a build in `language` uses. `main` is left empty.
fn read_folder(
    folder: &Path,
    files: &[PathBuf],
    language: &Language,
    reader: &SourceReader<'_>,
) -> Result<Sources> {
    let mut sources = Sources::default();
    for file in files {
        sources.add_from_folder(relative_name(file, folder), file, language, reader)?;
        sources.check_size(folder)?;
    }
    Ok(sources)
}

/// Takes out of `compiled` the files that must not be on the compiler's command line: C sources
/// that another file includes, Go's tests, and a Go module's subfolders, which Go finds by itself.
fn drop_indirectly_compiled(sources: &mut Sources, language: &Language) {
    let mut included: Vec<String> = Vec::new();
    if language.imports == Some(Imports::C) {
        for content in sources.files.values() {
            included.extend(imports::included_names(content));
        }
    }
    let is_go_module = sources.files.contains_key(GO_MANIFEST);
    let is_indirect = |name: &String| {
        let file_name = Path::new(name).file_name();
        let is_included = included
            .iter()
            .any(|path| Path::new(path).file_name() == file_name);
        is_included || name.ends_with("_test.go") || (is_go_module && name.contains('/'))
    };
    let main = sources.main.clone();
    for list in sources.lists_mut() {
        list.retain(|name| *name == main || !is_indirect(name));
    }
}
