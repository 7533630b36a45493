//! A property test of what specs mean. Each spec stands beside a validator that is written from its
//! meaning, and shares no code with it. Whatever is drawn or shrunk must pass that validator, and
//! the spec and the validator must agree on inputs with one token changed.

use super::{DrawRequest, InputTree, Removal, Spec};
use crate::base::random::Random;
use std::collections::HashSet;
use std::hash::Hash;

/// The lines of an input that have not been read yet.
struct Input<'a>(std::iter::Peekable<std::str::Lines<'a>>);

impl<'a> Input<'a> {
    fn words(&mut self, count: i64) -> Option<Vec<&'a str>> {
        let words: Vec<&str> = self.0.next()?.split_whitespace().collect();
        (words.len() as i64 == count).then_some(words)
    }

    fn ints(&mut self, count: i64, low: i64, high: i64) -> Option<Vec<i64>> {
        let parse = |word: &str| {
            let value: i64 = word.parse().ok()?;
            (value.to_string() == word && (low..=high).contains(&value)).then_some(value)
        };
        self.words(count)?.into_iter().map(parse).collect()
    }

    fn int(&mut self, low: i64, high: i64) -> Option<i64> {
        Some(self.ints(1, low, high)?[0])
    }

    fn table(&mut self, rows: i64, columns: i64, low: i64, high: i64) -> Option<Vec<Vec<i64>>> {
        (0..rows).map(|_| self.ints(columns, low, high)).collect()
    }

    fn word(&mut self, letters: &str, shortest: i64, longest: i64) -> Option<&'a [u8]> {
        let word = self.words(1)?[0];
        is_word(word, letters, shortest, longest).then_some(word.as_bytes())
    }
}

fn is_word(word: &str, letters: &str, shortest: i64, longest: i64) -> bool {
    (shortest..=longest).contains(&(word.len() as i64))
        && word.chars().all(|letter| letters.contains(letter))
}

fn are_distinct<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    items.into_iter().all(|item| seen.insert(item))
}

fn cells(size: i64) -> impl Iterator<Item = (usize, usize)> {
    (0..size as usize).flat_map(move |row| (0..size as usize).map(move |column| (row, column)))
}

