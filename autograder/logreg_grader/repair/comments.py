"""Telling words that may answer a written question from words about the code beside them."""

import re
from collections.abc import Set
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from logreg_grader.assignment import Assignment
from logreg_grader.code_names import names_in
from logreg_grader.logical_lines import Line, logical_lines

# In bytes, so that it is about as many words in Korean as in English.
_SENTENCE = 40
_LABEL = (
    r"(?<![a-z])(?:question|answer|ans|w?q|질문|문제|문항|답변?)[\W_]{0,3}\d"
    r"|\bquestion\b|\b(?:answer|답변?)\s?:|\b(?:my|written) answer"
)
_LIKE_CODE = re.compile(
    r"(?:def|class|import|return|raise|assert|pass|pip|conda|cd|ls)\b|from [\w.]++ import|[%!@)\]]"
    r"|(?:if|elif|else|for|while|with|try|except)\b.*:$|[\w.]++(?:[(\[]|(?:, ?[\w.]++)*+ ?[-+*/]?=)"
)
_MAY_HOLD_WORDS = re.compile(r"""[#"'?]|[^\x00-\x7f]""")
_KEYWORD = "(?:for|in|if|else|and|or|not|import|from|as|return|lambda|pip|conda|install) "
_THREE_WORDS = re.compile(rf"(?:\b(?!{_KEYWORD})[^\W\d]++,? ){{3}}")
# All that is left of a line that only holds, names or prints a string.
_AROUND_STRING = re.compile(r"\s*+(?:\w++ ?=)?(?:print|display|Markdown|[\s(),+\\fr])*+")


def names_a_question(text: str, assignment: Assignment) -> bool:
    return bool(_label(assignment).search(text))


def prose_in(source: str, assignment: Assignment, *, is_answer: bool, is_part: bool) -> str:
    """The comments, strings and loose words that a marker should see.

    Those that name a question always count. So does a cell of nothing but words. Otherwise it
    takes a sentence, which in a cell that defines something must stand below all the code.
    """
    ours, parses = _our_lines(assignment), names_in(source).parses
    if parses and not _MAY_HOLD_WORDS.search(source):
        return ""
    lines = [(line, _is_text(line, parses)) for line in logical_lines(source)]
    runs = [(is_text, [line for line, _ in run]) for is_text, run in groupby(lines, itemgetter(1))]
    is_documented = is_answer or bool(names_in(source).functions)
    found = []
    for number, (is_text, run) in enumerate(runs, 1):
        own = [line for line in run if line.text.strip() not in ours]
        is_last = is_text and number == len(runs)
        is_alone = is_last and number == 1 and not is_part
        for passage in [own] if is_text else ([line] for line in own):
            words = "\n".join(text for line in passage for text in _words(line, is_text))
            is_sentence = (is_last or not is_documented) and len(words.encode()) >= _SENTENCE
            strings = " ".join(string for line in passage for string in line.strings)
            if is_alone or is_sentence or names_a_question(words, assignment):
                found.append(words)
            elif names_a_question(strings, assignment):
                found.append(strings)
    return "\n\n".join(filter(None, found))


def _is_text(line: Line, cell_parses: bool) -> bool:
    """Whether it does nothing but hold words: in a comment, in a string, or loose."""
    code = line.code.strip()
    if line.is_ipython:
        # IPython takes a sentence that ends in ? for a request for help.
        return bool(_THREE_WORDS.match(code))
    if not code or (line.strings and _AROUND_STRING.fullmatch(code)):
        return True
    if cell_parses:
        # Words in a script without spaces parse as one long name.
        return code.isidentifier() and not code.isascii()
    return not _is_code(code)


def _is_code(text: str) -> bool:
    return bool(_LIKE_CODE.match(text)) and not _THREE_WORDS.search(text)


def _words(line: Line, is_text: bool) -> list[str]:
    if is_text and (line.strings or line.code.strip()):
        return [line.text.strip()]
    comments = (comment.lstrip("#").strip() for comment in line.comments)
    return [comment for comment in comments if comment and not _is_code(comment)]


@lru_cache(maxsize=16)
def _label(assignment: Assignment) -> re.Pattern[str]:
    # An id such as `why` is also an ordinary word.
    ids = [e.name for e in assignment.exercises if not assignment.slots[e.slot].is_code]
    return re.compile("|".join([_LABEL, *(re.escape(i) for i in ids if "_" in i)]), re.IGNORECASE)


@lru_cache(maxsize=16)
def _our_lines(assignment: Assignment) -> Set[str]:
    sources = [slot.released for slot in assignment.slots if slot.is_code]
    return {line.text.strip() for source in sources for line in logical_lines(source)}
