//! Turns a phrase that fits into claims, as its meaning in `phrases.txt` says.

use super::claims::Claim;
use super::layout::{Item, Line, Placed, place_of, placed_items};
use super::letters::Members;
use super::slots::{Slot, Subject};
use super::variables::Variables;

/// What the phrases of a clause are about, as far as it has been read.
#[derive(Clone)]
pub struct Topic<'a> {
    pub lines: &'a [Line],
    pub variables: &'a Variables,
    pub subject: Subject,
    /// Whether the clause has named its subject. If not, the subject is the latest line.
    pub is_named: bool,
    /// What is being measured, with `@` for each variable of the subject.
    pub measures: Vec<String>,
}

impl Topic<'_> {
    pub fn name(&mut self, subject: Subject) {
        self.subject = subject;
        self.is_named = true;
        // In "the length of S" and "the absolute value of x", the measure comes first.
        if !self.measures.iter().all(|measure| measure == "|@|") {
            self.measures = vec!["@".to_owned()];
        }
    }

    /// The claims of a phrase with this `meaning`. `None` if they have no subject that they fit.
    pub fn apply(&mut self, meaning: &'static str, slots: Vec<Slot>) -> Option<Vec<Claim>> {
        let mut values: Vec<Slot> = Vec::new();
        for slot in slots {
            match slot {
                Slot::Names(subject) => self.name(subject),
                _ => values.push(slot),
            }
        }
        if meaning.contains("text") || meaning.contains("letters") || meaning.contains("count(") {
            self.turn_to_text();
        }
        let mut claims: Vec<Claim> = Vec::new();
        for step in meaning
            .split(';')
            .map(str::trim)
            .filter(|step| !step.is_empty())
        {
            claims.extend(self.apply_step(step, &values)?);
        }
        Some(claims)
    }

    fn apply_step(&mut self, step: &'static str, values: &[Slot]) -> Option<Vec<Claim>> {
        let lists = values.iter().filter_map(|slot| {
            if let Slot::Members(members) = slot {
                Some(members.clone())
            } else {
                None
            }
        });
        let members = lists.reduce(|first, second| Members {
            values: [first.values, second.values].concat(),
            ..first
        });
        let members = members.as_ref();
        match step.split_once(' ').unwrap_or((step, "")) {
            ("text", _) => self.for_each_name(Claim::Text),
            ("letters", _) => self.members(
                members.filter(|members| {
                    !members.are_numbers || members.values.iter().all(|value| value.len() == 1)
                })?,
                false,
            ),
            ("one-of", _) if self.measures != ["@"] => self.members_of_measure(members?),
            ("one-of", _) => self.members(members?, true),
            ("binary", _) => self.members(
                &Members {
                    values: vec!["0".to_owned(), "1".to_owned()],
                    are_numbers: true,
                },
                true,
            ),
            ("real", decimals) => {
                let decimals = filled(decimals, values).pop()?.parse().ok();
                self.for_each_name(|name| Claim::Real { name, decimals })
            }
            ("distinct", _) => self.distinct(),
            ("no-leading-zeros", _) => self.for_each_name(Claim::NoLeadingZeros),
            ("permutation", _) => {
                if !self.subject_is_in_lists() {
                    return None;
                }
                self.for_each_name(Claim::Permutation)
            }
            ("equal-lengths", _) => {
                let equal =
                    |pair: &[String]| Claim::Condition(format!("|{}| = |{}|", pair[1], pair[0]));
                (self.subject.names.len() > 1)
                    .then(|| self.subject.names.windows(2).map(equal).collect())
            }
            ("graph", flag) => Some(vec![Claim::Graph(flag)]),
            ("subject", _) => {
                let numbers = self
                    .variables
                    .all
                    .iter()
                    .filter(|variable| !variable.is_text);
                self.name(Subject {
                    names: numbers.map(|variable| variable.name.clone()).collect(),
                    is_tuple: false,
                });
                Some(Vec::new())
            }
            ("measure", template) => {
                self.measures = template
                    .split(" & ")
                    .flat_map(|template| filled(template, values))
                    .collect();
                Some(Vec::new())
            }
            _ => self.conditions(step, values),
        }
    }

    /// Whether each variable of the subject has several values within one test.
    fn subject_is_in_lists(&self) -> bool {
        self.subject
            .names
            .iter()
            .all(|name| place_of(self.lines, name).is_some_and(|placed| placed.range().is_some()))
    }

    fn for_each_name(&self, claim: impl Fn(String) -> Claim) -> Option<Vec<Claim>> {
        let names = &self.subject.names;
        (!names.is_empty()).then(|| names.iter().cloned().map(claim).collect())
    }

    fn members(&self, members: &Members, is_whole: bool) -> Option<Vec<Claim>> {
        self.for_each_name(|name| Claim::Members {
            name,
            members: members.clone(),
            is_whole,
        })
    }

    /// "The length of S is 2 or 3."
    fn members_of_measure(&self, members: &Members) -> Option<Vec<Claim>> {
        if !members.are_numbers {
            return self.members(members, false);
        }
        self.conditions(&format!("$ in {{{}}}", members.values.join(", ")), &[])
    }

    /// Where the clause has named no text, a phrase about text is about the latest strings.
    fn turn_to_text(&mut self) {
        let is_text = |name: &String| {
            self.variables
                .named(name)
                .is_some_and(|variable| variable.is_text)
        };
        if self.subject.names.iter().any(is_text) {
            self.subject.names.retain(is_text);
        } else if !self.is_named {
            let texts = self
                .variables
                .all
                .iter()
                .filter(|variable| variable.is_text);
            self.subject.names = texts.map(|variable| variable.name.clone()).collect();
        }
    }

    fn conditions(&self, template: &str, values: &[Slot]) -> Option<Vec<Claim>> {
        let mut texts = filled(template, values);
        if template.contains('$') {
            texts = texts
                .iter()
                .flat_map(|text| {
                    self.measures
                        .iter()
                        .map(|measure| text.replace('$', measure))
                })
                .collect();
        }
        let mut claims: Vec<Claim> = Vec::new();
        for text in texts {
            if text.contains('@') {
                claims.extend(self.for_each_name(|name| {
                    Claim::Condition(self.with_totals(&text.replace('@', &name)))
                })?);
            } else {
                claims.push(Claim::Condition(self.with_totals(&text)));
            }
        }
        Some(claims)
    }

    /// `text` with `a_1 + ... + a_n` for `total(a)`, which in a spec is the sum of one list.
    fn with_totals(&self, text: &str) -> String {
        let Some((before, (summed, after))) = text
            .split_once("total(")
            .and_then(|(before, rest)| Some((before, rest.split_once(')')?)))
        else {
            return text.to_owned();
        };
        let name = summed.strip_suffix("_i").unwrap_or(summed);
        match &place_of(self.lines, name) {
            Some(placed)
                if placed.repeats.iter().any(|repeat| repeat.is_tests)
                    && let Some(range) = placed.range() =>
            {
                format!(
                    "{before}{name}_{} + ... + {name}_{{{}}}{after}",
                    range.first, range.last
                )
            }
            _ => format!("{before}sum({summed}){after}"),
        }
    }

    /// "Distinct" means within a list, or else between the values of one line.
    fn distinct(&self) -> Option<Vec<Claim>> {
        let names = self.subject.names.clone();
        if !self.is_named {
            // "All the points are distinct" is about the latest list, if its rows are only points.
            let placed = placed_items(self.lines);
            let last = placed.iter().rfind(|placed| {
                placed.range().is_some()
                    && (names.is_empty()
                        || placed
                            .item
                            .name()
                            .is_some_and(|name| names.iter().any(|known| known == name)))
            })?;
            let is_beside = |other: &&Placed<'_>| {
                other.item == last.item
                    || (matches!(last.item, Item::Value(_)) && other.repeats == last.repeats)
            };
            let names: Vec<String> = placed
                .iter()
                .filter(is_beside)
                .filter_map(|placed| placed.item.name())
                .map(str::to_owned)
                .collect();
            return (names.len() <= 2).then(|| vec![Claim::Distinct(names)]);
        }
        if self.subject_is_in_lists() && (names.len() == 1 || self.subject.is_tuple) {
            return Some(vec![Claim::Distinct(names)]);
        }
        if self.subject.is_tuple {
            return None;
        }
        let mut claims: Vec<Claim> = Vec::new();
        for (index, name) in names.iter().enumerate() {
            claims.extend(
                names[..index]
                    .iter()
                    .map(|earlier| Claim::Condition(format!("{earlier} != {name}"))),
            );
        }
        (!claims.is_empty()).then_some(claims)
    }
}

/// `template` with its slots filled in: once, or once for each variable that a slot stands for.
fn filled(template: &str, values: &[Slot]) -> Vec<String> {
    let formulas = || {
        values.iter().enumerate().filter_map(|(index, slot)| {
            if let Slot::Formulas(formulas) = slot {
                Some((index, formulas))
            } else {
                None
            }
        })
    };
    let copies = formulas()
        .map(|(_, formulas)| formulas.len())
        .max()
        .unwrap_or(1);
    let copy = |copy: usize| {
        formulas().fold(template.to_owned(), |text, (index, formulas)| {
            text.replace(&format!("#{}", index + 1), &formulas[copy % formulas.len()])
        })
    };
    (0..copies).map(copy).collect()
}
