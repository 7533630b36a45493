//! Checks spaces and line ends as strictly as an input validator does. Reading by a spec is laxer.

/// The first flaw in the spacing of `input`. `canonical` is the same input as the spec writes it.
pub fn first_flaw(input: &[u8], canonical: &[u8]) -> Option<String> {
    for (number, line) in (1..).zip(input.split_inclusive(|&byte| byte == b'\n')) {
        let flaw = match line {
            [b' ', ..] => "starts with a space",
            [.., b' ', b'\n'] => "ends with a space",
            [.., last] if *last != b'\n' => "is not ended",
            _ if line.contains(&b'\r') => "has a carriage return",
            _ if line.contains(&b'\t') => "has a tab",
            _ if line.windows(2).any(|pair| pair == b"  ") => "has two spaces in a row",
            _ => continue,
        };
        return Some(format!("line {number} {flaw}"));
    }
    let lines = |text: &[u8]| memchr::memchr_iter(b'\n', text).count();
    (lines(input) > lines(canonical))
        .then(|| format!("line {} is blank, and one too many", lines(canonical) + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_single_spaces_and_ended_lines_pass() {
        assert_eq!(first_flaw(b"0 1\n\n2\n", b"0 1\n\n2\n"), None);
        for input in [
            "1\n 2\n",
            "1\n2 \n",
            "1\n2",
            "1\n\n",
            "1\n2\r\n",
            "1\n2\t3\n",
            "1\n2  3\n",
        ] {
            assert!(
                first_flaw(input.as_bytes(), b"1\n")
                    .unwrap()
                    .starts_with("line 2 "),
                "{input:?}"
            );
        }
    }
}
