//! Writes a package's files to a folder or a zip.

use crate::base::data::Data;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::interrupt;
use crate::base::units::Size;
use crate::store::atomic;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use zip::write::{SimpleFileOptions, ZipWriter};

const EXECUTABLE_MODE: u32 = 0o755;
const PLAIN_MODE: u32 = 0o644;
const OWNER_MAY_EXECUTE: u32 = 0o100;
/// A zip entry needs 64-bit sizes from 4 GiB, and must say so beforehand. Decoding may enlarge a
/// case while it is written, so this leaves room.
const LARGE_ZIP_ENTRY: Size = Size::mib(1024);

/// Where a zip has the package's files.
#[derive(Clone, Copy)]
pub enum ZipLayout {
    /// In one folder that is named like the zip, as the ICPC format wants.
    InFolder,
    /// At the top, where DOMjudge looks for them.
    AtTop,
}

/// Refuses a destination at which something would be overwritten.
pub fn check_destination(out: &Path) -> Result<()> {
    let exists = out.symlink_metadata().is_ok();
    let is_empty_folder = fs::read_dir(out).is_ok_and(|mut files| files.next().is_none());
    if exists && (is_zip(out) || !is_empty_folder) {
        return Err(Error::in_file(out, "this already exists")
            .help("give --out a new zip, or a new or empty folder"));
    }
    Ok(())
}

/// The package appears whole or not at all. `files` are by their paths in it.
pub fn write(files: &BTreeMap<String, Data>, out: &Path, layout: ZipLayout) -> Result<()> {
    let out = &std::path::absolute(out).writing(out)?;
    let parent = out.parent().unwrap_or(out);
    fs::create_dir_all(parent).writing(parent)?;
    let staging = tempfile::Builder::new()
        .prefix(".export")
        .tempdir_in(parent)
        .writing(out)?;
    let staged = staging.path().join("package");
    if is_zip(out) {
        let prefix = match layout {
            ZipLayout::InFolder => format!("{}/", out.file_stem().unwrap_or_default().display()),
            ZipLayout::AtTop => String::new(),
        };
        write_zip(files, &staged, &prefix)?;
    } else {
        write_folder(files, &staged)?;
    }
    fs::rename(&staged, out).writing(out)
}

/// `.kpp` is the format's own extension for a zipped package.
fn is_zip(out: &Path) -> bool {
    out.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip") || extension == "kpp")
}

fn write_folder(files: &BTreeMap<String, Data>, folder: &Path) -> Result<()> {
    for (name, data) in files {
        interrupt::check()?;
        let path = folder.join(name);
        let mut content = data.open()?;
        atomic::stream(&path, |file| io::copy(&mut content, file).map(drop))?;
        if is_executable(name, data) {
            fs::set_permissions(&path, Permissions::from_mode(EXECUTABLE_MODE)).writing(&path)?;
        }
    }
    Ok(())
}

fn write_zip(files: &BTreeMap<String, Data>, path: &Path, prefix: &str) -> Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(File::create(path).writing(path)?));
    let mut listed_folders: BTreeSet<String> = BTreeSet::new();
    for (name, data) in files {
        interrupt::check()?;
        let mode = if is_executable(name, data) {
            EXECUTABLE_MODE
        } else {
            PLAIN_MODE
        };
        let options = SimpleFileOptions::default()
            .unix_permissions(mode)
            .large_file(data.size()? >= LARGE_ZIP_ENTRY);
        // DOMjudge finds a solution of several files only by its folder's own entry.
        if let ["submissions", verdict, solution, _] = name.split('/').collect::<Vec<&str>>()[..] {
            let folder = format!("{prefix}submissions/{verdict}/{solution}/");
            if listed_folders.insert(folder.clone()) {
                zip.add_directory(folder, SimpleFileOptions::default())
                    .writing(path)?;
            }
        }
        zip.start_file(format!("{prefix}{name}"), options)
            .writing(path)?;
        io::copy(&mut data.open()?, &mut zip).writing(path)?;
    }
    zip.finish().writing(path)?.flush().writing(path)
}

/// The `build` and `run` scripts are always executable, since they may have lost their mode on the way here.
/// Other files keep theirs, but for those under `data/`.
fn is_executable(name: &str, data: &Data) -> bool {
    if name.ends_with("/build") || name.ends_with("/run") {
        return true;
    }
    let metadata = data.path().and_then(|path| path.metadata().ok());
    !name.starts_with("data/")
        && metadata.is_some_and(|file| file.permissions().mode() & OWNER_MAY_EXECUTE != 0)
}
