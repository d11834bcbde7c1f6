"""Trains the model that Cornac's server is timed with. Usage: train_cornac.py RATINGS_JSON MODEL_FOLDER"""

import json
import sys
from pathlib import Path

import cornac


def main(ratings: Path, folder: Path) -> None:
    triples = [tuple(row) for row in json.loads(ratings.read_text())]
    model = cornac.models.BPR(k=32, max_iter=20, seed=1).fit(cornac.data.Dataset.from_uir(triples))
    model.save(str(folder), save_trainset=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
