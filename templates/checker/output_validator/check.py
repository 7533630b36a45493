"""Called as `check INPUT ANSWER FEEDBACK/`, with the submission's output on stdin.

Exits with 42 to accept and 43 to reject. Any other exit, such as a crash, is a judge error.
"""

import re
import sys
from pathlib import Path
from typing import NoReturn

FEEDBACK = Path(sys.argv[3])


def reject(reason: str) -> NoReturn:
    (FEEDBACK / "judgemessage.txt").write_text(reason)
    sys.exit(43)


numbers = [int(word) for word in Path(sys.argv[1]).read_text().split()[1:]]
output = sys.stdin.buffer.read().strip()
if not re.fullmatch(rb"[0-9]{1,9}", output):
    reject("expected one position")
position = int(output)
if not 1 <= position <= len(numbers) or numbers[position - 1] != max(numbers):
    reject(f"no largest number is at position {position}")
sys.exit(42)
