"""A search service's work: decode JSON documents, index their words and answer queries."""

import json
import random
from collections import Counter, defaultdict

generator = random.Random(1)
VOCABULARY = [f"word{number}" for number in range(8000)]


def make_document(number: int) -> str:
    sections = [
        {"heading": f"part {part}", "text": " ".join(generator.choices(VOCABULARY, k=12))}
        for part in range(generator.randint(1, 5))
    ]
    return json.dumps({"id": number, "sections": sections})


def answer_queries(documents: list[str]) -> int:
    index: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for document in map(json.loads, documents):
        for section in document["sections"]:
            for word in section["text"].split():
                index[word].append((document["id"], section["heading"]))
    total = 0
    for _ in range(1500):
        words = generator.choices(VOCABULARY, k=3)
        hits = Counter(f"{number}#{heading}" for word in words for number, heading in index[word])
        total += len(json.dumps(hits.most_common(10)))
    return total


print([answer_queries([make_document(number) for number in range(5000)]) for _ in range(2)])
