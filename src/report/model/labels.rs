//! The words that tribunal sets around a statement, in the statement's language.

/// `#` stands for a number or a name.
pub struct Labels {
    pub input: &'static str,
    pub output: &'static str,
    pub dialogue: &'static str,
    /// It follows `dialogue`.
    pub pass: &'static str,
    pub judge: &'static str,
    pub program: &'static str,
    pub copy: &'static str,
    pub copied: &'static str,
    pub one_case: &'static str,
    pub cases: &'static str,
    pub reads: &'static str,
    pub writes: &'static str,
    pub no_dialogue: &'static str,
    /// The second `#` is a size.
    pub cut: &'static str,
    pub latex: &'static str,
    pub pdf: &'static str,
    /// The headings that Polygon's LaTeX commands make, each with its translation.
    pub headings: &'static [(&'static str, &'static str)],
}

const ENGLISH: Labels = Labels {
    input: "Sample # input",
    output: "Sample # output",
    dialogue: "Sample # dialogue",
    pass: ", pass #",
    judge: "Judge",
    program: "Program",
    copy: "Copy",
    copied: "Copied",
    one_case: "1 case",
    cases: "# cases",
    reads: "reads #",
    writes: "writes #",
    no_dialogue: "Sample # has no dialogue to show, and its input is for the interactor alone.",
    cut: "Sample # is cut after #.",
    latex: "The statement is LaTeX, shown here without its layout.",
    pdf: "The statement is in PDF:",
    headings: &[],
};

const KOREAN: Labels = Labels {
    input: "예제 입력 #",
    output: "예제 출력 #",
    dialogue: "예제 상호작용 #",
    pass: ", #번째 실행",
    judge: "채점기",
    program: "프로그램",
    copy: "복사",
    copied: "복사됨",
    one_case: "테스트 1개",
    cases: "테스트 #개",
    reads: "입력 파일 #",
    writes: "출력 파일 #",
    no_dialogue: "예제 #에는 보여 줄 상호작용이 없으며, 입력은 인터랙터만 읽습니다.",
    cut: "예제 #의 처음 #만 표시합니다.",
    latex: "LaTeX로 쓴 문제를 원래의 조판 없이 표시합니다.",
    pdf: "문제는 PDF에 있습니다:",
    headings: &[
        ("Input", "입력"),
        ("Output", "출력"),
        ("Interaction", "상호작용"),
        ("Scoring", "배점"),
        ("Note", "노트"),
        ("Notes", "노트"),
    ],
};

impl Labels {
    /// Korean for `ko` and `ko-KR`, and else English.
    pub fn of(language: &str) -> &'static Self {
        match language.split(['-', '_']).next() {
            Some("ko") => &KOREAN,
            _ => &ENGLISH,
        }
    }
}

/// `label` with `value` in place of its first `#`.
pub fn filled(label: &str, value: impl ToString) -> String {
    label.replacen('#', &value.to_string(), 1)
}
