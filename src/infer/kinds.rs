//! Decides what each variable holds: an integer, a real, a member of a set or a string. Statements
//! often leave that to the samples.

use super::claims::{Claim, Stated};
use super::draft::{Draft, Origin};
use super::fit::{Observations, Observed};
use super::layout::{Item, Line, Range, place_of};
use super::sentences::Sentence;
use super::variables::Variable;
use crate::spec::quoted;
use std::collections::BTreeSet;

/// Single letters are written as a set up to this many, and otherwise as an alphabet.
const MAX_LETTERS_IN_SET: usize = 8;
/// Samples with this many letters of a class, such as the digits, are taken to allow all of it.
const LETTERS_TO_GUESS_CLASS: usize = 4;
const CLASSES: [(char, char); 3] = [('a', 'z'), ('A', 'Z'), ('0', '9')];
const DEFAULT_DECIMALS: u32 = 2;
/// A power of ten with a larger exponent does not fit in 64 bits.
const MAX_EXPONENT: u32 = 18;

/// All that is known of the variables.
pub struct Evidence<'a> {
    pub claims: &'a [Stated],
    pub observations: &'a Observations,
    pub sentences: &'a [Sentence],
    pub variables: &'a [Variable],
    /// The single letters that the description of the input quotes.
    pub quoted_letters: BTreeSet<String>,
}

/// Whether a spec would read `token` as a number.
pub fn is_number(token: &str) -> bool {
    let unsigned = token.strip_prefix('-').unwrap_or(token);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    let are_digits =
        |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    are_digits(whole) && are_digits(fraction) && (whole == "0" || !whole.starts_with('0'))
}

/// Adds the conditions that say what `variable` holds. Tells whether it is a string.
pub fn add_kind(draft: &mut Draft, variable: &Variable, evidence: &Evidence<'_>) -> bool {
    let name = &variable.name;
    let Some(item) = place_of(&draft.lines, name).map(|placed| placed.item.clone()) else {
        return false;
    };
    let nothing = Observed::default();
    let mut writer = KindWriter {
        draft,
        name,
        evidence,
        observed: evidence.observations.get(name).unwrap_or(&nothing),
        members: Vec::new(),
        origin: Origin::Implied,
        are_whole_tokens: true,
    };
    let mut is_text = variable.is_text;
    for Stated { claim, sentence } in evidence.claims {
        match claim {
            Claim::Text(subject) if subject == name => is_text = true,
            Claim::Members {
                name: subject,
                members,
                is_whole,
            } if subject == name => {
                let mut new_members = members.values.clone();
                new_members.retain(|value| !writer.members.contains(value));
                writer.members.extend(new_members);
                writer.origin = Origin::Sentence(*sentence);
                writer.are_whole_tokens &= is_whole;
            }
            _ => {}
        }
    }

    let is_joined = item.is_joined();
    // A phrase about a string may have been taken for one about the number beside it.
    if !is_joined
        && writer.draft.has_numeric_bound(name)
        && writer.observed.tokens.iter().all(|token| is_number(token))
    {
        is_text = false;
        if !writer.are_whole_tokens {
            writer.members.clear();
        }
    }
    if !is_joined && writer.add_set() {
        return false;
    }
    if !is_text && !is_joined && (writer.members.is_empty() || writer.draft.has_numeric_bound(name))
    {
        writer.add_decimals();
        return writer.add_long_number();
    }
    writer.add_alphabet();
    if let Item::List {
        is_joined: false, ..
    } = item
    {
        writer.draft.add(format!("words({name})"), Origin::Implied);
    }
    if !is_joined {
        writer.add_length();
    }
    true
}

/// Adds the conditions that say what the variable `name` holds to a draft.
struct KindWriter<'a> {
    draft: &'a mut Draft,
    name: &'a str,
    evidence: &'a Evidence<'a>,
    observed: &'a Observed,
    /// The letters or values that the statement lists.
    members: Vec<String>,
    /// The sentence that lists the members.
    origin: Origin,
    /// Whether the members are whole tokens, as opposed to the letters of a string.
    are_whole_tokens: bool,
}