type Validator = fn(&mut Input<'_>) -> Option<bool>;

#[rustfmt::skip]
const READINGS: &[(&str, Validator)] = &[
    ("N; A[N]; where 1 <= N <= 10; 0 <= A <= 100,000", |input| {
        let n = input.int(1, 10)?;
        input.ints(n, 0, 100_000).map(|_| true)
    }),
    ("x; where 1 <= x <= 1.5 * 10^3", |input| input.int(1, 1500).map(|_| true)),
    ("N; t; where 1 <= N <= 300; t in {1,100}; t <= min(N,100)", |input| {
        let n = input.int(1, 300)?;
        let t = input.int(1, n)?;
        Some(t == 1 || t == 100)
    }),
    (r"N; A_1 A_2 \ldots A_N; where $1 \le N \le 2 \cdot 10^{1}$; $1 \leq A_i \leq 1\,000\ (1 \le i \le N)$", |input| {
        let n = input.int(1, 20)?;
        input.ints(n, 1, 1000).map(|_| true)
    }),
    (r"n m; where 2 \le n \le 9, 0 \le m \le \min(\frac{n(n-1)}{2}, 20), \frac{n}{3} \le m", |input| {
        let [n, m] = input.ints(2, 0, 20)?[..] else { return None };
        Some((2..=9).contains(&n) && 2 * m <= n * (n - 1) && n <= 3 * m)
    }),
    ("H W K; where 1 <= H, W <= 9; 0 <= K <= HW, K != H", |input| {
        let [h, w, k] = input.ints(3, 0, 81)?[..] else { return None };
        Some((1..=9).contains(&h) && (1..=9).contains(&w) && k <= h * w && k != h)
    }),
    ("n; d[n][n]; where 1 <= n <= 5; 0 <= d <= 9; d[i][i] = 0; d[i][j] = d[j][i]", |input| {
        let n = input.int(1, 5)?;
        let d = input.table(n, n, 0, 9)?;
        Some(cells(n).all(|(i, j)| d[i][i] == 0 && d[i][j] == d[j][i]))
    }),
    ("n; d[n][n]; where 1 <= n <= 4; 0 <= d <= 9; d_{i,j} <= d_{j,i} (i < j); d[2][j] <= j + 5; d[i][j] >= i", |input| {
        let n = input.int(1, 4)?;
        let d = input.table(n, n, 0, 9)?;
        Some(cells(n).all(|(i, j)| (i >= j || d[i][j] <= d[j][i]) && (i != 1 || d[i][j] <= j as i64 + 6) && d[i][j] > i as i64))
    }),
    (r#"s; where s[1] in "1-9"; s in "0-9"; 2 <= |s| <= 20"#, |input| {
        Some(input.word("0123456789", 2, 20)?[0] != b'0')
    }),
    (r#"s; where s in "0-9"; 1 <= |s| <= 5; if |s| > 1: s_1 != "0""#, |input| {
        let s = input.word("0123456789", 1, 5)?;
        Some(s.len() == 1 || s[0] != b'0')
    }),
    (r#"n; s[n]; t[n]; where 1 <= n <= 9; s, t in "abc"; s[i] != s[i+1]; s[i] != t[i]"#, |input| {
        let n = input.int(1, 9)?;
        let s = input.word("abc", n, n)?;
        let t = input.word("abc", n, n)?;
        Some(s.windows(2).all(|pair| pair[0] != pair[1]) && s.iter().zip(t).all(|(a, b)| a != b))
    }),
    ("H W; A[H][W]; where 1 <= H, W <= 4; 1 <= A <= 16; distinct(A)", |input| {
        let size = input.ints(2, 1, 4)?;
        Some(are_distinct(input.table(size[0], size[1], 1, 16)?.concat()))
    }),
    ("n; A[n][n]; where 1 <= n <= 4; permutation(A[i])", |input| {
        let n = input.int(1, 4)?;
        Some(input.table(n, n, 1, n)?.iter().all(are_distinct))
    }),
    ("n; A[n][n]; where 1 <= n <= 4; permutation(A)", |input| {
        let n = input.int(1, 4)?;
        Some(are_distinct(input.table(n, n, 1, n * n)?.concat()))
    }),
    (r#"n; w[n]; where 1 <= n <= 12; words(w); w in "ab"; 1 <= |w| <= 5; distinct(w)"#, |input| {
        let n = input.int(1, 12)?;
        let words = input.words(n)?;
        Some(words.iter().all(|word| is_word(word, "ab", 1, 5)) && are_distinct(words))
    }),
    (r#"n; repeat n: s; where 1 <= n <= 20; s in "abc"; 1 <= |s_i| <= 4; distinct(words(s))"#, |input| {
        let n = input.int(1, 20)?;
        let words: Option<Vec<&[u8]>> = (0..n).map(|_| input.word("abc", 1, 4)).collect();
        Some(are_distinct(words?))
    }),
    ("t; repeat t { n; a[n]; b[n] }; where 1 <= t <= 3; 1 <= n <= 9; 1 <= a[i] <= b[i] <= 100", |input| {
        for _ in 0..input.int(1, 3)? {
            let n = input.int(1, 9)?;
            let lists = input.table(2, n, 1, 100)?;
            if lists[0].iter().zip(&lists[1]).any(|(a, b)| a > b) {
                return None;
            }
        }
        Some(true)
    }),
    ("n; a[0..n-1]; q; repeat q: r c; where 1 <= n, q <= 9; 1 <= a <= 50; 0 <= r < n; 1 <= c <= a[r]", |input| {
        let n = input.int(1, 9)?;
        let a = input.ints(n, 1, 50)?;
        let q = input.int(1, 9)?;
        Some(input.table(q, 2, 0, 50)?.iter().all(|query| query[0] < n && 1 <= query[1] && query[1] <= a[query[0] as usize]))
    }),
    ("n; p_2 p_3 ... p_n; where 2 <= n <= 9; 1 <= p_i < i (2 <= i <= n)", |input| {
        let n = input.int(2, 9)?;
        Some(input.ints(n - 1, 1, 9)?.into_iter().zip(2..).all(|(parent, vertex)| parent < vertex))
    }),
    ("n; repeat n: l r; where 1 <= n <= 4; 1 <= l <= r <= 1000; r_i < l_{i+1}", |input| {
        let n = input.int(1, 4)?;
        let rows = input.table(n, 2, 1, 1000)?;
        Some(rows.iter().all(|row| row[0] <= row[1]) && rows.windows(2).all(|pair| pair[0][1] < pair[1][0]))
    }),
    ("n; x[n]; y[n]; where 1 <= n <= 9; 0 < x_1 < x_2 < ... < x_n <= 30; 1 <= y <= 9; y_i >= y_{i+1} for 1 <= i < n", |input| {
        let n = input.int(1, 9)?;
        Some(input.ints(n, 1, 30)?.is_sorted_by(|a, b| a < b) && input.ints(n, 1, 9)?.is_sorted_by(|a, b| a >= b))
    }),
    ("n; repeat n: x y; where 1 <= n <= 9; |x|, |y| <= 3; (x_i, y_i) != (x_j, y_j) (1 <= i < j <= n); (x, y) != (0, 0)", |input| {
        let n = input.int(1, 9)?;
        let points = input.table(n, 2, -3, 3)?;
        Some(are_distinct(&points) && !points.contains(&vec![0, 0]))
    }),
    (r#"H W; G[H][W]; where 2 <= H, W <= 5; G in ".#SG"; count(G, "S") = 1; count(G, "G") = 1; count(G, ".") >= 1"#, |input| {
        let size = input.ints(2, 2, 5)?;
        let rows: Option<Vec<&[u8]>> = (0..size[0]).map(|_| input.word(".#SG", size[1], size[1])).collect();
        let grid = rows?.concat();
        let count = |letter: u8| grid.iter().filter(|&&cell| cell == letter).count();
        Some(count(b'S') == 1 && count(b'G') == 1 && count(b'.') >= 1)
    }),
    ("n k; a[n]; where 1 <= n <= 9; 0 <= k <= n; a in {0, 1, 2}; count(a, 1) = k; count(a, 2) < 2", |input| {
        let [n, k] = input.ints(2, 0, 9)?[..] else { return None };
        let a = input.ints(n, 0, 2)?;
        let count = |wanted: i64| a.iter().filter(|&&value| value == wanted).count() as i64;
        Some(n >= 1 && count(1) == k && count(2) < 2)
    }),
    ("K T; a[T]; where 1 <= K <= 50; 1 <= T <= 9; 1 <= a <= 20; a_1 + a_2 + ... + a_T = K", |input| {
        let [k, t] = input.ints(2, 1, 50)?[..] else { return None };
        Some(t <= 9 && input.ints(t, 1, 20)?.iter().sum::<i64>() == k)
    }),
    (r"t; repeat t { n; c[n] }; where 1 <= t, n <= 4; -5 <= c <= 9; 3 \le \sum_{i=1}^{n} c_i \le 10", |input| {
        for _ in 0..input.int(1, 4)? {
            let n = input.int(1, 4)?;
            if !(3..=10).contains(&input.ints(n, -5, 9)?.iter().sum::<i64>()) {
                return None;
            }
        }
        Some(true)
    }),
    ("n q; repeat q: t x; where 1 <= n, q <= 9; t in {1, 2}; 1 <= x <= 10^9; if t = 1: x <= n", |input| {
        let [n, q] = input.ints(2, 1, 9)?[..] else { return None };
        Some(input.table(q, 2, 1, 1_000_000_000)?.iter().all(|query| query[0] == 2 || (query[0] == 1 && query[1] <= n)))
    }),
    ("q; repeat q: 1 x | 2 x; where 2 <= q <= 5; 1 <= x <= 9; 4 <= sum(x) <= 15; count(x, 2) <= 1", |input| {
        let q = input.int(2, 5)?;
        let queries = input.table(q, 2, 1, 9)?;
        let xs = || queries.iter().map(|query| query[1]);
        Some(queries.iter().all(|query| query[0] <= 2) && (4..=15).contains(&xs().sum::<i64>()) && xs().filter(|&x| x == 2).count() <= 1)
    }),
    ("n; a[n]; where 1 <= n <= 9; a = -1 or 1 <= a <= n", |input| {
        let n = input.int(1, 9)?;
        Some(!input.ints(n, -1, n)?.contains(&0))
    }),
    (r#"n; ""; repeat n: token(h, ":", m); where 1 <= n <= 9; 0 <= h <= 23; 0 <= m <= 59; padded(h, m, 2)"#, |input| {
        let n = input.int(1, 9)?;
        input.words(0)?;
        for _ in 0..n {
            let (h, m) = input.words(1)?[0].split_once(':')?;
            if !is_word(h, "0123456789", 2, 2) || !is_word(m, "0123456789", 2, 2) || h > "23" || m > "59" {
                return None;
            }
        }
        Some(true)
    }),
    ("repeat t until end { n; a[n] }; where 1 <= t <= 5; 1 <= n, a <= 4", |input| {
        let mut tests = 0;
        while input.0.peek().is_some() {
            let n = input.int(1, 4)?;
            input.ints(n, 1, 4)?;
            tests += 1;
        }
        Some((1..=5).contains(&tests))
    }),
];

