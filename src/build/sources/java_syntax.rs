//! Reads just enough of Java's syntax to find the classes that a source declares and uses.

use std::collections::BTreeSet;

const CLASS_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];
/// A longer class name could not be the name of a file.
const MAX_CLASS_NAME_LENGTH: usize = 199;
/// How each kind of comment and literal opens and closes. `"""` must be tried before `"`.
const COMMENTS_AND_LITERALS: [(&str, &str); 5] = [
    ("//", "\n"),
    ("/*", "*/"),
    ("\"\"\"", "\"\"\""),
    ("\"", "\""),
    ("'", "'"),
];

/// What a build must know of one source.
#[derive(Debug, PartialEq)]
pub struct Outline {
    /// The public top-level class, after which the file must be named.
    pub public_class: Option<String>,
    /// The class to run, as `java` takes it: `package.Outer$Inner`.
    pub main_class: Option<String>,
}

/// Finds the public class, and the class that has `main`. Of several with a `main`, the public one
/// is preferred, then `Main`, and then the first.
pub fn outline(source: &str) -> Outline {
    let tokens = tokenise(source);
    let Declarations {
        public_class,
        classes_with_main,
    } = declarations(&tokens);
    let has_main = |class: &&str| classes_with_main.iter().any(|other| other == class);
    let main_class = public_class
        .filter(has_main)
        .or(Some("Main").filter(has_main))
        .or(classes_with_main.first().map(String::as_str))
        .or(public_class);
    Outline {
        public_class: public_class
            .filter(|class| class.len() <= MAX_CLASS_NAME_LENGTH)
            .map(str::to_owned),
        main_class: main_class.map(|class| package_prefix(&tokens) + class),
    }
}

/// The files that may hold the classes that a source uses, by their paths from the source's folder.
/// A class of another package is also given by its path from the root of a library.
pub fn referenced_files(source: &str) -> Vec<String> {
    let tokens = tokenise(source);
    let classes = referenced_classes(&tokens);
    let mut qualified: Vec<String> = Vec::new();
    // The package whose name has been read so far, as `a/b/` after `a.b.`.
    let mut package = String::new();
    for (index, &token) in tokens.iter().enumerate() {
        let is_package_part = token.starts_with(char::is_lowercase)
            && tokens.get(index + 1) == Some(&".")
            && package.len() < MAX_CLASS_NAME_LENGTH;
        if is_package_part {
            package += &format!("{token}/");
        } else if token != "." {
            let is_standard = package.starts_with("java/") || package.starts_with("javax/");
            let is_own_package = !package.is_empty() && !is_standard;
            if is_own_package && token == "*" {
                qualified.extend(classes.iter().map(|name| format!("{package}{name}.java")));
            } else if is_own_package && token.starts_with(char::is_uppercase) {
                qualified.push(format!("{package}{token}.java"));
            }
            package.clear();
        }
    }
    let to_root = "../".repeat(package_prefix(&tokens).matches('.').count());
    let mut files: Vec<String> = classes.iter().map(|name| format!("{name}.java")).collect();
    files.extend(qualified.iter().map(|path| format!("{to_root}{path}")));
    files.extend(qualified);
    files
}

/// The capitalised words of a source, any of which may be a class in another file. Its variables, and
/// the classes that it declares or imports from the standard library, hide such a file and are left
/// out.
fn referenced_classes<'a>(tokens: &[&'a str]) -> BTreeSet<&'a str> {
    let mut classes: BTreeSet<&str> = tokens.iter().copied().collect();
    classes.retain(|word| word.starts_with(char::is_uppercase));
    for (index, pair) in tokens.windows(2).enumerate() {
        if CLASS_KEYWORDS.contains(&pair[0]) {
            classes.remove(pair[1]);
        } else if let ["import", "java" | "javax"] = pair
            && let Some(imported) = until_semicolon(&tokens[index..]).last()
        {
            classes.remove(imported);
        }
    }
    let mut assigned: BTreeSet<&str> = BTreeSet::new();
    let mut constructed: BTreeSet<&str> = BTreeSet::new();
    for triple in tokens.windows(3) {
        match *triple {
            [word, "=", next] if next != "=" => assigned.insert(word),
            ["new", word, _] => constructed.insert(word),
            _ => continue,
        };
    }
    // `A` may name both a variable and a class, as in `A A = new A()`.
    classes.retain(|word| !assigned.contains(word) || constructed.contains(word));
    classes
}

/// The classes of one source that matter for running it.
#[derive(Default)]
struct Declarations<'a> {
    public_class: Option<&'a str>,
    /// In the order of their `main` methods. A nested class is written `Outer$Inner`.
    classes_with_main: Vec<String>,
}

