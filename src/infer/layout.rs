//! The lines of an input as a statement lays them out, and their text in a spec.

/// How the elements of a list are numbered.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub first: i64,
    /// An expression in the spec's spelling.
    pub last: String,
}

impl Range {
    pub fn up_to(count: &str) -> Self {
        Self {
            first: 1,
            last: count.to_owned(),
        }
    }

    /// An expression for the number of elements.
    pub fn count(&self) -> String {
        match self.first {
            1 => self.last.clone(),
            0 if let Some(count) = self.last.strip_suffix(" - 1") => count.to_owned(),
            0 => format!("{} + 1", self.last),
            _ => format!("{} - {}", self.last, self.first - 1),
        }
    }

    fn text(&self) -> String {
        match self.first {
            1 => self.last.clone(),
            first => format!("{first}..{}", self.last),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Literal(String),
    /// One token.
    Value(String),
    /// Values with spaces between them, or letters without.
    List {
        name: String,
        range: Range,
        is_joined: bool,
    },
}

impl Item {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Literal(_) => None,
            Self::Value(name) | Self::List { name, .. } => Some(name),
        }
    }

    /// Whether it is a list of letters without spaces between them.
    pub fn is_joined(&self) -> bool {
        matches!(
            self,
            Self::List {
                is_joined: true,
                ..
            }
        )
    }

    fn text(&self) -> String {
        match self {
            Self::Literal(text) if text.bytes().all(|byte| byte.is_ascii_digit()) => text.clone(),
            Self::Literal(text) => format!("\"{text}\""),
            Self::Value(name) => name.clone(),
            Self::List { name, range, .. } => format!("{name}[{}]", range.text()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    /// Without items, it is a blank line.
    Items(Vec<Item>),
    /// One of several forms, each of which starts with a literal.
    Forms(Vec<Vec<Item>>),
    Repeat(Repeat),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Repeat {
    pub range: Range,
    pub body: Vec<Line>,
    /// Whether each repetition is a test of its own.
    pub is_tests: bool,
}

/// An item with the repeats around it, outermost first.
pub struct Placed<'a> {
    pub item: &'a Item,
    pub repeats: Vec<&'a Repeat>,
}

impl Placed<'_> {
    /// The innermost repeat around the item, unless that repeats whole tests.
    pub fn rows(&self) -> Option<&Repeat> {
        self.repeats
            .last()
            .copied()
            .filter(|repeat| !repeat.is_tests)
    }

    /// How the item's values are numbered within one test, if it has several there.
    pub fn range(&self) -> Option<&Range> {
        match self.item {
            Item::List { range, .. } => Some(range),
            _ => self.rows().map(|repeat| &repeat.range),
        }
    }
}

/// All the items of `lines`, in reading order.
pub fn placed_items(lines: &[Line]) -> Vec<Placed<'_>> {
    let mut placed: Vec<Placed<'_>> = Vec::new();
    for line in lines {
        let at_top = |item| Placed {
            item,
            repeats: Vec::new(),
        };
        match line {
            Line::Items(items) => placed.extend(items.iter().map(at_top)),
            Line::Forms(forms) => placed.extend(forms.iter().flatten().map(at_top)),
            Line::Repeat(repeat) => {
                for mut inner in placed_items(&repeat.body) {
                    inner.repeats.insert(0, repeat);
                    placed.push(inner);
                }
            }
        }
    }
    placed
}

/// Where the variable `name` stands.
pub fn place_of<'a>(lines: &'a [Line], name: &str) -> Option<Placed<'a>> {
    placed_items(lines)
        .into_iter()
        .find(|placed| placed.item.name() == Some(name))
}

/// The lines as a spec writes them, each ended by a newline.
pub fn spec_text(lines: &[Line]) -> String {
    let items_text = |items: &Vec<Item>| {
        items
            .iter()
            .map(Item::text)
            .collect::<Vec<String>>()
            .join(" ")
    };
    let mut text = String::new();
    for line in lines {
        text += &match line {
            Line::Items(items) if items.is_empty() => "\"\"\n".to_owned(),
            Line::Items(items) => items_text(items) + "\n",
            Line::Forms(forms) => {
                forms
                    .iter()
                    .map(items_text)
                    .collect::<Vec<String>>()
                    .join(" | ")
                    + "\n"
            }
            Line::Repeat(repeat) => repeat_text(repeat),
        };
    }
    text
}

fn repeat_text(repeat: &Repeat) -> String {
    let rows = repeat.range.text();
    let body = spec_text(&repeat.body);
    match &repeat.body[..] {
        [Line::Items(items)]
            if let [Item::List { name, range, .. }] = &items[..]
                && !repeat.is_tests =>
        {
            format!("{name}[{rows}][{}]\n", range.text())
        }
        [Line::Items(_) | Line::Forms(_)] => format!("repeat {rows}: {body}"),
        _ => format!(
            "repeat {rows} {{\n{}}}\n",
            body.lines()
                .map(|line| format!("  {line}\n"))
                .collect::<String>()
        ),
    }
}
