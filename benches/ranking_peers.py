#!/usr/bin/env python3
"""Scores Cornac's and implicit's models on the cases of docs/ranking.md. Usage: ranking_peers.py FOLDER

FOLDER holds hotels.jsonl, history.jsonl.gz and later.jsonl.gz. Each model's settings, and the reviews that it is
trained on, are chosen on the last fifth of the history. Needs `pip install cornac implicit`.
"""

import gzip
import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import cornac
import implicit
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

LEAST_POOL = 40
LOVED = 5
DEPTH = 10

Scores = NDArray[np.float64]
Scorer = Callable[[int], Scores]
"""From a guest's row to a score for every hotel."""
Trainer = Callable[[Any], Scorer]
"""From a sparse matrix of ratings, guests by hotels."""


@dataclass(frozen=True)
class Review:
    date: str
    guest: str | None
    hotel: int
    stars: float


@dataclass(frozen=True)
class Case:
    guest: str
    loved: int
    pool: list[int]


def read_reviews(path: Path, place_of: dict[str, int]) -> list[Review]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = map(json.loads, lines)
        reviews = [Review(row["date"], row.get("user"), place_of[row["hotel"]], row["rating"]) for row in rows]
    return sorted(reviews, key=lambda review: review.date)


def cases_of(cities: list[str | None], known: list[Review], unseen: list[Review]) -> Iterator[Case]:
    visited: dict[str, set[int]] = defaultdict(set)
    on_offer: dict[str | None, set[int]] = defaultdict(set)
    for review in known:
        if cities[review.hotel]:
            on_offer[cities[review.hotel]].add(review.hotel)
        if review.guest:
            visited[review.guest].add(review.hotel)
    for review in unseen:
        if review.stars >= LOVED and review.guest in visited:
            pool = on_offer[cities[review.hotel]] - visited[review.guest]
            if review.hotel in pool and len(pool) >= LEAST_POOL:
                yield Case(review.guest, review.hotel, sorted(pool))


def ndcg(train: Trainer, reviews: list[Review], cases: list[Case], hotels: int) -> float:
    """A guest with no review among `reviews` gets the hotels most reviewed there, as a site would give them."""
    row_of: dict[str, int] = {}
    stars = {(row_of.setdefault(r.guest, len(row_of)), r.hotel): r.stars for r in reviews if r.guest}
    ratings = csr_matrix((list(stars.values()), tuple(zip(*stars))), shape=(len(row_of), hotels), dtype=np.float32)
    score, popularity = train(ratings), ratings.getnnz(axis=0)
    gain = 0.0
    for case in cases:
        scores = score(row_of[case.guest]) if case.guest in row_of else popularity
        order = np.lexsort((-popularity[case.pool], -scores[case.pool]))
        place = int(np.flatnonzero(order == case.pool.index(case.loved))[0]) + 1
        gain += 1 / np.log2(place + 1) if place <= DEPTH else 0
    return gain / len(cases)


def by_factors(make: Callable[[], Any], ratings: Any) -> Scorer:
    model = make()
    model.fit(ratings, show_progress=False)
    return lambda guest: np.asarray(model.item_factors @ model.user_factors[guest])


def by_neighbours(make: Callable[[], Any], ratings: Any) -> Scorer:
    model = make()
    model.fit(ratings.astype(np.float64), show_progress=False)
    return lambda guest: np.asarray((ratings[guest] @ model.similarity).toarray()[0])


def by_cornac(make: Callable[[], Any], ratings: Any) -> Scorer:
    cells = ratings.tocoo()
    data = cornac.data.Dataset.from_uir(list(zip(cells.row.tolist(), cells.col.tolist(), cells.data.tolist())), seed=0)
    model = make().fit(data)

    def score(guest: int) -> Scores:
        scores = np.full(ratings.shape[1], -np.inf)
        scores[list(data.iid_map)] = np.ravel(model.score(data.uid_map[guest]))
        return scores

    return score


def peers() -> dict[str, list[Trainer]]:
    def grid(adapter: Callable[..., Scorer], model: Any, **options: list[Any]) -> list[Trainer]:
        settings = (dict(zip(options, values)) for values in product(*options.values()))
        return [partial(adapter, partial(model, **chosen)) for chosen in settings]

    seeded = {"random_state": [0], "num_threads": [1]}
    als, bpr = implicit.als.AlternatingLeastSquares, implicit.bpr.BayesianPersonalizedRanking
    return {
        "implicit ALS": grid(by_factors, als, factors=[2, 8, 32], regularization=[100], alpha=[1, 10], **seeded),
        "implicit BPR": grid(by_factors, bpr, factors=[8, 32], regularization=[0.01, 0.1], **seeded),
        "implicit BM25": grid(by_neighbours, implicit.nearest_neighbours.BM25Recommender, K=[200], B=[0, 0.75]),
        "Cornac BPR": grid(by_cornac, cornac.models.BPR, k=[8, 32], learning_rate=[0.001, 0.02], seed=[0]),
        "Cornac SVD": grid(by_cornac, cornac.models.SVD, k=[8, 32], seed=[0]),
        "Cornac EASE": grid(by_cornac, cornac.models.EASE, lamb=[500, 50_000], verbose=[False]),
    }


def diets(reviews: list[Review]) -> dict[str, list[Review]]:
    """These models know nothing of dates and little of stars, so they are also offered the reviews that matter most."""
    liked = [review for review in reviews if review.stars >= LOVED - 1]
    return {"all": reviews, "liked": liked, "recent and liked": liked[-len(liked) // 3 :]}


def main(folder: Path) -> None:
    hotels = [json.loads(line) for line in (folder / "hotels.jsonl").read_text(encoding="utf-8").splitlines()]
    place_of, cities = {hotel["id"]: at for at, hotel in enumerate(hotels)}, [hotel.get("city") for hotel in hotels]
    history, later = (read_reviews(folder / f"{name}.jsonl.gz", place_of) for name in ("history", "later"))
    cut = len(history) * 4 // 5
    tuning, final = list(cases_of(cities, history[:cut], history[cut:])), list(cases_of(cities, history, later))
    early = diets(history[:cut])
    print(f"| Model | Trained on | NDCG@10, {len(final)} cases |\n|---|---|---|")
    for name, trainers in peers().items():
        train, diet = max(product(trainers, early), key=lambda it: ndcg(it[0], early[it[1]], tuning, len(hotels)))
        print(f"| {name} | {diet} | {ndcg(train, diets(history)[diet], final, len(hotels)):.4f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with threadpool_limits(1):
        main(Path(sys.argv[1]))
