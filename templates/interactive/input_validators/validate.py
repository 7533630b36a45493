"""Checks an input byte for byte. Exits with 42 if it is valid, or with 43 and a reason."""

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
if len(lines) != 2 or lines[1]:
    refuse("expected one line")
number(lines[0], 1000)
sys.exit(42)
