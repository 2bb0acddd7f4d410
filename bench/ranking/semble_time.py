"""Print semble's warm CPU time for a search on the files set, for comparison with `ranking score files`.

    python semble_time.py DATA CHECKOUTS [EVERY]

This is its BM25 search and reranking only. The embedding of the query and the vector search are
left out, so no model is needed, and semble as shipped takes longer.
"""

import csv
import importlib
import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


class NoModel:
    """Stands in for the embedding model while the index is built."""

    dim = 1

    def encode(self, texts: list[str], **_: object) -> NDArray[np.float32]:
        return np.ones((len(texts), self.dim), np.float32)


def main() -> None:
    data, checkouts = Path(sys.argv[1]) / "files", Path(sys.argv[2]) / "files"
    every = int(sys.argv[3]) if len(sys.argv) > 3 else 1
    # Imported by name, so that checking this file does not need the peer installed.
    create = importlib.import_module("semble.index.create")
    searching = importlib.import_module("semble.search")
    vars(searching)["_search_semantic"] = lambda *_: []

    queries = [json.loads(line) for line in (data / "queries.jsonl").read_text().splitlines()]
    repositories = list(
        csv.DictReader((data / "repos.tsv").read_text().splitlines(), delimiter="\t")
    )
    medians = []
    for repository in repositories[::every]:
        root = (checkouts / repository["name"] / repository["root"]).resolve()
        bm25, _, chunks, _ = create.create_index_from_path(root, NoModel(), display_root=root)
        for query in (q["query"] for q in queries if q["repo"] == repository["name"]):
            times = []
            for _ in range(4):
                start = time.process_time()
                searching.search(query, None, None, bm25, chunks, 10, alpha=0.0)
                times.append(time.process_time() - start)
            medians.append(1000 * statistics.median(times[1:]))
    print(f"ms, asked again: {statistics.mean(medians):.3f} of {len(medians)}")


if __name__ == "__main__":
    main()
