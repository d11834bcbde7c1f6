"""Fine-tunes a transformer on the labelled opinions, then has it label plain reviews for `betterstay train`."""

import argparse
import gzip
import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import AutoModel, AutoTokenizer

BASE_MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
WRITTEN = Path(__file__).parent.parent / "models" / "sentences.txt"
POLARITIES = ["positive", "negative", "neutral"]
# Each set marks terms by its own rules, so each has its own output. ROAST marks fewer than the dense sets do.
ROAST, DENSE, OTHER = range(3)
ENDS, JOINS, POLARITY = slice(0, 3), 3, slice(4, 7)
IGNORED = -100
BATCH_TOKENS = 500
LEARNING_RATE = 7e-5
FROZEN_LAYERS = 1
FAINTEST_TERM = 0.04
WORD = re.compile(r"\w+|[^\w\s]")

Json = dict[str, Any]


@dataclass
class Example:
    text: str
    mentions: list[Json] = field(default_factory=list)
    convention: int = DENSE
    words: list[tuple[int, int]] = field(default_factory=list)
    pieces: list[int] = field(default_factory=list)
    first_pieces: list[int] = field(default_factory=list)


class Teacher(nn.Module):
    """Says of each word whether it ends a term, whether it joins the next word in one, and its polarity."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL)
        self.encoder = AutoModel.from_pretrained(BASE_MODEL, attention_dropout=0.0)
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.transformer.layer[:FROZEN_LAYERS].requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.dim, POLARITY.stop)

    def encode(self, example: Example) -> Example:
        example.words = [word.span() for word in WORD.finditer(example.text)]
        encoded = self.tokenizer([example.text[a:b] for a, b in example.words], is_split_into_words=True)
        owners = encoded.word_ids()
        example.pieces = encoded["input_ids"]
        example.first_pieces = [owners.index(word) if word in owners else 0 for word in range(len(example.words))]
        return example

    def forward(self, batch: list[Example]) -> list[Tensor]:
        pieces = nn.utils.rnn.pad_sequence([torch.tensor(example.pieces) for example in batch], batch_first=True)
        scores = self.head(self.encoder(pieces, attention_mask=pieces != 0).last_hidden_state).float()
        return [row[example.first_pieces] for row, example in zip(scores, batch, strict=True)]


def rows(path: Path) -> list[Json]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def written() -> Iterator[Example]:
    for line in WRITTEN.read_text(encoding="utf-8").splitlines():
        example = Example("")
        for plain, sign, term in re.findall(r"([^\[]*)(?:\[(.)(.*?)\])?", line):
            start = len(example.text) + len(plain)
            example.text += plain + term
            if term:
                polarity = POLARITIES["+-=".index(sign)]
                example.mentions.append({"start": start, "end": len(example.text), "polarity": polarity})
        if line and not line.startswith("#"):
            yield example


def labelled(folder: Path, name: str, convention: int) -> list[Example]:
    """A set without the part that `betterstay train` holds out."""
    found = enumerate(rows(folder / "train" / f"{name}.jsonl.gz"))
    return [Example(row["text"], row["mentions"], convention) for at, row in found if at // 20 % 8 != 0]


def batches(examples: list[Example]) -> list[list[Example]]:
    """Examples of like length together, so that little is padding."""
    found: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.pieces)):
        if found[-1] and len(example.pieces) * (len(found[-1]) + 1) > BATCH_TOKENS:
            found.append([])
        found[-1].append(example)
    random.shuffle(found)
    return found


def loss(example: Example, scores: Tensor) -> Tensor:
    ends, joins = torch.zeros(len(scores)), torch.zeros(len(scores))
    polarities = torch.full((len(scores),), IGNORED)
    for mention in example.mentions:
        inside = [at for at, (a, b) in enumerate(example.words) if mention["start"] < b and a < mention["end"]]
        ends[inside[-1:]], joins[inside[:-1]] = 1, 1
        if mention["polarity"]:
            polarities[inside[-1:]] = POLARITIES.index(mention["polarity"])
    return (
        binary_cross_entropy_with_logits(scores[:, example.convention], ends, reduction="sum")
        + binary_cross_entropy_with_logits(scores[:, JOINS], joins, reduction="sum")
        + cross_entropy(scores[:, POLARITY], polarities, ignore_index=IGNORED, reduction="sum")
    )


def fine_tune(teacher: Teacher, folder: Path) -> None:
    hotels = labelled(folder, "roast-hotels", ROAST) + labelled(folder, "snippext-hotels", DENSE) + [*written()] * 2
    # Complaints are scarce in the hotel sets, so they are borrowed from the others.
    others = [
        example
        for name in ("mams-restaurants", "roast-phones", "huliu-products")
        for example in labelled(folder, name, OTHER)
        if any(mention["polarity"] == "negative" for mention in example.mentions)
    ]
    random.shuffle(others)
    steps = []
    for examples in (hotels + others[:2200], hotels + others[2200:3400]):
        random.shuffle(examples)
        steps += batches([example for example in map(teacher.encode, examples) if 2 < len(example.pieces) < 100])
    groups = [{"params": teacher.encoder.parameters()}, {"params": teacher.head.parameters()}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    peaks = [LEARNING_RATE, LEARNING_RATE * 15]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, peaks, len(steps), pct_start=0.08, anneal_strategy="linear", cycle_momentum=False
    )
    teacher.train()
    for step, batch in enumerate(steps):
        with torch.autocast("cpu", dtype=torch.bfloat16):
            scores = teacher(batch)
        total = torch.stack(list(map(loss, batch, scores))).sum() / BATCH_TOKENS
        torch.autograd.backward(total)
        nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if step % 50 == 0:
            print(f"step {step} of {len(steps)}: loss {total.item():.3f}", flush=True)


def shingles(text: str) -> set[str]:
    words = re.findall(r"[a-z]+", text.lower())
    return {" ".join(words[at : at + 9]) for at in range(len(words) - 8)}


def unlabelled(reviews: Path, folder: Path) -> Iterator[Example]:
    """Sentences of reviews in a seeded order, without any review that a labelled set, test or not, draws on."""
    taken = {
        part for path in folder.glob("*/*hotels*.jsonl.gz") for row in rows(path) for part in shingles(row["text"])
    }
    texts = [review["text"] for review in rows(reviews)]
    random.Random(0).shuffle(texts)
    for text in texts:
        # Long reviews are mostly narrative, which teaches little for what it costs.
        if len(text) < 1000 and taken.isdisjoint(shingles(text)):
            yield from (Example(part) for part in re.split(r"(?<=[.!?])(?:\s+|(?=[A-Z]))", text) if 8 < len(part) < 260)


def guesses(example: Example, scores: Tensor) -> Iterator[Json]:
    ends, joins = scores[:, ENDS].sigmoid().tolist(), scores[:, JOINS].tolist()
    for last, chances in enumerate(ends):
        if max(chances[ROAST], chances[DENSE]) > FAINTEST_TERM:
            first = last
            # `joins` is near zero outside terms, so it is weighed against this term's own chance.
            while first > 0 and torch.tensor(joins[first - 1]).sigmoid() > max(0.5 * chances[ROAST], 0.15):
                first -= 1
            yield {
                "start": example.words[first][0],
                "end": example.words[last][1],
                "term_chances": [round(chances[convention], 3) for convention in (ROAST, DENSE)],
                "polarity_chances": [round(chance, 3) for chance in scores[last, POLARITY].softmax(0).tolist()],
            }


def label(teacher: Teacher, examples: Iterator[Example], count: int, output: Path) -> None:
    teacher.eval().bfloat16()
    with gzip.open(output, "wt", encoding="utf-8") as lines, torch.inference_mode():
        for _ in range(0, count, 2000):
            chunk = [teacher.encode(example) for _, example in zip(range(2000), examples, strict=False)]
            for batch in filter(None, batches(chunk)):
                for example, scores in zip(batch, teacher(batch), strict=True):
                    print(json.dumps({"text": example.text, "mentions": list(guesses(example, scores))}), file=lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opinions", type=Path, help="the folder that holds train/ and lexicons/")
    parser.add_argument("reviews", type=Path, help="gzipped JSON Lines with a `text` in each")
    parser.add_argument("output", type=Path, help="where to write the labels, gzipped")
    parser.add_argument("--sentences", type=int, default=44_000)
    parser.add_argument("--checkpoint", type=Path, default=Path("teacher.pt"), help="reused if it exists")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random.seed(0)
    teacher = Teacher()
    if args.checkpoint.exists():
        teacher.load_state_dict(torch.load(args.checkpoint))
    else:
        fine_tune(teacher, args.opinions)
        torch.save(teacher.state_dict(), args.checkpoint)
    random.seed(0)
    label(teacher, unlabelled(args.reviews, args.opinions), args.sentences, args.output)


if __name__ == "__main__":
    main()
