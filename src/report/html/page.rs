//! The frame that all pages share: the head, the style sheet and the content security policy.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// Lets a page load nothing, so that it works offline and leaks nothing.
const REPORT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// What differs between pages outside their bodies.
pub struct Frame<'a> {
    /// The code of the page's natural language, such as `en`.
    pub language: &'a str,
    pub title: &'a str,
    pub content_security_policy: &'a str,
    /// Rules to add to the shared style sheet. They are not escaped.
    pub extra_css: &'static str,
}

impl<'a> Frame<'a> {
    /// The frame of a page of results, which is in English and may hold a script.
    pub fn for_report(title: &'a str) -> Self {
        Self {
            language: "en",
            title,
            content_security_policy: REPORT_POLICY,
            extra_css: "",
        }
    }

    /// The whole page.
    pub fn around(&self, body: Markup) -> String {
        let page = html! {
            (DOCTYPE)
            html lang=(self.language) {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content=(self.content_security_policy);
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) (PreEscaped(self.extra_css)) }
                }
                body { main { (body) } }
            }
        };
        page.into_string()
    }
}
