"""Categories of words: Empath's, or those of a user's dictionary in LIWC's format or as a table."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from common.errors import ParlourError, quoted
from db.sheets import read_rows, read_text

_WORD = re.compile(r"\w+(?:'\w+)*")


class Lexicon:
    """An entry that ends in * stands for every word that begins so. As in LIWC, only the longest match counts."""

    def __init__(self, name: str, entries: Iterable[tuple[str, str]]) -> None:
        """Each entry is a word and one of its categories."""
        self.name, self._categories = name, defaultdict(set)
        for word, category in entries:
            self._categories[word.casefold().replace("’", "'")].add(category)

    def shares(self, texts: Mapping[str, int]) -> dict[str, float]:
        """Each category's share of the words, given how often each text was used."""
        words, totals = Counter[str](), Counter[str]()
        for text, uses in texts.items():
            for word in _WORD.findall(text.casefold().replace("’", "'")):
                words[word] += uses
        for word, uses in words.items():
            forms = (word, *(f"{word[:end]}*" for end in range(len(word), 0, -1)))
            for category in next((self._categories[form] for form in forms if form in self._categories), ()):
                totals[category] += uses
        return {category: total / words.total() for category, total in totals.items() if total}


def read_lexicon(path: str | None) -> Lexicon:
    if path is None:
        from empath import Empath

        return Lexicon("Empath", ((word, category) for category, words in Empath().cats.items() for word in words))
    file = Path(path)
    entries = list(_liwc(file) if file.suffix.casefold() == ".dic" else _table(file))
    if not entries:
        raise ParlourError(f"{file.name} puts no word in a category.")
    return Lexicon(file.name, entries)


def _liwc(path: Path) -> Iterator[tuple[str, str]]:
    """Numbered categories between two lines of %, and then each word with its numbers. Entries that depend on the
    words around them are passed over."""
    names, part = {}, 0
    for number, line in enumerate(read_text(path).splitlines(), 1):
        first, *rest = line.split() or [""]
        if first == "%":
            part += 1
        elif part == 1 and first:
            if not (first.isdecimal() and rest):
                raise ParlourError(f"{path.name}, line {number}: a category needs a number and a name.")
            names[first.lstrip("0")] = " ".join(rest)
        elif part > 1 and all(each.isdecimal() for each in rest):
            for each in rest:
                if each.lstrip("0") not in names:
                    raise ParlourError(f"{path.name}, line {number}: there is no category {quoted(each)}.")
                yield first, names[each.lstrip("0")]
    if part < 2:
        raise ParlourError(f"{path.name} must list its categories between two lines of %, as LIWC's .dic files do.")


def _table(path: Path) -> Iterator[tuple[str, str]]:
    for line, cells in read_rows(path, ("word", "category")):
        if isinstance(cells, str) or not all(cells):
            reason = cells if isinstance(cells, str) else "A word needs its category, and a category its word."
            raise ParlourError(f"{path.name}, line {line}: {reason}")
        yield cells[0], cells[1].casefold()
