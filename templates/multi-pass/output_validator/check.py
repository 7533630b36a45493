"""Called as `check INPUT ANSWER FEEDBACK/` after each pass, with the submission's output on stdin.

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


answer = Path(sys.argv[2]).read_text().strip()
output = sys.stdin.buffer.read().strip().decode(errors="replace")
if Path(sys.argv[1]).read_text().startswith("decode"):
    if output != answer:
        reject(f"the number was {answer}")
elif re.fullmatch("[01]{1,10}", output):
    # This file asks for another pass, and is its input.
    (FEEDBACK / "nextpass.in").write_text(f"decode {output}\n")
else:
    reject("a message is 1 to 10 binary digits")
sys.exit(42)
