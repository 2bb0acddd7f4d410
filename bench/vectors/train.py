"""Train Goshawk's term vectors.

    python train.py FOLDER TABLE

FOLDER holds what `go run ./vectors` wrote. Each term starts as the teacher's vector of its usual
spelling. Training then draws the summed terms of a comment toward those of the code below it, and
likewise a commit's subject and body, and a word and its definition. The format of TABLE is
described in internal/rank/vectors.
"""

import argparse
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import teacher
from numpy.typing import NDArray
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]
from teacher import Matrix

DIMENSIONS = 256
NEIGHBOURS = 32
# A common term is likelier to be the one that the code uses than a rare one that is a little nearer.
FAVOUR_COMMON = 0.03
BATCH = 1024
HELD_OUT = 0  # the repository that says when to stop
SHARPNESS = 16.0  # the inverse of the softmax's temperature
LEARNING_RATE = 0.22
PULL_TO_TEACHER = 0.004
# The ranker already rewards shared words, so the vectors often have to do without them.
REWORDED = 0.6


@dataclass
class Pairs:
    """Row i of comments describes row i of code; columns are terms."""

    comments: csr_matrix
    code: csr_matrix
    sources: NDArray[np.int64]  # the number of each row's repository

    def rows(self, rows: NDArray[np.int64]) -> "Pairs":
        return Pairs(self.comments[rows], self.code[rows], self.sources[rows])

    def reworded(self, share: float, random: np.random.Generator) -> "Pairs":
        """Give a random share of all terms to one side only, so that others must stand for them."""
        draw = random.random(self.code.shape[1])
        comments = only(self.comments, draw >= share / 2)
        return Pairs(comments, only(self.code, draw <= 1 - share / 2), self.sources)


def only(texts: csr_matrix, terms: NDArray[np.bool_]) -> csr_matrix:
    kept = texts.copy()
    kept.data *= terms[kept.indices]
    kept.eliminate_zeros()
    return kept


def read_pairs(path: Path, columns: dict[str, int]) -> Pairs:
    """The pairs that have a known term on each side."""
    repositories: list[int] = []
    terms: tuple[list[int], list[int]] = ([], [])
    ends = ([0], [0])
    with path.open() as lines:
        for line in lines:
            repository, *texts = line.split("\t")
            repositories.append(int(repository))
            for side, text in enumerate(texts):
                terms[side].extend([columns[t] for t in text.split() if t in columns])
                ends[side].append(len(terms[side]))
    shape = (len(repositories), len(columns))
    comments, code = (
        csr_matrix((np.ones(len(t), np.float32), t, e), shape=shape)
        for t, e in zip(terms, ends, strict=True)
    )
    known = (np.diff(comments.indptr) > 0) & (np.diff(code.indptr) > 0)
    return Pairs(comments, code, np.array(repositories)).rows(np.flatnonzero(known))


def starting_table(spellings: list[str], pairs: Pairs) -> Matrix:
    """The teacher's vectors, reduced to fewer dimensions and shortened for common terms."""
    vectors = teacher.embed(spellings)
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    vectors, _ = normalised(vectors @ axes[:, -DIMENSIONS:])
    uses = np.asarray((pairs.comments + pairs.code).sum(axis=0)).ravel()
    weights = 0.002 / (0.002 + uses / uses.sum())
    table: Matrix = (vectors * weights[:, None]).astype(np.float32)
    return table


def normalised(vectors: Matrix) -> tuple[Matrix, Matrix]:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True) + np.float32(1e-6)
    return vectors / lengths, lengths


def gradient(table: Matrix, pairs: Pairs) -> Matrix:
    """Of the loss of picking each comment's code out of the batch, and the other way round."""
    comments, comment_lengths = normalised(pairs.comments @ table)
    code, code_lengths = normalised(pairs.code @ table)
    errors = np.exp((SHARPNESS * comments) @ code.T)
    errors *= 0.5 / errors.sum(axis=1, keepdims=True) + 0.5 / errors.sum(axis=0, keepdims=True)
    errors[np.diag_indices(len(errors))] -= 1

    def through_norm(slope: Matrix, unit: Matrix, lengths: Matrix) -> Matrix:
        along: Matrix = (slope * unit).sum(axis=1, keepdims=True)
        across: Matrix = (slope - unit * along) / (lengths + np.float32(0.1))
        return across

    total: Matrix = pairs.comments.T @ through_norm(errors @ code, comments, comment_lengths)
    total += pairs.code.T @ through_norm(errors.T @ comments, code, code_lengths)
    return total


def step(table: Matrix, start: Matrix, seen: Matrix, pairs: Pairs) -> None:
    """One step of Adagrad, with one rate for each term, on the terms in a batch."""
    used = np.union1d(pairs.comments.indices, pairs.code.indices)
    rows = table[used]
    slope = gradient(rows, Pairs(pairs.comments[:, used], pairs.code[:, used], pairs.sources))
    seen[used] += np.einsum("ij,ij->i", slope, slope)
    slope *= (LEARNING_RATE / np.sqrt(seen[used]))[:, None]
    rows -= slope
    rows += (start[used] - rows) * (PULL_TO_TEACHER / np.sqrt(1 + seen[used]))[:, None]
    table[used] = rows


