#!/usr/bin/env python3
"""The held-out RMSE of Cornac's SVD at its defaults, to set beside FunkSVD's in `betterstay evaluate`.

Usage: betterstay export | cornac_svd.py CUT
"""

import json
import math
import sys
from statistics import mean
from typing import Any

import cornac

cut = sys.argv[1]
rated = [row for row in map(json.loads, sys.stdin) if "rating" in row and "date" in row and not row.get("hidden")]
rated.sort(key=lambda review: review["date"])
# Only a guest's latest review of a hotel is kept, and each anonymous review is a guest of its own.
known = {(row.get("user", (row["id"],)), row["hotel"]): row["rating"] for row in rated if row["date"] < cut}
train = cornac.data.Dataset.from_uir([(*pair, rating) for pair, rating in known.items()], seed=1)
model = cornac.models.SVD(seed=1).fit(train)


def error(review: dict[str, Any]) -> float:
    guest, hotel = train.uid_map.get(review.get("user")), train.iid_map.get(review["hotel"])
    if guest is not None and hotel is not None:
        stars = model.score(guest, hotel)
    else:
        stars = model.global_mean
        stars += 0 if guest is None else model.u_biases[guest]
        stars += 0 if hotel is None else model.i_biases[hotel]
    return float(min(max(stars, 1), 5) - review["rating"])


print(f"RMSE {math.sqrt(mean(error(review) ** 2 for review in rated if review['date'] >= cut)):.3f}")
