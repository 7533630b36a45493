//! A statement as a page. The mathematics is MathML, and the only script copies samples.

mod body;
mod images;
mod mathml;
mod samples;
mod ties;

use super::page::Frame;
use crate::base::error::{Error, Result, ResultExt};
use crate::report::model::Statement;
use base64::prelude::{BASE64_STANDARD, Engine};
use body::BodyWriter;
use maud::{PreEscaped, html};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::thread;

const SCRIPT: &str = include_str!("../statement.js");

/// Allows no script but ours, which is known by its hash, and no image but those embedded in the page.
fn policy() -> String {
    let hash = BASE64_STANDARD.encode(Sha256::digest(SCRIPT));
    format!(
        "default-src 'none'; script-src 'sha256-{hash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
    )
}

/// The page, and a warning for each image or formula that could not be put on it.
pub fn page(statement: &Statement) -> Result<(String, BTreeSet<String>)> {
    thread::scope(|scope| {
        let thread = thread::Builder::new()
            .stack_size(mathml::REQUIRED_STACK.as_bytes() as usize)
            .spawn_scoped(scope, || page_on_this_thread(statement))
            .trying("start a thread")?;
        thread
            .join()
            .map_err(|_| Error::judge("cannot draw the statement"))
    })
}

fn page_on_this_thread(statement: &Statement) -> (String, BTreeSet<String>) {
    let mut writer = BodyWriter::new(statement);
    let body = html! {
        header {
            h1 { (statement.title()) }
            p.facts { @for fact in statement.facts() { span.badge { (fact) } " " } }
            @if let Some(note) = &statement.note { p.faint { (note) } }
        }
        section { (writer.blocks(&statement.body)) }
        script { (PreEscaped(SCRIPT)) }
    };
    let frame = Frame {
        language: statement.language,
        title: statement.title(),
        content_security_policy: &policy(),
        extra_css: include_str!("../statement.css"),
    };
    (frame.around(body), writer.warnings)
}
