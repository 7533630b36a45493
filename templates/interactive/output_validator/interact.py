"""Called as `interact INPUT ANSWER FEEDBACK/`, with stdin and stdout joined to the submission.

Exits with 42 to accept and 43 to reject. Any other exit, such as a crash, is a judge error.
"""

import contextlib
import os
import re
import sys
from pathlib import Path
from typing import NoReturn

FEEDBACK = Path(sys.argv[3])


def reject(reason: str) -> NoReturn:
    (FEEDBACK / "judgemessage.txt").write_text(reason)
    sys.exit(43)


GUESSES = 10
hidden = int(Path(sys.argv[1]).read_text())
for _ in range(GUESSES):
    line = sys.stdin.buffer.readline().strip()
    if not re.fullmatch(rb"[0-9]{1,9}", line):
        reject("expected a guess")
    guess = int(line)
    reply = "lower" if hidden < guess else "higher" if hidden > guess else "correct"
    # The submission may have ended already.
    with contextlib.suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), f"{reply}\n".encode())
    if guess == hidden:
        if sys.stdin.buffer.read().strip():
            reject("output after the right guess")
        sys.exit(42)
reject(f"{GUESSES} guesses did not find {hidden}")
