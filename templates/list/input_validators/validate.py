"""Checks an input byte for byte. Exits with 42 if it is valid, or with 43 and a reason.

An argument lowers the bound on the numbers, as `input_validator_args` may for a group.
"""

import re
import sys
from typing import NoReturn


def refuse(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(43)


def number(word: bytes, most: int) -> int:
    """A number from 1 to `most`, written without a sign or leading zeros."""
    if not re.fullmatch(rb"[1-9][0-9]{0,17}", word) or int(word) > most:
        refuse(f"expected a number from 1 to {most}")
    return int(word)


lines = sys.stdin.buffer.read().split(b"\n")
if len(lines) != 3 or lines[2]:
    refuse("expected two lines")
words = lines[1].split(b" ")
if len(words) != number(lines[0], 100):
    refuse("the second line must hold N numbers")
for word in words:
    number(word, int(sys.argv[1]) if len(sys.argv) > 1 else 10**9)
sys.exit(42)
