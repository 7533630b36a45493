//! Checks a layout on the samples, mends it if a small change makes it fit, and notes what each
//! variable holds there.

use super::layout::{Item, Line, Range, Repeat};
use super::variables::UNNAMED_TEXT;
use crate::spec::evaluate;
use std::collections::{BTreeMap, BTreeSet};

/// The most changes that are tried on a layout that does not fit.
const MAX_VARIANTS: usize = 100;

/// What one variable holds in the samples.
#[derive(Default)]
pub struct Observed {
    pub tokens: Vec<String>,
    /// The variables whose value was the length of each of those tokens.
    pub lengths: BTreeSet<String>,
}

pub type Observations = BTreeMap<String, Observed>;

/// `lines`, or the first variant of them that all the `samples` fit.
pub fn fit(lines: Vec<Line>, samples: &[String]) -> Option<(Vec<Line>, Observations)> {
    let variants = variants(&lines).into_iter().take(MAX_VARIANTS);
    [lines].into_iter().chain(variants).find_map(|lines| {
        let mut observations = Observations::new();
        for sample in samples {
            let mut walker = Walker {
                lines: sample.lines().collect(),
                next: 0,
                values: BTreeMap::new(),
                observations: &mut observations,
            };
            walker.walk(&lines)?;
            if walker
                .lines
                .iter()
                .skip(walker.next)
                .any(|line| !line.trim().is_empty())
            {
                return None;
            }
        }
        Some((lines, observations))
    })
}

/// The layouts that differ from `lines` in one of the ways in which statements are loose: where
/// lines break, and whether letters have spaces between them.
fn variants(lines: &[Line]) -> Vec<Vec<Line>> {
    let mut all: Vec<Vec<Line>> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let replaced = |count: usize, new: Vec<Line>| {
            [&lines[..index], &new, &lines[index + count..]].concat()
        };
        all.extend(
            variants_of_line(line)
                .into_iter()
                .map(|new| replaced(1, new)),
        );
        if let (Line::Items(items), Some(Line::Items(next))) = (line, lines.get(index + 1)) {
            all.push(replaced(2, vec![Line::Items([&items[..], next].concat())]));
        }
        if index > 0 {
            all.push(replaced(0, vec![Line::Items(Vec::new())]));
        }
    }
    all
}

fn variants_of_line(line: &Line) -> Vec<Vec<Line>> {
    let mut all: Vec<Vec<Line>> = Vec::new();
    match line {
        Line::Items(items) => {
            if let Some(Item::List {
                name,
                range,
                is_joined,
            }) = items.last()
            {
                let with_last =
                    |last: Item| Line::Items([&items[..items.len() - 1], &[last]].concat());
                all.push(vec![with_last(Item::List {
                    name: name.clone(),
                    range: range.clone(),
                    is_joined: !is_joined,
                })]);
                let body = vec![with_last(Item::Value(name.clone()))];
                if items.len() == 1 {
                    all.push(vec![Line::Repeat(Repeat {
                        range: range.clone(),
                        body: body.clone(),
                        is_tests: false,
                    })]);
                }
                all.push(body);
            }
            // A sentence that only announces a line may have been taken for it.
            if items[..] == [Item::Value(UNNAMED_TEXT.to_owned())] {
                all.push(Vec::new());
            }
            if items.len() > 1 {
                all.push(
                    items
                        .iter()
                        .map(|item| Line::Items(vec![item.clone()]))
                        .collect(),
                );
            }
        }
        Line::Repeat(repeat) => {
            let with_body = |body: Vec<Line>| {
                vec![Line::Repeat(Repeat {
                    body,
                    ..repeat.clone()
                })]
            };
            all.extend(
                variants(&repeat.body)
                    .into_iter()
                    .filter(|body| !body.is_empty())
                    .map(with_body),
            );
            all.push(with_body(
                [&[Line::Items(Vec::new())], &repeat.body[..]].concat(),
            ));
            // "The next two lines contain a and b."
            if let [Line::Items(items)] = &repeat.body[..]
                && repeat.range.count() == items.len().to_string()
            {
                all.push(
                    items
                        .iter()
                        .map(|item| Line::Items(vec![item.clone()]))
                        .collect(),
                );
            }
            if let [Line::Items(items)] = &repeat.body[..]
                && let [Item::Value(name)] = &items[..]
            {
                all.push(vec![Line::Items(vec![Item::List {
                    name: name.clone(),
                    range: repeat.range.clone(),
                    is_joined: false,
                }])]);
            }
        }
        Line::Forms(_) => {}
    }
    all
}

/// Goes through one sample by a layout. Each method gives `None` where the sample does not fit.
struct Walker<'a> {
    lines: Vec<&'a str>,
    next: usize,
    /// The latest value of each variable that is an integer.
    values: BTreeMap<String, i128>,
    observations: &'a mut Observations,
}

impl Walker<'_> {
    fn walk(&mut self, lines: &[Line]) -> Option<()> {
        for line in lines {
            match line {
                Line::Items(items) => self.walk_line(items)?,
                Line::Forms(forms) => {
                    let tag = Item::Literal(
                        self.lines
                            .get(self.next)?
                            .split_whitespace()
                            .next()?
                            .to_owned(),
                    );
                    self.walk_line(forms.iter().find(|form| form.first() == Some(&tag))?)?;
                }
                Line::Repeat(repeat) => {
                    for index in 0..self.count(&repeat.range)? {
                        self.values.insert(
                            "i".to_owned(),
                            index as i128 + i128::from(repeat.range.first),
                        );
                        let start = self.next;
                        self.walk(&repeat.body)?;
                        // A body that reads no line would otherwise run as often as a sample says.
                        if self.next == start {
                            break;
                        }
                    }
                }
            }
        }
        Some(())
    }

    fn count(&self, range: &Range) -> Option<usize> {
        usize::try_from(evaluate(&range.count(), &self.values)?).ok()
    }

    fn walk_line(&mut self, items: &[Item]) -> Option<()> {
        // A last line that is empty may be missing.
        if self.next > self.lines.len() {
            return None;
        }
        let mut tokens = self
            .lines
            .get(self.next)
            .copied()
            .unwrap_or_default()
            .split_whitespace();
        self.next += 1;
        for item in items {
            match item {
                Item::Literal(text) if tokens.next()? == text => {}
                Item::Literal(_) => return None,
                Item::Value(name) => self.observe(name, tokens.next()?),
                Item::List {
                    name,
                    range,
                    is_joined: true,
                } => {
                    let length = self.count(range)?;
                    if length > 0 {
                        self.observe(name, tokens.next().filter(|token| token.len() == length)?);
                    }
                }
                Item::List { name, range, .. } => {
                    for _ in 0..self.count(range)? {
                        self.observe(name, tokens.next()?);
                    }
                }
            }
        }
        tokens.next().is_none().then_some(())
    }

    fn observe(&mut self, name: &str, token: &str) {
        let observed = self.observations.entry(name.to_owned()).or_default();
        if observed.tokens.is_empty() {
            observed.lengths = self
                .values
                .keys()
                .filter(|other| *other != "i")
                .cloned()
                .collect();
        }
        observed
            .lengths
            .retain(|other| self.values.get(other) == Some(&(token.len() as i128)));
        observed.tokens.push(token.to_owned());
        if let Ok(value) = token.parse() {
            self.values.insert(name.to_owned(), value);
        }
    }
}
