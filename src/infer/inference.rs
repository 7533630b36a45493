//! Runs the steps from a statement's text to its spec.

use super::claims::Stated;
use super::conditions::add_conditions;
use super::draft::Draft;
use super::facts::read_sentence;
use super::fit::{Observations, fit};
use super::format_block::read_format;
use super::kinds::{Evidence, is_number};
use super::layout::{Line, place_of};
use super::lost_exponents::with_exponents;
use super::meaning::Topic;
use super::mend::mend;
use super::promises::{holds_in_story, is_expressed, is_guarantee, presents_input, story_cues};
use super::prose_lines::read_lines;
use super::sections::{Section, Sections, sections};
use super::sentences::{Sentence, sentences};
use super::slots::{SlotReader, Subject};
use super::tokens::Token;
use super::variables::{MAX_VARIABLES, Variables};
use crate::base::text::single_spaced;
use crate::spec::Spec;
use crate::statement::markup::Markup;
use crate::statement::tree::TooDeep;
use std::collections::BTreeSet;

/// A statement with more sentences about its input is refused.
const MAX_SENTENCES: usize = 200;

/// What has been made of a statement.
pub struct Inference {
    /// The spec, or why there is none.
    pub spec: Result<Spec, Failure>,
    /// The sentences about the input that the spec does not express, and then its guesses.
    pub unread: Vec<String>,
    /// How many samples there were to check it on.
    pub sample_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Interactive,
    TooLong,
    NoLines,
    SamplesDoNotFit,
    Inexpressible,
}

impl Failure {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Interactive => "the problem is interactive",
            Self::TooLong => "its description of the input is too long",
            Self::NoLines => "no description of the input's lines was understood",
            Self::SamplesDoNotFit => "the samples do not have the lines that it seems to describe",
            Self::Inexpressible => "no spec for its lines accepts the samples",
        }
    }
}

/// Infers a spec from a statement. It is checked on the inputs in `samples`, or without any on those
/// that the statement shows.
pub fn infer(source: &str, markup: Markup, samples: &[String]) -> Result<Inference, TooDeep> {
    let mut source = source.replace("\r\n", "\n");
    let markup = if markup == Markup::Text {
        Markup::of_text(&source)
    } else {
        markup
    };
    let mut guess: Option<String> = None;
    if markup == Markup::Text
        && let Some((restored, message)) = with_exponents(&source)
    {
        source = restored;
        guess = Some(message);
    }
    let sections = sections(&source, markup)?;
    let mut sentences = sentences(&sections.blocks);
    let outcome = infer_spec(&sections, &mut sentences, samples).map(|spec| {
        let unread = spec.unread().iter().cloned().chain(guess).collect();
        spec.with_unread(unread)
    });
    let about_input = sentences
        .iter()
        .filter(|sentence| sentence.section != Section::Other);
    let unread = match &outcome {
        Ok(spec) => spec.unread().to_vec(),
        Err(_) => about_input
            .take(MAX_SENTENCES)
            .map(Sentence::text)
            .collect(),
    };
    let sample_count = if samples.is_empty() {
        sections.sample_inputs.len()
    } else {
        samples.len()
    };
    Ok(Inference {
        spec: outcome,
        unread,
        sample_count,
    })
}

fn infer_spec(
    sections: &Sections,
    sentences: &mut [Sentence],
    samples: &[String],
) -> Result<Spec, Failure> {
    if sections.is_interactive {
        return Err(Failure::Interactive);
    }
    if sentences
        .iter()
        .filter(|sentence| sentence.section != Section::Other || is_guarantee(sentence))
        .count()
        > MAX_SENTENCES
    {
        return Err(Failure::TooLong);
    }
    let (lines, mut variables, unused_blocks) = lay_out(sections, sentences)?;
    let (lines, observations, samples) = fit_to_samples(lines, samples, sections)?;
    for variable in &mut variables.all {
        let is_joined =
            place_of(&lines, &variable.name).is_some_and(|placed| placed.item.is_joined());
        let tokens = observations
            .get(&variable.name)
            .map_or(&[][..], |observed| &observed.tokens);
        variable.is_text |= is_joined || !tokens.iter().all(|token| is_number(token));
    }

    let mut draft = Draft {
        lines,
        conditions: Vec::new(),
        unread: BTreeSet::new(),
        cues: Vec::new(),
    };
    let claims = read_claims(&mut draft, sentences, &variables);
    let evidence = Evidence {
        claims: &claims,
        observations: &observations,
        sentences,
        variables: &variables.all,
        quoted_letters: quoted_letters(sentences),
    };
    add_conditions(&mut draft, &evidence);
    let spec = mend(&mut draft, &samples, &observations).ok_or(Failure::Inexpressible)?;

    let unexpressed = draft
        .cues
        .iter()
        .filter(|(_, cue)| !is_expressed(cue, spec.text()));
    draft
        .unread
        .extend(unexpressed.map(|(sentence, _)| sentence));
    let mut unread: Vec<String> = Vec::new();
    for text in draft
        .unread
        .iter()
        .map(|&index| sentences[index].text())
        .chain(unused_blocks)
        .chain(draft.guesses().cloned())
    {
        if !unread.contains(&text) {
            unread.push(text);
        }
    }
    Ok(spec.with_unread(unread))
}

