//! A statement's samples on its page.

use crate::formats::Sample;
use crate::report::model::labels::{Labels, filled};
use crate::report::model::statement::{dialogue_title, sample_note};
use maud::{Markup, html};

/// `number` counts from 1.
pub fn render(number: usize, sample: &Sample, labels: &Labels) -> Markup {
    let passes = sample.dialogue.as_deref().unwrap_or_default();
    html! {
        div.sample {
            @for (label, content) in [(labels.input, &sample.input), (labels.output, &sample.answer)] {
                @if let Some(content) = content {
                    @let title = filled(label, number);
                    div {
                        h3 { (title) }
                        // The script shows the button, which without it would do nothing.
                        @if !sample.is_cut {
                            button hidden type="button" aria-label={ (labels.copy) ": " (title) }
                                aria-live="polite" data-copied=(labels.copied) { (labels.copy) }
                        }
                        (preformatted(content))
                    }
                }
            }
        }
        @for (pass, turns) in (1..).zip(passes) {
            div.dialogue {
                h3 { (dialogue_title(number, pass, passes.len(), labels)) }
                div.speakers { span { (labels.judge) } span { (labels.program) } }
                @for turn in turns { div.program[!turn.is_judge] { (preformatted(&turn.text)) } }
            }
        }
        @if let Some(note) = sample_note(number, sample, labels) { p.faint { (note) } }
    }
}

/// Text exactly as it is. A browser drops a line feed at the start of a `pre`, so one is added.
pub fn preformatted(text: &str) -> Markup {
    html! { pre { "\n" (text) } }
}