impl KindWriter<'_> {
    fn length_prefixes(&self) -> [String; 3] {
        let name = self.name;
        [
            format!("|{name}|"),
            format!("|{name}_i|"),
            format!("|{name}_j|"),
        ]
    }

    fn has_stated_length(&self) -> bool {
        let lengths = self.length_prefixes();
        self.draft
            .conditions
            .iter()
            .any(|condition| lengths.iter().any(|length| condition.text.contains(length)))
    }

    /// Adds `t in {1, 2}` or `c in {"L", "R"}` if each token is one of a few members.
    fn add_set(&mut self) -> bool {
        let tokens = &self.observed.tokens;
        let has_words = self.members.iter().any(|member| member.len() > 1);
        let is_evident = self.are_whole_tokens || has_words || !tokens.is_empty();
        let is_small = has_words || self.members.len() <= MAX_LETTERS_IN_SET;
        if self.members.is_empty()
            || !is_evident
            || !is_small
            || self.has_stated_length()
            || !tokens.iter().all(|token| self.members.contains(token))
        {
            return false;
        }
        let mut members = self.members.clone();
        if !members.iter().all(|member| is_number(member)) {
            members = members.iter().map(|member| quoted(member)).collect();
        }
        self.draft.add(
            format!("{} in {{{}}}", self.name, members.join(", ")),
            self.origin.clone(),
        );
        true
    }

    fn add_decimals(&mut self) {
        let name = self.name;
        let stated = self
            .evidence
            .claims
            .iter()
            .filter_map(|stated| match &stated.claim {
                Claim::Real {
                    name: subject,
                    decimals,
                } if subject == name => Some((*decimals, stated.sentence)),
                _ => None,
            });
        let decimals_of = |token: &String| {
            token
                .split_once('.')
                .map(|(_, fraction)| fraction.len() as u32)
        };
        let seen = self.observed.tokens.iter().filter_map(decimals_of).max();
        let (decimals, origin) = match stated.max() {
            Some((Some(decimals), sentence)) => (decimals, Origin::Sentence(sentence)),
            None if seen.is_none() => return,
            _ => (
                seen.unwrap_or(DEFAULT_DECIMALS),
                Origin::Guess(format!("The number of decimals of {name} is a guess.")),
            ),
        };
        self.draft.add(format!("real({name}, {decimals})"), origin);
    }

    /// Turns `1 <= N < 10^100` into conditions on a string of digits. Tells whether it has.
    fn add_long_number(&mut self) -> bool {
        let name = self.name;
        let parse = |text: &str| {
            let (low, rest) = text.split_once(&format!(" <= {name} <"))?;
            let digits: u32 = rest
                .trim_start_matches('=')
                .strip_prefix(" 10^")?
                .parse()
                .ok()?;
            (digits > MAX_EXPONENT && ["0", "1"].contains(&low))
                .then(|| (low == "0", digits, rest.starts_with('=')))
        };
        let mut conditions = self.draft.conditions.iter().enumerate();
        let Some((index, (allows_zero, digits, allows_power))) =
            conditions.find_map(|(index, condition)| Some((index, parse(&condition.text)?)))
        else {
            return false;
        };
        let origin = self.draft.conditions.remove(index).origin;
        let guard = if allows_zero {
            format!("if |{name}| > 1: ")
        } else {
            String::new()
        };
        let mut texts = vec![
            format!("{name} in \"0-9\""),
            format!("{guard}{name}[1] != \"0\""),
        ];
        if allows_power {
            // The power itself is the only number that has one more digit.
            texts.push(format!("|{name}| <= {}", u64::from(digits) + 1));
            texts.push(format!("if |{name}| > {digits}: {name}[1] = \"1\""));
            texts.push(format!(
                "if |{name}| > {digits} and i > 1: {name}[i] = \"0\""
            ));
        } else {
            texts.push(format!("|{name}| <= {digits}"));
        }
        for text in texts {
            self.draft.add(text, origin.clone());
        }
        true
    }

    /// The stated letters, or else the quoted ones, if those cover the samples. Otherwise a guess.
    fn add_alphabet(&mut self) {
        let seen: BTreeSet<char> = self
            .observed
            .tokens
            .iter()
            .flat_map(|token| token.chars())
            .collect();
        let letters_of = |members: &mut dyn Iterator<Item = &String>| -> BTreeSet<char> {
            members.filter_map(|member| member.parse().ok()).collect()
        };
        let mut letters = letters_of(&mut self.members.iter());
        let mut origin = self.origin.clone();
        if letters.len() < 2 || !letters.is_superset(&seen) {
            letters.extend(letters_of(&mut self.evidence.quoted_letters.iter()));
        }
        if letters.len() < 2 || !letters.is_superset(&seen) {
            letters.extend(&seen);
            for (first, last) in CLASSES {
                if letters.is_empty()
                    || letters.range(first..=last).count() >= LETTERS_TO_GUESS_CLASS
                {
                    letters.extend(first..=last);
                }
            }
            origin = Origin::Guess(format!("The letters of {} are a guess.", self.name));
        }
        self.draft.add(
            format!("{} in {}", self.name, quoted(&alphabet_text(letters))),
            origin,
        );
    }

    /// Adds a length that only the samples show. Rows of one length become a grid.
    fn add_length(&mut self) {
        let name = self.name;
        if !self.has_stated_length() {
            let is_called_length = |other: &&String| {
                let variable = self
                    .evidence
                    .variables
                    .iter()
                    .find(|variable| variable.name == **other);
                let sentence =
                    variable.and_then(|variable| self.evidence.sentences.get(variable.sentence));
                sentence.is_some_and(|sentence| {
                    sentence.declares_line
                        && sentence.has_word("length columns width size dimensions sizes")
                })
            };
            let tokens = &self.observed.tokens;
            let guess = Origin::Guess(format!("The length of {name} is a guess."));
            if self.are_whole_tokens
                && !self.members.is_empty()
                && tokens.iter().all(|token| token.len() == 1)
            {
                self.draft.add(format!("|{name}| = 1"), self.origin.clone());
            } else if let Some(length) = self.observed.lengths.iter().find(is_called_length) {
                self.draft
                    .add(format!("|{name}| = {length}"), Origin::Implied);
            } else if let Some(length) = self.observed.lengths.first() {
                self.draft.add(format!("|{name}| = {length}"), guess);
            }
        }
        let prefixes = self.length_prefixes().map(|length| length + " = ");
        let exact_length = |text: &str| {
            prefixes
                .iter()
                .find_map(|prefix| text.strip_prefix(prefix))
                .filter(|length| !length.contains(['|', '=', '<', '_', '(', ':']))
                .map(str::to_owned)
        };
        let mut conditions = self.draft.conditions.iter().enumerate();
        if let Some((index, length)) =
            conditions.find_map(|(index, condition)| Some((index, exact_length(&condition.text)?)))
            && make_grid(&mut self.draft.lines, name, &length)
            && !matches!(self.draft.conditions[index].origin, Origin::Guess(_))
        {
            self.draft.conditions.remove(index);
        }
    }
}

/// Turns `repeat H: name` into `name[H][length]`, so that conditions can be about the whole grid.
fn make_grid(lines: &mut [Line], name: &str, length: &str) -> bool {
    lines.iter_mut().any(|line| {
        let Line::Repeat(repeat) = line else {
            return false;
        };
        if repeat.is_tests || repeat.body != [Line::Items(vec![Item::Value(name.to_owned())])] {
            return make_grid(&mut repeat.body, name, length);
        }
        repeat.body = vec![Line::Items(vec![Item::List {
            name: name.to_owned(),
            range: Range::up_to(length),
            is_joined: true,
        }])];
        true
    })
}

/// The letters as an alphabet of a spec, in which `-` comes first so as not to make a range.
fn alphabet_text(mut letters: BTreeSet<char>) -> String {
    let mut text: String = letters.take(&'-').into_iter().collect();
    for (first, last) in CLASSES {
        if (first..=last).all(|letter| letters.contains(&letter)) {
            letters.retain(|letter| !(first..=last).contains(letter));
            text.extend([first, '-', last]);
        }
    }
    text.extend(letters);
    text
}
