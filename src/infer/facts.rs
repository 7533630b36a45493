//! Reads the claims of one sentence, and judges whether they express all that it says.
//!
//! Phrases are matched from left to right, and the words that no phrase takes decide the rest. A
//! word such as "if" or "not" may turn a phrase's meaning round, so the claims are dropped. A word
//! such as "prime" may constrain the input, so the sentence counts as unread.

use super::claims::Claim;
use super::enumerations::with_sets_in_words;
use super::meaning::Topic;
use super::noun_phrases::ADJECTIVES;
use super::pattern::{Match, PHRASES, Phrase};
use super::prose_head::{ORDINALS, VERBS};
use super::prose_items::SUBJECT;
use super::sections::Section;
use super::sentences::Sentence;
use super::slots::{Slot, SlotReader};
use super::tokens::Token;

/// Words that add nothing to the phrases around them.
const FILLERS: &str = ", ; . : — ... a an the and is are be will it its they them their this \
    these that of in on to as with by for from all each every both also always only exactly \
    given input inputs value values number numbers integer integers element elements whole \
    guaranteed guarantee assume you holds hold satisfy satisfies following constraints \
    additionally additional constraint moreover furthermore further note please here where which \
    such ith there similarly besides addition known inclusive inclusively respectively graph \
    edges does do has have data test tests cases testcases standard format follows follow then \
    description descriptions multiple several contains contain consists consist line lines \
    single case followed next space space-separated separated array sequence pairs pair \
    points characters character letters itself set sets can may ie words other satisfying \
    specified indeed again one-line wo locations coordinates squares cells exclusively";
const COUNTED_NOUNS: &str =
    "points numbers integers elements strings edges lines cells coordinates pairs roads";
/// Further words with which a sentence lays out a line.
const LINE_WORDS: &str = "form forms formats types row rows query queries block blocks testcase file symbols digits digit symbol letter parameters \
    permutation list at similarly finally after again quotes written comes go goes";
const DERIVED_QUANTITIES: &str = "total number sum product difference distance degree";
/// Words after which a sentence only says what the values stand for.
const DESCRIPTION_STARTS: &str = "— : denoting denotes denote representing represents represent \
    describing describes describe meaning means mean indicating indicates corresponding \
    corresponds stands stand specifying specifies showing shows determines defines defining";
/// Words that may change what the phrases of their clause mean.
const QUALIFIERS: &str = "if when unless except otherwise not no never neither nor or exists \
    exist some any may can might could possibly subtask subtasks least most adjacent consecutive \
    neighboring neighbouring answer but \
    % percent worth pretests hacks";
/// Words that hint at a constraint.
const CUES: &str = "guaranteed guarantee distinct different unique sorted increasing decreasing \
    ascending descending non-decreasing non-increasing permutation prime primes odd even exceed \
    exceeds exceeding positive negative non-negative least most exactly once twice no not never \
    only must always without connected tree simple valid correct regular balanced palindrome \
    divisible convex clockwise counterclockwise counter-clockwise chronological coincide overlap \
    intersect random randomly less greater exists leading irreducible \
    coprime disjoint power divides divisor";

/// What has been made of a sentence, or of an aside.
#[derive(Default)]
pub struct Reading {
    pub claims: Vec<Claim>,
    pub is_unread: bool,
    /// The words in its descriptions that hint at a constraint, which the spec may well express.
    pub cues: Vec<String>,
}

pub fn read_sentence(sentence: &Sentence, slots: SlotReader<'_>, topic: Topic<'_>) -> Reading {
    let mut clause = Clause::new(slots, topic);
    clause.declares_line = sentence.declares_line;
    clause.scan(&with_sets_in_words(&sentence.tokens));
    // "If the character is `R`, the ball is red" only explains a letter.
    let has_quote = sentence
        .tokens
        .iter()
        .any(|token| matches!(token, Token::Quote(_)));
    clause.has_description |= has_quote
        && sentence
            .tokens
            .first()
            .is_some_and(|first| first.is_word("if"));
    let may_describe =
        sentence.section == Section::Input && !sentence.has_word("guaranteed guarantee assume");
    clause.finish(may_describe)
}

