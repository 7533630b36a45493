//! The downloaded files as one tree, in which an archive is a folder and a symbolic link leads nowhere.

use super::model::Unmatched;
use std::path::PathBuf;
use std::time::SystemTime;

/// Why a symbolic link is not judged: it could lead to a classmate's file.
pub const LINK_REASON: &str = "a link, which is never followed";

/// A file, folder or archive among the submissions.
pub struct Node {
    /// The file name in Unicode's composed form. An unpacked archive's lacks the extension.
    pub name: String,
    /// Where it can be read. For an archive and all inside it, that is in the cache.
    pub path: PathBuf,
    /// The path as the user knows it, such as `class.zip/kim/a.cpp`.
    pub display_path: String,
    pub modified: SystemTime,
    pub kind: NodeKind,
    /// The content of a folder or archive, in natural order.
    pub children: Vec<Node>,
}

#[derive(Clone, PartialEq)]
pub enum NodeKind {
    Folder,
    /// An archive that has been unpacked.
    Archive,
    /// An archive that could not be unpacked, with the reason.
    UnreadArchive(String),
    /// A file with a known language's extension.
    Source,
    /// A source file that was made of a notebook or a `.txt` file. It lies alone in the cache.
    Converted,
    /// A C or C++ header.
    Header,
    /// An ELF file, or a script with a `#!` line.
    Executable,
    /// A symbolic link.
    Link,
    /// Anything else, with the reason why it cannot be judged.
    Unusable(String),
}

impl Node {
    /// Whether it is a folder or an unpacked archive.
    pub fn is_folder(&self) -> bool {
        matches!(self.kind, NodeKind::Folder | NodeKind::Archive)
    }

    /// Whether it is a source file or an executable.
    pub fn is_program(&self) -> bool {
        matches!(
            self.kind,
            NodeKind::Source | NodeKind::Converted | NodeKind::Executable
        )
    }

    /// Whether it is a program, or has one at any depth.
    pub fn holds_program(&self) -> bool {
        self.is_program() || self.children.iter().any(Node::holds_program)
    }

    /// The children that are or hold a program. The others say nothing about the layout.
    pub fn children_with_programs(&self) -> Vec<&Node> {
        let children = self.children.iter();
        children.filter(|child| child.holds_program()).collect()
    }

    pub fn child(&self, name: &str) -> Option<&Node> {
        self.children.iter().find(|child| child.name == name)
    }

    /// Its name without a file's extension.
    pub fn stem(&self) -> &str {
        self.without_extension(&self.name)
    }

    /// `name`, which is this node's name or the end of it, without a file's extension.
    pub fn without_extension<'a>(&self, name: &'a str) -> &'a str {
        match name.rsplit_once('.') {
            Some((stem, _)) if !self.is_folder() => stem,
            _ => name,
        }
    }

    /// When it was last changed; for a folder, when the newest file in it was.
    pub fn last_change(&self) -> SystemTime {
        let changes = self.children.iter().map(Node::last_change);
        changes.max().unwrap_or(self.modified)
    }

    /// Why it could not be judged under any name, if so.
    pub fn unusable_reason(&self) -> Option<&str> {
        match &self.kind {
            NodeKind::Link => Some(LINK_REASON),
            NodeKind::Unusable(reason) | NodeKind::UnreadArchive(reason) => Some(reason),
            _ => None,
        }
    }

    /// Reports it as left out for `reason`, unless it is unusable for a reason of its own.
    pub fn unmatched(&self, reason: &str) -> Unmatched {
        Unmatched {
            path: self.display_path.clone(),
            reason: self.unusable_reason().unwrap_or(reason).to_owned(),
        }
    }
}
