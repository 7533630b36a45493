//! The resource files that Polygon builds into each submission, such as a function-style problem's grader.

use super::sources::language_of_type;
use super::xml::Element;
use crate::base::error::Result;
use crate::formats::drivers::Drivers;
use crate::formats::load_context::LoadContext;
use crate::language::{Language, Languages};
use crate::problem::Problem;

pub fn read(problem: &mut Problem, package: Element<'_>, context: &LoadContext<'_>) -> Result<()> {
    let mut drivers = Drivers::default();
    for file in package.all("files/resources/file") {
        let assets = file.all("assets/asset");
        let is_for_solutions =
            assets.is_empty() || assets.iter().any(|asset| asset.is("name", "solution"));
        let Some(types) = file.get("for-types") else {
            continue;
        };
        if !is_for_solutions {
            continue;
        }
        let written = file.require("path")?;
        let path = file.locate(written)?;
        if !path.is_file() {
            return Err(file.error(format!(
                "`{written}`, which is built into each submission, is missing"
            )));
        }
        for language in types.split([';', ',']).flat_map(languages_of_mask) {
            drivers.copy(language, &path)?;
        }
    }
    drivers.install(problem, context)
}

/// The languages that a mask such as `cpp.*`, `java*` or `*` stands for.
fn languages_of_mask(mask: &str) -> Vec<&'static Language> {
    let known = Languages::builtin();
    match mask.trim().trim_end_matches('*') {
        "" => known.all().iter().collect(),
        start => Vec::from_iter(language_of_type(start).and_then(|id| known.named(&id).ok())),
    }
}
