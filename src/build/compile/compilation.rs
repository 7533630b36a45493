//! The inputs of one build, and the cache keys and flags that follow from them.

use super::host_libraries;
use crate::base::digest::{Digest, Digester};
use crate::base::error::Result;
use crate::build::build_sandbox::BuildSandbox;
use crate::build::files::FileMap;
use crate::build::options::BuildOptions;
use crate::build::sources::Sources;
use crate::context::Context;
use crate::language::{Language, Macros, Template, Toolchain, Values};
use crate::sandbox::Tier;
use crate::store::cache::Entry;
use std::num::NonZeroU8;

/// A set of sources, with the language and the toolchain that are to build them.
pub struct Compilation<'a> {
    pub context: Context<'a>,
    pub language: &'a Language,
    pub toolchain: Toolchain,
    pub sources: Sources,
    /// Whether the language's debug flags are added.
    pub debug: bool,
    pub macros: Macros<'a>,
    pub precompiles_now: bool,
}

/// Something that is compiled once for many builds: a precompiled header, or Rust crates.
pub struct Library {
    /// The cache entry that holds it, which the build's sandbox must show.
    pub entry: Entry,
    /// The compiler flags that bring it in.
    pub flags: Vec<String>,
}

impl<'a> Compilation<'a> {
    /// Fails if the language's toolchain is not installed.
    pub fn new(
        context: &Context<'a>,
        language: &'a Language,
        sources: Sources,
        options: &BuildOptions<'a>,
    ) -> Result<Self> {
        Ok(Self {
            context: *context,
            language,
            toolchain: Toolchain::of(language, context.cache)?,
            sources,
            debug: options.debug,
            macros: options.macros,
            precompiles_now: options.precompiles_now,
        })
    }

    /// A build of other `sources` with the same settings.
    pub fn with_sources(&self, sources: Sources) -> Self {
        Self {
            sources,
            toolchain: self.toolchain.clone(),
            ..*self
        }
    }

    /// The start of a cache key for `purpose`, with all that decides a build except its sources.
    pub fn settings_key(&self, purpose: &str) -> Digester {
        let language = self.language;
        // What an unconfined build has read is unknown, so a sandboxed judge must not reuse it.
        let is_unconfined = self.context.tier == Tier::None;
        let mut digester = Digester::new(purpose);
        digester
            .value(&self.toolchain.digest())
            .value(&language.build)
            .value(&language.flags)
            .value(&language.fallback_flags)
            .value(&language.newer_standard)
            .value(&language.static_flags)
            .value(&language.build_env)
            .value(&language.crates)
            .value(&self.debug)
            .value(&self.flags(&language.flags))
            .value(&is_unconfined);
        digester
    }

    /// The key of this build's product or compile error. The author's file names are no part of it.
    pub fn cache_key(&self) -> Digest {
        let mut digester = self.settings_key("build 5");
        digester
            .value(&host_libraries::digest(
                self.language,
                &self.toolchain,
                &self.sources,
            ))
            .value(&self.sources.main)
            .value(&self.sources.compiled)
            .value(&self.sources.extras)
            .value(&self.include_flags())
            .value(&self.sources.cargo_binary)
            .value(&self.sources.main_class)
            .value(&self.retry_flags());
        for (name, content) in &self.sources.files {
            digester.field(name).field(content);
        }
        digester.finish()
    }

    /// The flags to try in turn if the build fails with the language's usual ones.
    pub fn retry_flags(&self) -> Vec<Template> {
        let language = self.language;
        let mut sets = vec![language.fallback_flags.clone()];
        if self.sources.is_from_jury {
            sets.push(language.jury_flags.clone());
            if !language.older_standard.is_empty() {
                sets.push(Template::from_words(
                    [language.flags.words(), language.older_standard.words()].concat(),
                ));
            }
        }
        sets.retain(|flags| !flags.is_empty());
        sets
    }

    /// The language's debug flags in a debug build, and otherwise none.
    fn debug_flags(&self) -> &[String] {
        if self.debug {
            self.language.debug_flags.words()
        } else {
            &[]
        }
    }

    /// `base_flags`, followed by the debug flags in a debug build, and under the user's macros.
    pub fn flags(&self, base_flags: &Template) -> Vec<String> {
        let mut flags = [base_flags.words(), self.debug_flags()].concat();
        self.macros.apply_to_flags(self.language, &mut flags);
        flags
    }

    /// The flags that make the compiler search the folders in which the sources' imports lie.
    pub fn include_flags(&self) -> Vec<String> {
        let mut flags: Vec<String> = Vec::new();
        for (flag, folders) in [
            (&self.language.quote_flag, &self.sources.quote_folders),
            (&self.language.include_flag, &self.sources.include_folders),
        ] {
            for folder in folders {
                flags.extend(flag.fill(Values::default().set("folder", as_argument(folder))));
            }
        }
        flags
    }

    /// The values of `{main}`, `{class}`, `{sources}` and `{flags}` for a build with `base_flags`.
    pub fn values(&self, base_flags: &Template) -> Values {
        let sources = &self.sources;
        let compiled = sources.compiled.iter().map(|name| as_argument(name));
        let mut values = Values::default();
        values
            .set("main", as_argument(&sources.main))
            .set("class", &sources.main_class)
            .set_words("sources", compiled.collect())
            .set_words("flags", self.flags(base_flags));
        values
    }

    /// Starts a sandbox that holds `files`, and shows the toolchain and any `library`. Each command
    /// gets `time_factor` times the build time limit.
    pub fn start_sandbox(
        &self,
        files: &FileMap,
        library: Option<&Library>,
        time_factor: u32,
    ) -> Result<BuildSandbox> {
        let own_factor = self.language.build_time_factor.map_or(1, NonZeroU8::get);
        let time_factor = time_factor * u32::from(own_factor);
        let library = library.map(|library| library.entry.path.as_path());
        let sandbox = BuildSandbox::start(&self.context, &self.toolchain, library, time_factor)?;
        sandbox.add_files(files)?;
        Ok(sandbox)
    }
}

/// A file's name for a command line, where a leading `-` or `@` would be read as an option.
fn as_argument(name: &str) -> String {
    if name.starts_with(['-', '@']) {
        format!("./{name}")
    } else {
        name.to_owned()
    }
}