/// Follows the braces, to see in which class each `main` method lies.
fn declarations<'a>(tokens: &[&'a str]) -> Declarations<'a> {
    let mut found = Declarations::default();
    // For each open brace, the class whose body it opens, if it opens one.
    let mut open_braces: Vec<Option<&str>> = Vec::new();
    let mut open_parentheses: usize = 0;
    // A class whose name has been read, and whose body has yet to open.
    let mut pending_class: Option<&str> = None;
    let mut is_next_class_public = false;
    for (index, &token) in tokens.iter().enumerate() {
        let following = &tokens[index + 1..];
        match token {
            "(" => open_parentheses += 1,
            ")" => open_parentheses = open_parentheses.saturating_sub(1),
            "{" => open_braces.push(pending_class.take()),
            "}" => {
                open_braces.pop();
            }
            ";" => pending_class = None,
            "public" if open_braces.is_empty() => is_next_class_public = true,
            "void" if is_main_signature(following) => {
                // A `main` inside a method or an anonymous class cannot be run.
                let enclosing: Option<Vec<&str>> = open_braces.iter().copied().collect();
                if let Some(classes) = enclosing
                    && !classes.is_empty()
                {
                    found.classes_with_main.push(classes.join("$"));
                }
            }
            // `record` may also name a parameter, and `class` may end `Io.class`.
            _ if CLASS_KEYWORDS.contains(&token)
                && open_parentheses == 0
                && pending_class.is_none() =>
            {
                let name = following.first().copied();
                pending_class = name.filter(|name| name.starts_with(is_identifier_part));
                if pending_class.is_some() && is_next_class_public {
                    found.public_class = pending_class;
                    is_next_class_public = false;
                }
            }
            _ => {}
        }
    }
    found
}

/// Whether the tokens after a `void` are `main(`, with `String` soon enough to be the type of its
/// parameter, as in `main(final java.lang.String[] args)`.
fn is_main_signature(after_void: &[&str]) -> bool {
    let ["main", "(", parameters @ ..] = after_void else {
        return false;
    };
    parameters.iter().take(6).any(|&token| token == "String")
}

/// `a.b.` for a source that says `package a.b;`, and otherwise nothing.
fn package_prefix(tokens: &[&str]) -> String {
    match tokens.iter().position(|&token| token == "package") {
        Some(keyword) => until_semicolon(&tokens[keyword + 1..]).concat() + ".",
        None => String::new(),
    }
}

fn until_semicolon<'a, 'b>(tokens: &'b [&'a str]) -> &'b [&'a str] {
    tokens
        .split(|&token| token == ";")
        .next()
        .unwrap_or_default()
}

fn is_identifier_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// The words and single punctuation marks of `source`, without its comments and literals.
fn tokenise(source: &str) -> Vec<&str> {
    let mut tokens: Vec<&str> = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        if let Some(after) = skip_comment_or_literal(rest) {
            rest = after;
            continue;
        }
        let length = if is_identifier_part(first) {
            rest.find(|next| !is_identifier_part(next))
                .unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        if !first.is_whitespace() {
            tokens.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    tokens
}

/// What follows the comment or literal at the start of `text`, if it starts with one.
fn skip_comment_or_literal(text: &str) -> Option<&str> {
    let (opening, closing) = COMMENTS_AND_LITERALS
        .into_iter()
        .find(|(opening, _)| text.starts_with(opening))?;
    let has_escapes = !opening.starts_with('/');
    let mut inside = text[opening.len()..].chars();
    while !inside.as_str().is_empty() && !inside.as_str().starts_with(closing) {
        if inside.next() == Some('\\') && has_escapes {
            inside.next();
        }
    }
    Some(inside.as_str().strip_prefix(closing).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_strings_and_helpers_do_not_mislead() {
        let source = r#"/* public class Old { */ package a.b; // package c;
            class Io { char c = '{'; String s = "\"}"; public static class Fast {} Object o = Io.class; }
            @SuppressWarnings({"all"}) public final class Ferry { public static void main(final String... args) {} }"#;
        assert_eq!(
            outline(source),
            Outline {
                public_class: Some("Ferry".into()),
                main_class: Some("a.b.Ferry".into())
            }
        );
    }

    #[test]
    fn main_may_live_in_a_nested_or_private_class() {
        let nested = "public class A { static class B { public static void main(String[] a) {} } }";
        assert_eq!(outline(nested).main_class.unwrap(), "A$B");
        let private =
            "class X { void main() {} } class Y { public static void main(String a[]) {} }";
        assert_eq!(
            outline(private),
            Outline {
                public_class: None,
                main_class: Some("Y".into())
            }
        );
    }
}