/// The input's lines, from a format block if there is one that can be read, and otherwise from prose.
/// Also gives the blocks that were not used.
fn lay_out(
    sections: &Sections,
    sentences: &mut [Sentence],
) -> Result<(Vec<Line>, Variables, Vec<String>), Failure> {
    let blocks = sections
        .blocks
        .iter()
        .filter(|block| block.is_preformatted && block.section == Section::Input);
    let blocks: Vec<&str> = blocks.map(|block| block.text.as_str()).collect();
    let mut variables = Variables::default();
    let (lines, unused) = match read_format(&blocks, &mut variables) {
        Some(found) if !variables.all.is_empty() => found,
        _ => {
            variables = Variables::default();
            (read_lines(sentences, &mut variables), &blocks[..])
        }
    };
    let on_one_line = |block: &&str| single_spaced(block);
    match variables.all.len() {
        0 => Err(Failure::NoLines),
        1..=MAX_VARIABLES => Ok((lines, variables, unused.iter().map(on_one_line).collect())),
        _ => Err(Failure::TooLong),
    }
}

/// Fits `lines` to the `given` samples, or else to the statement's, and also gives the samples that
/// fit. A statement's samples may have gained blank lines when its page was saved.
fn fit_to_samples(
    lines: Vec<Line>,
    given: &[String],
    sections: &Sections,
) -> Result<(Vec<Line>, Observations, Vec<String>), Failure> {
    let mut candidates = vec![given.to_vec()];
    if given.is_empty() {
        let shown = &sections.sample_inputs;
        let without_blank_lines = |sample: &String| {
            sample
                .lines()
                .filter(|line| !line.trim().is_empty())
                .map(|line| format!("{line}\n"))
                .collect()
        };
        let mentions_blank_lines = sections.blocks.iter().any(|block| {
            ["empty line", "blank line", "empty string"]
                .iter()
                .any(|words| block.text.contains(words))
        });
        candidates = vec![
            shown.iter().map(without_blank_lines).collect(),
            shown.clone(),
            shown
                .iter()
                .map(|sample| sample.replace("\n\n", "\n"))
                .collect(),
        ];
        if mentions_blank_lines {
            candidates.swap(0, 1);
        }
    }
    let fitted = candidates.into_iter().find_map(|samples| {
        fit(lines.clone(), &samples).map(|(lines, observations)| (lines, observations, samples))
    });
    fitted.ok_or(Failure::SamplesDoNotFit)
}

/// The claims of all sentences. A sentence that says more than its claims is noted in `draft`.
fn read_claims(draft: &mut Draft, sentences: &[Sentence], variables: &Variables) -> Vec<Stated> {
    let mut stated: Vec<Stated> = Vec::new();
    let mut latest_line = Subject::default();
    // The story comes before the input's description.
    let story_length = sentences
        .iter()
        .take(MAX_SENTENCES)
        .take_while(|sentence| sentence.section == Section::Other)
        .count();
    for (index, sentence) in sentences.iter().enumerate() {
        let is_story = sentence.section == Section::Other && !is_guarantee(sentence);
        if is_story && (index >= story_length || !presents_input(sentence)) {
            continue;
        }
        let declared = variables
            .all
            .iter()
            .filter(|variable| sentence.declares_line && variable.sentence == index);
        let names: Vec<String> = declared.map(|variable| variable.name.clone()).collect();
        if !names.is_empty() {
            latest_line.names = names;
        }
        let mut subject = latest_line.clone();
        if !sentence.declares_line && sentence.has_word("strings words") {
            subject = Subject::default();
        }
        let topic = Topic {
            lines: &draft.lines,
            variables,
            subject,
            is_named: false,
            measures: vec!["@".to_owned()],
        };
        let mut reading = read_sentence(
            sentence,
            SlotReader {
                variables,
                sentence: index,
            },
            topic,
        );
        if is_story {
            reading
                .claims
                .retain(|claim| holds_in_story(claim, sentence));
            reading.cues = story_cues(sentence);
        } else if reading.is_unread {
            draft.unread.insert(index);
        }
        draft
            .cues
            .extend(reading.cues.into_iter().map(|cue| (index, cue)));
        stated.extend(reading.claims.into_iter().map(|claim| Stated {
            claim,
            sentence: index,
        }));
    }
    stated
}

fn quoted_letters(sentences: &[Sentence]) -> BTreeSet<String> {
    fn collect(tokens: &[Token], letters: &mut BTreeSet<String>) {
        for token in tokens {
            match token {
                Token::Quote(text) if text.len() == 1 => {
                    letters.insert(text.clone());
                }
                Token::Aside(inner) => collect(inner, letters),
                _ => {}
            }
        }
    }
    let mut letters = BTreeSet::new();
    for sentence in sentences
        .iter()
        .filter(|sentence| sentence.section != Section::Other)
    {
        collect(&sentence.tokens, &mut letters);
    }
    letters
}
