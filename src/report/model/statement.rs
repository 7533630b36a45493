//! The result of `tribunal show`. Every markup is parsed into one tree, which the terminal
//! and the page both display.

use super::labels::{Labels, filled};
use crate::base::error::Result;
use crate::base::files::short_path;
use crate::base::units::{counted, show_time};
use crate::formats::{LONGEST_SAMPLE, Sample};
use crate::problem::Problem;
use crate::statement::markup::{Markup, source_with_constants};
use crate::statement::tree::{ElementKind, Node, SamplePlacer, plain_text};
use std::path::Path;

pub struct Statement<'a> {
    pub problem: &'a Problem,
    /// The code of the statement's natural language, such as `en`.
    pub language: &'a str,
    /// `None` if the problem has no statement.
    pub file: Option<&'a Path>,
    /// The Markdown, LaTeX or text, with its constants substituted.
    pub source: Option<String>,
    pub body: Vec<Node>,
    /// What the [`Node::Samples`] in `body` refer to.
    pub samples: Vec<Sample>,
    /// What the reader should know about the statement's form.
    pub note: Option<String>,
    /// A mistake in the statement that its author should fix.
    pub warning: Option<String>,
}

impl<'a> Statement<'a> {
    /// The samples that the statement does not place itself follow its text.
    pub fn read(problem: &'a Problem, language: &'a str, file: Option<&'a Path>) -> Result<Self> {
        let samples = problem.samples(file)?;
        let mut placer = SamplePlacer::new(samples.len());
        let mut statement = Self {
            problem,
            language,
            file,
            source: None,
            body: Vec::new(),
            samples,
            note: None,
            warning: None,
        };
        match file {
            Some(file) => statement.read_body(file, &mut placer)?,
            None => statement.body = vec![Node::Text("This problem has no statement.".to_owned())],
        }
        statement.body.push(placer.place_remaining());
        // The sort is stable, so it only moves the footnotes to the end, under the samples.
        let is_footnote = |node: &Node| matches!(node, Node::Element(ElementKind::Footnote(_), _));
        statement.body.sort_by_key(is_footnote);
        Ok(statement)
    }

    /// Parses the statement. Of a PDF, the body only gives the path.
    fn read_body(&mut self, file: &Path, placer: &mut SamplePlacer) -> Result<()> {
        let Some(markup) = Markup::of_file(file) else {
            self.body = vec![
                Node::Text(self.labels().pdf.to_owned()),
                Node::Verbatim(short_path(file)),
            ];
            return Ok(());
        };
        let source = source_with_constants(self.problem, file, self.language)?;
        self.body = markup
            .parse(&source, placer)
            .map_err(|too_deep| too_deep.in_file(file))?;
        if markup == Markup::Latex {
            self.note = Some(self.labels().latex.to_owned());
            self.translate_headings();
        }
        if markup != Markup::Html {
            self.source = Some(source);
        }
        if placer.ran_out {
            self.warning = Some(format!(
                "{}: a `nextsample` has nothing left to show, as there are {}; remove it",
                short_path(file),
                counted(self.samples.len(), "sample")
            ));
        }
        Ok(())
    }

    fn translate_headings(&mut self) {
        let headings = self.labels().headings;
        for node in &mut self.body {
            if let Node::Element(ElementKind::Heading(_), title) = node
                && let Some((_, translation)) = headings
                    .iter()
                    .find(|(english, _)| *english == plain_text(title))
            {
                *title = vec![Node::Text((*translation).to_owned())];
            }
        }
    }

    pub fn labels(&self) -> &'static Labels {
        Labels::of(self.language)
    }

    pub fn title(&self) -> &str {
        self.problem.title(self.language)
    }

    /// What stands under the title: the id, the limits, the number of cases, and any files that
    /// take the place of stdin and stdout.
    pub fn facts(&self) -> Vec<String> {
        let problem = self.problem;
        let labels = self.labels();
        let mut facts = vec![
            problem.id.clone(),
            show_time(problem.time_limit()),
            problem.memory_limit().to_string(),
            match problem.cases().len() {
                1 => labels.one_case.to_owned(),
                count => filled(labels.cases, count),
            },
        ];
        if let Some(file) = &problem.plan.rules.input_file {
            facts.push(filled(labels.reads, file));
        }
        if let Some(file) = &problem.plan.rules.output_file {
            facts.push(filled(labels.writes, file));
        }
        facts
    }
}

/// Why the sample with this number is not shown in full, if it is not.
pub fn sample_note(number: usize, sample: &Sample, labels: &Labels) -> Option<String> {
    if sample.input.is_none() && sample.dialogue.is_none() {
        Some(filled(labels.no_dialogue, number))
    } else if sample.is_cut {
        Some(filled(&filled(labels.cut, number), LONGEST_SAMPLE))
    } else {
        None
    }
}

/// The title of the dialogue of one `pass` out of `passes`, in the sample with this `number`.
pub fn dialogue_title(number: usize, pass: usize, passes: usize, labels: &Labels) -> String {
    let title = filled(labels.dialogue, number);
    if passes > 1 {
        title + &filled(labels.pass, pass)
    } else {
        title
    }
}
