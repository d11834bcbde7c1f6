#!/usr/bin/env python3
"""Writes NLTK's Wu-Palmer similarity for seeded noun pairs to crates/mining/models/wordnet/reference.tsv.

Usage: wordnet_reference.py /usr/share/wordnet
"""

import io
import random
import sys
from pathlib import Path
from typing import Any

import nltk


class DebianWordNet(nltk.corpus.reader.WordNetCorpusReader):
    """Debian leaves out the lexicographers' file names and the sense index, and similarity needs neither."""

    def open(self, file: str) -> Any:
        return io.StringIO("".join(f"{i} - 0\n" for i in range(45))) if file == "lexnames" else super().open(file)

    def map_wn(self) -> None:
        return None


nltk.data.path.append(sys.argv[1])
wordnet = DebianWordNet(sys.argv[1], None)
nouns = sorted(word for word in wordnet.all_lemma_names("n") if word.isalpha())
sense = {word: wordnet.synsets(word, "n")[0] for word in nouns}
nouns_under: dict[Any, list[str]] = {}
for word in nouns:
    for above in {above for path in sense[word].hypernym_paths() for above in path}:
        nouns_under.setdefault(above, []).append(word)

# Random pairs mostly meet at the root. Relatives, ancestors and senses with several hypernyms are the hard cases.
rng = random.Random(1)
pairs = [(rng.choice(nouns), rng.choice(nouns)) for _ in range(100)]
tangled = [word for word in nouns if len(sense[word].hypernym_paths()) > 1]
for word in rng.sample(nouns, 100) + rng.sample(tangled, 100):
    above = rng.choice(rng.choice(sorted(sense[word].hypernym_paths()))[-5:])
    pairs.append((word, rng.choice(nouns_under[above])))
    pairs += [(name, word) for name in above.lemma_names()[:1] if name in sense]

lines = [f"{a}\t{b}\t{sense[a].wup_similarity(sense[b]):.6f}\n" for a, b in pairs]
(Path(__file__).parents[1] / "models/wordnet/reference.tsv").write_text("".join(lines))
