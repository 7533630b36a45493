//! Draws an input, starting over whenever early choices leave a later variable no valid value.

use super::request::DrawRequest;
use super::source::RandomSource;
use crate::base::random::Random;
use crate::spec::error::SpecResult;
use crate::spec::model::Model;
use crate::spec::repair::recheck_overwritten_cells;
use crate::spec::tree::InputTree;
use crate::spec::walk::walk;

/// Retrying stops once about this many values have been tried, so that a large input that cannot be
/// drawn fails quickly.
const MAX_VALUES_TRIED: usize = 2_000_000;
/// The request is loosened each time that this many more attempts have failed.
const LOOSEN_EVERY: usize = 4;
/// After this many failed attempts, a built-in shape is given up.
const DROP_SHAPE_AFTER: usize = 12;
/// After this many failed attempts, sizes need no longer be as large as they may be.
const STOP_MAXIMISING_AFTER: usize = 32;

/// Draws a valid input in at most `max_attempts` attempts, or gives the last attempt's error.
pub fn draw(
    model: &Model,
    request: &DrawRequest<'_>,
    random: &mut Random,
    max_attempts: usize,
) -> SpecResult<InputTree> {
    let mut request = *request;
    let mut attempts = 0;
    let mut values_tried = 0;
    loop {
        let mut source = RandomSource::new(model, &request, random);
        let drawn =
            walk(model, &mut source).and_then(|tree| recheck_overwritten_cells(model, tree));
        attempts += 1;
        values_tried += source.values_tried();
        let is_last_attempt = attempts == max_attempts || values_tried > MAX_VALUES_TRIED;
        if drawn.is_ok() || is_last_attempt || request.must_stop() {
            return drawn;
        }
        if attempts % LOOSEN_EVERY == 0 {
            loosen(&mut request, attempts);
        }
    }
}

/// Asks for less, as the caps or the shape may be the reason that no valid input is found.
fn loosen(request: &mut DrawRequest<'_>, failed_attempts: usize) {
    let round = (failed_attempts / LOOSEN_EVERY) as i64;
    request.max_count = request.max_count.saturating_add(round);
    request.max_value = request.max_value.saturating_mul(4);
    if failed_attempts >= DROP_SHAPE_AFTER {
        request.shape = None;
    }
    if failed_attempts >= STOP_MAXIMISING_AFTER {
        request.maximise_sizes = false;
    }
}
