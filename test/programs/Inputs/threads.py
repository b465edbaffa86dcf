"""Threads build documents that the main thread frees. zlib and hashlib run outside the GIL."""

import hashlib
import json
import random
import zlib
from concurrent.futures import ThreadPoolExecutor


def build(seed: int) -> tuple[list[str], str]:
    rng = random.Random(seed)
    words = [rng.randbytes(rng.randrange(1 << rng.randrange(12))).hex() for _ in range(1000)]
    text = zlib.decompress(zlib.compress(json.dumps(words).encode(), 1))
    return json.loads(text), hashlib.sha256(text).hexdigest()


with ThreadPoolExecutor(8) as pool:
    for words, digest in pool.map(build, range(64)):
        print(sum(map(len, words)), digest)
