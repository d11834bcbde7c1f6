#!/usr/bin/env python3
"""Makes crates/mining/models/wordnet/nouns.tsv.gz.

Usage: wordnet_extract.py /usr/share/wordnet (Debian's wordnet-base)

The extract keeps each one-word noun's most frequent sense, and everything above those senses. It has a line per
sense: its least and greatest depth, the line numbers of its hypernyms, and its words. `word:n` marks a word whose
most frequent sense this is, and counts the word's tagged uses. Senses come deepest first and then by name, which is
the order in which NLTK chooses a subsumer. After an empty line come the irregular plurals.
"""

import gzip
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

SOURCE = Path(sys.argv[1])


def rows(name: str) -> Iterator[list[str]]:
    for line in (SOURCE / name).read_text().splitlines():
        if not line.startswith(" "):
            yield line.partition("|")[0].split()


senses = {row[0]: row[-int(row[2]) :] for row in rows("index.noun")}
words: dict[str, list[str]] = {}
hypernyms: dict[str, list[str]] = {}
for row in rows("data.noun"):
    words[row[0]] = list(dict.fromkeys(word.lower() for word in row[4 : 4 + 2 * int(row[3], 16) : 2]))
    hypernyms[row[0]] = [row[i + 1] for i, field in enumerate(row) if field in ("@", "@i")]

uses: Counter[str] = Counter()
for key, _, count in rows("cntlist.rev"):
    if "%1" in key:
        uses[key.partition("%")[0]] += int(count)


@cache
def depths(sense: str) -> tuple[int, int]:
    above = [depths(hypernym) for hypernym in hypernyms[sense]] or [(0, 0)]
    return 1 + min(least for least, _ in above), 1 + max(greatest for _, greatest in above)


def lineage(sense: str) -> set[str]:
    return {sense}.union(*map(lineage, hypernyms[sense]))


def nltk_name(sense: str) -> str:
    head = words[sense][0]
    return f"{head}.n.{senses[head].index(sense) + 1:02}"


first_sense = {word: found[0] for word, found in senses.items() if "_" not in word}
kept = {above for sense in first_sense.values() for above in lineage(sense)}
ordered = sorted(kept, key=lambda sense: (-depths(sense)[0], nltk_name(sense)))
number = {sense: str(i) for i, sense in enumerate(ordered)}


def sense_line(sense: str) -> str:
    members = [f"{word}:{uses[word]}" if first_sense.get(word) == sense else word for word in words[sense]]
    above = " ".join(number[hypernym] for hypernym in hypernyms[sense])
    return "\t".join([*map(str, depths(sense)), above, " ".join(word for word in members if "_" not in word)])


irregular = [f"{plural}\t{lemma}" for plural, lemma, *_ in rows("noun.exc") if lemma in first_sense]
text = "\n".join([*map(sense_line, ordered), "", *irregular]) + "\n"
(Path(__file__).parents[1] / "models/wordnet/nouns.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
