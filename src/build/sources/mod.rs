//! Finds and reads the files that make up a program, and works out their language.

mod cargo_package;
mod companions;
mod entry_point;
mod expected_name;
mod folder;
mod follow;
mod gather;
pub mod imports;
mod included;
mod java_names;
mod java_syntax;
mod layout;
mod limits;
mod reader;
mod recognise;
mod search_path;
mod set;
pub mod shebang;
mod used_files;

pub use folder::{list_files, relative_name};
pub use gather::{Gathered, gather};
pub use layout::is_library_file;
pub use limits::{LARGEST_SOURCE, check_file_count};
pub use reader::SourceReader;
pub use search_path::library_folders;
pub use set::{CARGO_MANIFEST, Sources};
pub use used_files::{imported_by, used_by};
