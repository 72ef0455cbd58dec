"""The library's messages name Python arguments. On the command line they name options."""

import re

# Whole phrases, so that a user's own file or column called max_states stays as it is.
_PHRASES = (
    (r"Leave them out, explain one class at a time, or raise max_steps", "Add --no-proofs"),
    (r"Give \w+_states, or raise", "Raise"),
    (r"\b(than|pass) max_(?:states|patterns)=", r"\1 the limit of "),
    (r"\b([Rr]aise|a higher) max_(states|patterns|iterations)\b", r"\1 --max-\2"),
    (r"\btime_limit is a number\b", "--time-limit is a number"),
    (r'\b([Uu]se) model="(\w+)"', r"\1 --model \2"),
    (r" In Python and over HTTP, the options are `columns` and `ignore`\.", ""),
    (r"\bTry fit_dina\b", "Try --model dina"),
)


def as_options(message: str) -> str:
    for phrase, replacement in _PHRASES:
        message = re.sub(phrase, replacement, message)
    return message
