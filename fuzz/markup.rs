#![no_main]

use tribunal::fuzz_targets::{run, write_corpus};

libfuzzer_sys::fuzz_target!(
    init: write_corpus("markup", concat!(env!("CARGO_MANIFEST_DIR"), "/corpus").as_ref()),
    |data: &[u8]| run("markup", data)
);
