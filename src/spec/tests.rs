//! Tests of whole specs: reading, drawing and editing inputs, and the messages for mistakes.

use super::examples::{Format, formats};
use super::{DrawRequest, Removal, Spec, numbers_in};
use crate::base::random::Random;

fn spec(text: &str) -> Spec {
    Spec::parse(text, "spec").unwrap_or_else(|error| panic!("{error}"))
}

/// The text of the input that `seed` gives.
fn drawn(spec: &Spec, draw: &DrawRequest<'_>, seed: u64) -> String {
    String::from_utf8(spec.render(&spec.draw(draw, &mut Random::new(seed, 0)).unwrap())).unwrap()
}

#[test]
fn real_formats_read_and_write_their_samples() {
    assert!(formats().count() >= 20);
    for Format { name, text, sample } in formats() {
        let spec = spec(text);
        assert_eq!(
            spec.render(&spec.read(sample.as_bytes(), name).unwrap()),
            sample.as_bytes(),
            "{name}"
        );
    }
}

#[test]
fn whatever_is_generated_validates() {
    for Format { name, text, .. } in formats() {
        let spec = spec(text);
        let shapes = [spec.shape_names(), spec.adversarial_shape_names()].concat();
        let mut inputs = std::collections::HashSet::new();
        for seed in 0..150 {
            let draw = DrawRequest {
                max_count: [1, 3, 8, 30][seed % 4],
                max_value: [2, 10, i64::MAX][seed % 3],
                maximise_sizes: seed % 7 == 0,
                shape: shapes.get(seed % 75).copied(),
                constants: &[5, 1000],
                ..DrawRequest::ANY
            };
            let tree = spec
                .draw(&draw, &mut Random::new(1, seed as u64))
                .unwrap_or_else(|why| panic!("{name}, {seed}: {why}"));
            assert_eq!(spec.read(&spec.render(&tree), name).as_ref(), Ok(&tree));
            inputs.insert(spec.render(&tree));
        }
        assert!(
            inputs.len() > 60,
            "{name}: only {} different inputs",
            inputs.len()
        );
    }
}

#[test]
fn whatever_is_edited_stays_valid() {
    let mut random = Random::new(2, 0);
    let request = DrawRequest {
        max_count: 7,
        ..DrawRequest::ANY
    };
    for Format { name, text, .. } in formats() {
        let spec = spec(text);
        let mut was_shortened = false;
        for _ in 0..60 {
            let tree = spec.draw(&request, &mut random).unwrap();
            let dimension = random.pick(&spec.dimensions(&tree)).unwrap();
            let start = random.between(0, dimension.length - 1);
            let removal = random
                .pick(&[
                    Removal::MergeVertices,
                    Removal::RemoveReferringRows,
                    Removal::KeepIndices,
                ])
                .unwrap();
            let shortened = spec.remove_elements(&tree, &dimension, start..start + 1, removal);
            if shortened.as_ref().is_some_and(|shorter| *shorter != tree) {
                was_shortened = true;
            }
            let changed = spec.change_values(&tree, |_, _, value| {
                if random.percent(20) {
                    random.between(-2, 9)
                } else {
                    value
                }
            });
            for edited in shortened.iter().chain(&changed) {
                assert_eq!(spec.read(&spec.render(edited), name).as_ref(), Ok(edited));
            }
        }
        // The number of coins must be odd, so no single one can be removed.
        assert!(
            was_shortened || name.contains("Coins"),
            "{name} was never shortened"
        );
    }
}