/// The state of reading one sentence, or one aside in brackets.
struct Clause<'a> {
    slots: SlotReader<'a>,
    topic: Topic<'a>,
    declares_line: bool,
    claims: Vec<Claim>,
    /// What its asides say, which is judged apart from the words around them.
    asides: Reading,
    /// The tokens that no phrase has taken, without the fillers.
    leftovers: Vec<Token>,
    /// Whether the current words only say what the values stand for, as "the number of cows" does.
    is_in_description: bool,
    has_description: bool,
    /// How many claims there were at the first qualifier, once there has been one.
    claims_before_qualifier: Option<usize>,
    /// Whether a word such as "may" says what is allowed, rather than what is required.
    permits: bool,
    speaks_of_tests: bool,
    /// Whether a word that no list knows stands outside the descriptions, as "coprime" may.
    has_unknown_word: bool,
}

impl<'a> Clause<'a> {
    fn new(slots: SlotReader<'a>, topic: Topic<'a>) -> Self {
        Self {
            slots,
            topic,
            declares_line: false,
            claims: Vec::new(),
            asides: Reading::default(),
            leftovers: Vec::new(),
            is_in_description: false,
            has_description: false,
            claims_before_qualifier: None,
            permits: false,
            speaks_of_tests: false,
            has_unknown_word: false,
        }
    }

    fn scan(&mut self, mut tokens: &[Token]) {
        while !tokens.is_empty() {
            let length = self
                .take_phrase(tokens)
                .unwrap_or_else(|| self.take_other(tokens));
            tokens = &tokens[length..];
        }
    }

    /// Applies the longest phrase that `tokens` start with, and gives its length.
    fn take_phrase(&mut self, tokens: &[Token]) -> Option<usize> {
        let read_slot = |kind: &str, tokens: &[Token]| self.slots.read(kind, tokens);
        let mut best: Option<(&Phrase, Match<Slot>)> = None;
        for phrase in PHRASES
            .iter()
            .filter(|phrase| phrase.holds_anywhere || !self.is_in_description)
        {
            if let Some(found) = phrase.match_start(tokens, &read_slot)
                && best
                    .as_ref()
                    .is_none_or(|(_, best)| found.length > best.length)
            {
                best = Some((phrase, found));
            }
        }
        let (phrase, found) = best?;
        // "At least one cycle" and "an even string" are no bounds of a number.
        let (taken, after) = tokens.split_at(found.length);
        let counts_things = after.first().is_some_and(|next| match next {
            _ if taken.iter().any(|token| token.as_number_word().is_some()) => {
                !next.is_word(", ; and")
            }
            Token::Word(_) => {
                !next.is_word(FILLERS)
                    && !next.is_word(ADJECTIVES)
                    && !next.is_word(DESCRIPTION_STARTS)
            }
            _ => false,
        });
        // Neither is "the total weight does not exceed 9" a bound of the latest line.
        let is_other_subject = |token: &Token| {
            if self.declares_line {
                token.is_word("add total sum product")
            } else {
                !self.topic.is_named || token.is_word(DERIVED_QUANTITIES)
            }
        };
        let is_about_other = self.leftovers.iter().any(is_other_subject);
        if phrase.meaning == "distinct" && self.speaks_of_tests && !self.topic.is_named {
            return None;
        }
        if phrase.meaning.contains('$') && (counts_things || is_about_other) {
            return None;
        }
        let mut topic = self.topic.clone();
        self.claims
            .extend(topic.apply(phrase.meaning, found.slots)?);
        self.topic = topic;
        Some(found.length)
    }

    /// Takes what starts no phrase, and gives its length.
    fn take_other(&mut self, tokens: &[Token]) -> usize {
        let token = &tokens[0];
        if token.is_word(SUBJECT) {
            self.is_in_description = false;
            self.topic.measures = vec!["@".to_owned()];
            return 1;
        }
        if let Some((length, subject)) = self.slots.subject(tokens) {
            // In "all n points are distinct", `n` only counts the subject.
            let is_count = tokens
                .get(length)
                .is_some_and(|next| next.is_word(COUNTED_NOUNS))
                && !self.declares_line;
            if !self.is_in_description && !is_count {
                self.topic.name(subject);
            }
            return length;
        }
        match token {
            Token::Aside(inner) => self.take_aside(inner),
            Token::Condition(_) if self.slots.is_range(token) => {}
            // Bounds may follow a description without brackets.
            Token::Condition(atoms)
                if atoms.iter().any(|atom| atom.is_symbol(&["<=", "<"]))
                    && self.claims_before_qualifier.is_none() =>
            {
                self.take_aside(&tokens[..1]);
            }
            Token::Name(name) if self.slots.variables.is_bare_index(name) => {}
            // The name of the graph, as in "G is connected".
            Token::Name(name) if name.base == "G" && name.subscripts.is_empty() => {}
            Token::Word(_) => self.take_word(tokens),
            _ => self.leftovers.push(token.clone()),
        }
        1
    }

