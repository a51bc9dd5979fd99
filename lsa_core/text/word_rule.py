"""What a word is: letters and digits, with their accents and inner apostrophes.

`words` applies this rule to a text, and `word_stream` to a batch, where a test holds it equal.
In the scripts that are written without spaces the rule would find whole clauses. There `words`
asks a dictionary, and `word_stream`, which must be quicker, takes each character for a word.

The count that people see, in `length`, differs on purpose. It has the same letters, but must agree
with a word processor, for which "well-known" and "and/or" are one word each.

Proofreading and the comparison of drafts need the signs too, and each word's place. Their tokens,
in `proofreading/tokens` and `text/tokens`, are built from the letters that are defined here.
"""

import regex

# These escapes and classes mean the same in JavaScript.
LETTER_OR_DIGIT, ACCENT = r"\p{L}\p{N}", r"\p{M}"
CHINESE_AND_JAPANESE = r"\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}"
SOUTHEAST_ASIAN = r"\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}"
# What people type for "'". A text is rid of these before it is split.
APOSTROPHES = "’‘ʼ´"

LETTERS = f"[{LETTER_OR_DIGIT}][{LETTER_OR_DIGIT}{ACCENT}]*"
WORD = regex.compile(f"{LETTERS}(?:'{LETTERS})*")
