"""Clusters English words by their contexts in unlabelled reviews, for `betterstay train`."""

import argparse
import gzip
import json
import re
from collections import Counter
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import normalize

WORDS = 24_000
CONTEXT_WORDS = 1200
OFFSETS = (-2, -1, 1, 2)
DIMENSIONS = 100
CLUSTER_COUNTS = (96, 800)
REVIEWS_PER_FILE = 60_000
TOKEN = re.compile(r"[a-z]+|\d+|[.,!?()]")
COMMONEST = {"the", "and", "was", "to", "of", "it", "we", "is", "for", "this", "with", "very"}
COMMONEST_ABROAD = {"und", "nicht", "est", "et", "que", "muy", "che", "di", "een", "och", "og", "muito"}


def english_reviews(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines][-REVIEWS_PER_FILE:]
    reviews = (TOKEN.findall(text.lower()) for text in texts)
    return [words for words in reviews if len(COMMONEST & {*words}) > 1 and COMMONEST_ABROAD.isdisjoint(words)]


def vectors(stream: Tensor) -> Tensor:
    """Positive mutual information with the words at each offset, reduced by SVD."""
    blocks = []
    for offset in OFFSETS:
        context = stream.roll(-offset)
        kept = (stream < WORDS) & (context < CONTEXT_WORDS)
        counts = torch.bincount(stream[kept] * CONTEXT_WORDS + context[kept], minlength=WORDS * CONTEXT_WORDS)
        table = counts.view(WORDS, CONTEXT_WORDS).float()
        expected = table.sum(1, keepdim=True) * normalize(table.sum(0) ** 0.75, p=1, dim=0)
        blocks.append((table / (expected + 1e-9)).clamp_(min=1).log_() / abs(offset))
    left, strengths, _ = torch.svd_lowrank(normalize(torch.cat(blocks, 1)), q=DIMENSIONS)
    return normalize(left * strengths.sqrt())


def k_means(points: Tensor, count: int) -> Tensor:
    """Starts from frequent words and weighs them more, because their vectors are the surest."""
    centres = points[torch.randperm(count * 8)[:count]]
    weighted = points / torch.arange(100, len(points) + 100).sqrt().unsqueeze(1)
    for _ in range(20):
        nearest = (points @ centres.T).argmax(1)
        centres = normalize(torch.zeros_like(centres).index_add_(0, nearest, weighted))
    return nearest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="where to write each word and its two clusters, tab-separated")
    parser.add_argument("reviews", type=Path, nargs="+", help="gzipped JSON Lines with a `text` in each")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    tokens = [token for path in args.reviews for words in english_reviews(path) for token in words]
    ranks = {word: rank for rank, (word, _) in enumerate(Counter(tokens).most_common(WORDS))}
    points = vectors(torch.tensor([ranks.get(token, WORDS) for token in tokens]))
    broad, narrow = (k_means(points, count).tolist() for count in CLUSTER_COUNTS)
    lines = (f"{word}\t{broad[rank]}\t{narrow[rank]}\n" for word, rank in ranks.items() if word.isalpha())
    args.output.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