fn passes(validator: Validator, text: &str) -> bool {
    let mut input = Input(text.lines().peekable());
    validator(&mut input) == Some(true) && input.0.next().is_none()
}

/// `tree` with some values changed, and with one element removed.
fn edits(spec: &Spec, tree: &InputTree, random: &mut Random) -> Vec<InputTree> {
    let changed = spec.change_values(
        tree,
        |_, _, value| if random.percent(25) { value / 2 } else { value },
    );
    let shortened = random.pick(&spec.dimensions(tree)).and_then(|dimension| {
        let start = random.between(0, dimension.length - 1);
        spec.remove_elements(
            tree,
            &dimension,
            start..start + 1,
            Removal::RemoveReferringRows,
        )
    });
    changed.into_iter().chain(shortened).collect()
}

/// `text` with one digit or letter replaced by one that is near it, or elsewhere in the text.
fn with_one_change(text: &str, random: &mut Random) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let places: Vec<usize> = (0..bytes.len())
        .filter(|&place| bytes[place].is_ascii_graphic())
        .collect();
    let place = random.pick(&places).unwrap();
    bytes[place] = match random.below(3) {
        0 => bytes[place] + 1,
        1 => bytes[place] - 1,
        _ => bytes[random.pick(&places).unwrap()],
    };
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_spec_means_what_its_validator_checks() {
    for &(text, validator) in READINGS {
        let spec = Spec::parse(text, "spec").unwrap_or_else(|error| panic!("{error}"));
        let rendered = |tree: &InputTree| String::from_utf8(spec.render(tree)).unwrap();
        let mut different = HashSet::new();
        let mut edit_count = 0;
        for seed in 0..150 {
            let random = &mut Random::new(3, seed as u64);
            let request = DrawRequest {
                max_count: [2, 4, 30][seed % 3],
                max_value: [2, 10, 100, i64::MAX][seed % 4],
                maximise_sizes: seed % 7 == 0,
                ..DrawRequest::ANY
            };
            let drawn = spec
                .draw(&request, random)
                .unwrap_or_else(|why| panic!("{text}, seed {seed}: {why}"));
            let edited = edits(&spec, &drawn, random);
            edit_count += edited.iter().filter(|tree| **tree != drawn).count();
            for tree in edited.iter().chain([&drawn]) {
                let input = rendered(tree);
                assert!(passes(validator, &input), "{text} gave\n{input}");
                assert_eq!(spec.read(input.as_bytes(), "in").as_ref(), Ok(tree));
            }
            for _ in 0..5 {
                let input = with_one_change(&rendered(&drawn), random);
                let is_accepted = spec.read(input.as_bytes(), "in").is_ok();
                assert_eq!(is_accepted, passes(validator, &input), "{text} on\n{input}");
            }
            different.insert(rendered(&drawn));
        }
        assert!(
            different.len() > 30,
            "{text}: only {} different inputs",
            different.len()
        );
        assert!(edit_count > 20, "{text}: only {edit_count} edits");
    }
}
