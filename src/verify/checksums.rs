//! Whether a problem's data is what its author generated, by the SHA-256 that the package records.

use crate::base::data::Data;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::files::short_path;
use crate::base::parallel;
use crate::base::units::Size;
use crate::problem::Problem;
use sha2::{Digest as _, Sha256};
use std::collections::BTreeMap;
use std::io::BufRead;

const LARGEST_FILE: Size = Size::mib(16);

/// A fault for each input or answer whose checksum is not the recorded one.
pub fn mismatches(problem: &Problem, jobs: usize) -> Result<Vec<String>> {
    let Some(path) = &problem.checksums else {
        return Ok(Vec::new());
    };
    let recorded: BTreeMap<String, String> =
        serde_json::from_str(&problem.decoder.read(path, LARGEST_FILE)?)
            .map_err(|cause| Error::in_file(path, cause).help("write it again, or remove it"))?;
    let faults = parallel::map(problem.cases(), jobs, |(), case| {
        let mut faults: Vec<String> = Vec::new();
        for (extension, data) in [("in", Some(&case.input)), ("out", case.answer.as_ref())] {
            let name = format!("{}.{extension}", case.name);
            if let Some(file) = data.and_then(Data::path)
                && recorded.get(&name) != Some(&sha256(&Data::File(file.to_owned()))?)
            {
                faults.push(format!("{name} does not match {}", short_path(path)));
            }
        }
        Ok(faults)
    })?;
    Ok(faults.concat())
}

/// In lowercase hexadecimal.
fn sha256(data: &Data) -> Result<String> {
    let mut reader = data.open()?;
    let mut hasher = Sha256::new();
    loop {
        let chunk = reader.fill_buf().trying("read a case")?;
        if chunk.is_empty() {
            return Ok(hasher
                .finalize()
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect());
        }
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}