    fn take_word(&mut self, tokens: &[Token]) {
        let word = &tokens[0];
        let next_is = |words: &str| tokens.get(1).is_some_and(|next| next.is_word(words));
        let is_link = word.is_word("is are") || (word.is_word(",") && self.declares_line);
        let states_condition = tokens.get(2).is_some_and(|token| token.is_word("sum same"));
        let names_amount = self.declares_line && word.is_word("number amount") && next_is("of");
        let starts_definition = (is_link && next_is("the") && !states_condition) || names_amount;
        self.speaks_of_tests |= word.is_word("test tests testcases");
        let introduces_formula = word.is_word(":")
            && (!self.declares_line
                || matches!(tokens.get(1), Some(Token::Condition(_) | Token::Quote(_))));
        if (word.is_word(DESCRIPTION_STARTS) && !introduces_formula) || starts_definition {
            self.is_in_description = true;
            self.has_description = true;
        } else if word.is_word("; where guaranteed") {
            self.is_in_description = false;
        }
        if word.is_word("may can might could possibly") && next_is("assume only") {
            return;
        }
        self.permits |= word.is_word("may can might could possibly");
        if word.is_word(QUALIFIERS) && (!self.is_in_description || word.is_word("if")) {
            self.claims_before_qualifier
                .get_or_insert(self.claims.len());
        }
        if !word.is_word(FILLERS) || (word.is_word("number") && next_is("of")) {
            let is_known = [ORDINALS, VERBS, ADJECTIVES, LINE_WORDS, CUES]
                .iter()
                .any(|words| word.is_word(words));
            self.has_unknown_word |= !self.is_in_description && !is_known;
            self.leftovers.push(word.clone());
        }
    }

    fn take_aside(&mut self, tokens: &[Token]) {
        let mut aside = Clause::new(self.slots, self.topic.clone());
        aside.scan(&with_sets_in_words(tokens));
        let reading = aside.finish(true);
        // What follows an "if" holds only sometimes.
        let is_conditional = self.leftovers.iter().any(|token| token.is_word("if when"));
        self.asides.is_unread |=
            reading.is_unread || (is_conditional && !reading.claims.is_empty());
        self.asides.cues.extend(reading.cues);
        if !is_conditional {
            self.asides.claims.extend(reading.claims);
        }
    }

    /// With `may_describe`, words that only describe the values leave nothing unread.
    fn finish(mut self, may_describe: bool) -> Reading {
        let declares_line = self.declares_line;
        let has = |words: &str| self.leftovers.iter().any(|token| token.is_word(words));
        let has_formula = self
            .leftovers
            .iter()
            .any(|token| matches!(token, Token::Condition(_) | Token::Opaque));
        let only_permits = self.permits
            && !declares_line
            && may_describe
            && !has("not no never only least most if")
            && !has_formula;
        let is_description = if has_formula {
            false
        } else if declares_line {
            !self.has_unknown_word
        } else {
            may_describe && (self.has_description || (self.claims.is_empty() && self.is_harmless()))
        };
        let mut cues = std::mem::take(&mut self.asides.cues);
        if is_description && !only_permits {
            cues.extend(
                CUES.split_whitespace()
                    .filter(|cue| has(cue))
                    .map(str::to_owned),
            );
        }
        let mut is_unread = !(self.leftovers.is_empty() || is_description || only_permits);
        if let Some(earlier) = self.claims_before_qualifier {
            let kept = if declares_line { earlier } else { 0 };
            let is_explained_letter =
                |claim: &Claim| is_description && matches!(claim, Claim::Members { .. });
            is_unread |= !only_permits && !self.claims.iter().skip(kept).all(is_explained_letter);
            self.claims.truncate(kept);
        }
        self.claims.extend(self.asides.claims);
        Reading {
            claims: self.claims,
            is_unread: is_unread || self.asides.is_unread,
            cues,
        }
    }

    /// Whether the leftovers only tell how the input is written down.
    fn is_harmless(&self) -> bool {
        let words = "see sample samples example examples better understanding details \
            clarification consider games comes described below above statement numbered indexed \
            order appear first second one blank empty independent solve answer queries query \
            listed provided read";
        self.leftovers
            .iter()
            .all(|token| token.is_word(words) || matches!(token, Token::Expression(_)))
    }
}