def batches(pairs: Pairs, share: float, random: np.random.Generator) -> list[Pairs]:
    """A share of the pairs, in runs from one repository, so that guessing that is not enough."""
    order = np.lexsort((random.random(len(pairs.sources)), pairs.sources))
    order = order[pairs.sources[order] != HELD_OUT]
    runs = order[: len(order) // BATCH * BATCH].reshape(-1, BATCH // 4)
    rows = random.permutation(runs).reshape(-1, BATCH)
    return [pairs.rows(batch) for batch in rows[: int(share * len(rows))]]


def reciprocal_rank(table: Matrix, pairs: Pairs) -> float:
    comments, _ = normalised(pairs.comments @ table)
    code, _ = normalised(pairs.code @ table)
    scores = comments @ code.T
    return float(np.mean(1 / (scores >= scores.diagonal()[:, None]).sum(axis=1)))


def train(start: Matrix, pairs: Pairs, commits: Pairs, senses: Pairs, epochs: int) -> Matrix:
    """Train on all repositories but the first, for as long as the first one gains."""
    random = np.random.default_rng(1)
    held_out = pairs.rows(random.permutation(np.flatnonzero(pairs.sources == HELD_OUT))[:4096])
    reworded = held_out.reworded(1, random)
    table, best, best_score = start.copy(), start, 0.0
    seen = np.full(len(table), 0.02, np.float32)
    for epoch in range(epochs + 1):
        plain, hard = reciprocal_rank(table, held_out), reciprocal_rank(table, reworded)
        print(f"epoch {epoch}: MRR {plain:.4f}, with no shared word {hard:.4f}", flush=True)
        if plain + hard <= best_score:
            break
        best, best_score = table.copy(), plain + hard
        if epoch < epochs:
            texts = batches(pairs, 1, random) + batches(commits, 0.5, random)
            lessons = [batch.reworded(REWORDED, random) for batch in texts]
            lessons += batches(senses, 0.5, random)
            for lesson in random.permutation(len(lessons)):
                step(table, start, seen, lessons[lesson])
    return best


def neighbours(table: Matrix, uses: NDArray[np.int64]) -> NDArray[np.uint8]:
    """For each term, the nearest of those that code uses: two bytes of row, one of cosine."""
    unit, _ = normalised(table)
    in_code = np.flatnonzero(uses >= 15)
    favour = (FAVOUR_COMMON * np.log(np.minimum(uses[in_code], 5000))).astype(np.float32)
    targets = unit[in_code].T.copy()
    packed = np.zeros((len(table), NEIGHBOURS, 3), np.uint8)
    for first in range(0, len(table), BATCH):
        cosines = unit[first : first + BATCH] @ targets
        own = np.arange(first, first + len(cosines))
        merits = cosines + favour
        merits[own[:, None] == in_code] = -1
        nearest = np.argpartition(-merits, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
        order = np.argsort(-np.take_along_axis(merits, nearest, axis=1), axis=1)
        nearest = np.take_along_axis(nearest, order, axis=1)
        row, cosine = in_code[nearest], np.take_along_axis(cosines, nearest, axis=1)
        packed[own] = np.stack([row & 255, row >> 8, cosine.clip(0, 1) * 255], axis=2)
    return packed


def write_table(path: Path, terms: list[str], table: Matrix, near: NDArray[np.uint8]) -> None:
    scale = 127 / np.quantile(np.abs(table), 0.9999)
    quantised = (np.clip(np.rint(table * scale), -127, 127) + 128).astype(np.uint8)
    bounds = np.cumsum([0] + [len(term) for term in terms]).astype("<u4")
    parts = [struct.pack("<I", len(terms)), quantised.tobytes(), near.tobytes(), bounds.tobytes()]
    path.write_bytes(b"".join(parts) + "".join(terms).encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("table", type=Path)
    parser.add_argument("--epochs", type=int, default=3, help="the most passes over the pairs")
    arguments = parser.parse_args()

    words = [line.split() for line in (arguments.folder / "words.tsv").read_text().splitlines()]
    terms = [term for term, _ in words]
    columns = {term: column for column, term in enumerate(terms)}
    pairs, commits, senses = (
        read_pairs(arguments.folder / f"{name}.tsv", columns)
        for name in ("comments", "commits", "senses")
    )
    start = starting_table([spelling for _, spelling in words], pairs)
    table = train(start, pairs, commits, senses, arguments.epochs)
    uses = np.bincount(pairs.code.indices, minlength=len(terms))
    write_table(arguments.table, terms, table, neighbours(table, uses))


if __name__ == "__main__":
    main()