#[test]
fn an_error_in_a_spec_is_reported_with_its_location() {
    let deep = format!("N where 1 <= N <= {}1", "(".repeat(5000));
    for (text, message) in [
        (
            "N\nA[M]\nwhere 1 <= N <= 5",
            "spec:2:3: `M` is not among the variables",
        ),
        ("N K where 1 <= N <= 5", "spec:1:3: `K` has no upper bound"),
        ("N where 5 <= N <= 1", "spec:1:1: no value of `N`"),
        ("a b where 1 <= a < b <= 1", "no value of `a`"),
        (
            "N; A[N]; where 5 <= N <= 9; 1 <= A <= 3; distinct(A)",
            "no value of `N`",
        ),
        ("N where 1 <= N <= 9; N % 10 = 0", "no input was found"),
        ("N; A[N]; where 1 <= N, A <= 10^12", "at most 30000000"),
        (
            "T; repeat T { N; A[N] }; where 1 <= T, N, A <= 10^5",
            "add one such as `sum(N)",
        ),
        ("N where 1 <= N <= 10^30", "does not fit in 64 bits"),
        (
            "N M a b where 1 <= N, M <= 5; 1 <= a, b; a <= N, b <= M",
            "separate conditions with `;`",
        ),
        (
            "N M; A[N]; B[M] where 1 <= N, M, A, B <= 5; A <= B",
            "different lists",
        ),
        (&deep, "nest at most"),
    ] {
        let error = Spec::parse(text, "spec").unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn what_could_be_misread_is_refused_with_the_way_to_write_it() {
    let lists = "N; A[N]; B[N]; G[N][N]; repeat N: S; where 1 <= N, A, B, G, |S| <= 9; S in 'a-z'";
    let many = format!("N <= min({}1)", "9, ".repeat(25));
    for (condition, message) in [
        ("G[2] = 1", "write `G[2][j]` for all of row 2"),
        ("sorted(G)", "`sorted(A[i])`"),
        ("distinct(S)", "`distinct(words(S))`"),
        ("distinct(A[1])", "leave out the subscripts"),
        ("A_i <= B_j", "no single value here"),
        ("A_i <= A_j", "no single value here"),
        ("S_i != S_{i+1}", "`S[i][j + 1]`"),
        ("A != B", "`A[i] != B[i]`"),
        ("A <= A[N]", "cannot relate this element"),
        ("A[i] = A[N + 1 - i]", "cannot relate this element"),
        ("A[A[i]] = i", "cannot relate this element"),
        ("A_2 + ... + A_N <= 9", "not all of `A`"),
        ("A_1 < A_3 < ... < A_N", "dots stand between"),
        ("5 > A_1 < ... < A_N", "separate conditions"),
        ("max(A) = 9", "takes several numbers"),
        ("len(N) = 1", "needs a string or an array"),
        ("N <= min(N, 2,500)", "one number or two"),
        ("N + \\frac{N}{2} <= 9", "may not be whole"),
        ("N = 1, A = 1 or B = 1", "beside `or`"),
        (&many, "at most 25 arguments"),
    ] {
        let refusal = Spec::parse(&format!("{lists}; {condition}"), "spec").err();
        let error = refusal
            .unwrap_or_else(|| panic!("{condition} is accepted"))
            .to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn rows_that_follow_each_other_leave_room_for_the_largest_size() {
    let largest = DrawRequest {
        max_size: 3000,
        maximise_sizes: true,
        ..DrawRequest::ANY
    };
    for order in ["r[i] < l[i+1]", "l[i] > r[i+1]"] {
        let segments = spec(&format!(
            "N; repeat N: l r; where 1 <= N <= 1e5; 1 <= l <= r <= 1e9; {order}"
        ));
        for seed in 0..3 {
            assert!(
                drawn(&segments, &largest, seed).starts_with("3000\n"),
                "{order}"
            );
        }
    }
}

#[test]
fn drawing_stops_at_the_deadline() {
    let dense = spec("N M; repeat M: u v; where N = 300; M = 44850; graph(N, u, v, simple)");
    let late = DrawRequest {
        deadline: Some(std::time::Instant::now()),
        ..DrawRequest::ANY
    };
    let error = dense.draw(&late, &mut Random::new(0, 0)).unwrap_err();
    assert!(
        error.contains("stopped") || error.contains("edge") || error.contains("loop"),
        "{error}"
    );
}

#[test]
fn an_invalid_input_is_reported_with_its_location() {
    let graph = "N M; repeat M: u v; where 1 <= N, M <= 9; graph(N, u, v, simple, connected)";
    let tests = "T; repeat T { N; A[N] }; where 1 <= T, N, A <= 9; sum(N) <= 3; sorted(A)";
    for (text, input, message) in [
        (graph, "3 2\n1 2\n2 4\n", "in:3:3: v = 4 breaks a condition"),
        (
            graph,
            "3 2\n1 2\n2 1\n",
            "in:3:3: u = 2, v = 1 repeats an edge",
        ),
        (graph, "4 3\n1 2\n2 3\n3 1\n", "do not connect all vertices"),
        (
            graph,
            "2 1\n1 02\n",
            "in:2:3: expected an integer for v, found `02`",
        ),
        (
            graph,
            "2 1\n1 2\n7\n",
            "in:3:1: the input should have ended",
        ),
        (
            "N; w[N]; where 1 <= N <= 3; words(w); w in 'a-z'; |w| <= 5",
            "3\na\n",
            "in:2:2: expected another word, found the end of the line",
        ),
        (graph, "2 1 1\n2\n", "in:1:5: expected the end of the line"),
        (
            tests,
            "1\n3\n1 3 2\n",
            "in:3:5: A = 2 is out of order (`sorted(A)` at spec:1:64)",
        ),
        (
            "Q; repeat Q: 1 x | 2 x; where 1 <= Q, x <= 9; sum(x) <= 10",
            "2\n1 9\n2 9\n",
            "in:3:3: the sum reaches 18",
        ),
        (tests, "2\n2\n1 1\n2\n1 1\n", "in:4:1: the sum reaches 4"),
        (
            "N; G[N][N]; where 1 <= N <= 3; G in '.#'; G[N][1] = '.'",
            "2\n..\n#.\n",
            "G[2][1] = # breaks",
        ),
    ] {
        let error = spec(text).read(input.as_bytes(), "in").unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn shapes_and_sizes_are_obeyed() {
    let full = |max_size, shape| DrawRequest {
        max_size,
        maximise_sizes: true,
        shape: Some(shape),
        ..DrawRequest::ANY
    };
    let tree = spec("N; repeat N-1: u v; where 1 <= N <= 1e5; tree(N, u, v)");
    assert_eq!(drawn(&tree, &full(4, "path"), 0), "4\n1 2\n2 3\n3 4\n");
    assert_eq!(drawn(&tree, &full(4, "star"), 0), "4\n1 2\n1 3\n1 4\n");
    let grid = spec(
        "H W; G[H][W]; where 1 <= H, W <= 9; H * W <= 6; G in '.#'; G[1][1] = '.'\nshape row: H = 1; G = '.'",
    );
    assert_eq!(drawn(&grid, &full(3, "full"), 0), "3 2\n.#\n##\n##\n");
    assert_eq!(drawn(&grid, &full(9, "row"), 0), "1 6\n......\n");
}

#[test]
fn removing_a_vertex_keeps_a_tree_and_its_labels() {
    let spec = spec("N; A[N]; repeat N-1: u v; where 1 <= N, A <= 9; tree(N, u, v)");
    let tree = spec.read(b"4\n6 7 8 9\n1 2\n2 3\n3 4\n", "in").unwrap();
    let shortened = spec
        .remove_elements(
            &tree,
            &spec.dimensions(&tree)[0],
            1..2,
            Removal::MergeVertices,
        )
        .unwrap();
    assert_eq!(spec.render(&shortened), b"3\n6 8 9\n1 2\n2 3\n");
}

#[test]
fn a_modulus_in_a_source_is_found_and_tried() {
    let constants =
        numbers_in("const int MOD = 1e9 + 7, B = 1LL << 20; p = 998_244_353; x1 = 10**6");
    for wanted in [1_000_000_007, 1 << 20, 998_244_353, 1_000_000] {
        assert!(constants.contains(&wanted), "{wanted}");
    }
    let spec = spec("H where 2 <= H <= 10^9");
    let request = DrawRequest {
        constants: &[998_244_353],
        ..DrawRequest::ANY
    };
    assert!((0..200).any(|seed| drawn(&spec, &request, seed) == "998244354\n"));
}
