"""Texts to unit vectors."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tot_gui.errors import ProviderError
from tot_gui.providers.embeddings import cache
from tot_gui.providers.embeddings.download import DEFAULT_MODEL, ModelFiles, fetch
from tot_gui.thoughts.control import Control, Progress
from tot_gui.thoughts.text import storable

Vectors = NDArray[np.float32]

_MAX_TOKENS = 256
_MAX_CHARACTERS = 16 * _MAX_TOKENS  # spares the tokenizer what would be cut anyway
_CHARACTERS_PER_ROUND = 12_000  # between looks at Stop, and between writes to the cache
_MAX_THREADS = 8


def embed(
    texts: Sequence[str],
    model: str = DEFAULT_MODEL,
    control: Control | None = None,
    *,
    on_disk: bool = False,
) -> Vectors:
    """One row of length 1 for each text. Fetches the model if a text is not in the cache.

    A vector gives much of its text away, so it outlives the program only with `on_disk`.
    """
    control = control or Control()
    distinct = dict.fromkeys(texts)
    vectors = cache.recall(model, distinct)
    # Texts of like length finish together, which keeps every thread busy.
    missing = sorted((text for text in distinct if text not in vectors), key=len)
    if missing:
        encoder = _encoder(fetch(model, control))
        done = 0
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS), "embed") as pool:
            for some in _rounds(missing):
                message = f"Reading text {done + 1:,} of {len(missing):,}"
                control.report(Progress(message, done, len(missing)))
                made = dict(zip(some, pool.map(encoder.encode, some), strict=True))
                cache.remember(model, made, on_disk=on_disk)
                vectors |= made
                done += len(some)
    rows = np.frombuffer(b"".join(vectors[text] for text in texts), np.float16)
    return rows.reshape(len(texts), -1 if texts else 0).astype(np.float32)


def _rounds(texts: Sequence[str]) -> list[list[str]]:
    rounds: list[list[str]] = []
    room = 0
    for text in texts:
        if room <= 0:
            rounds.append([])
            room = _CHARACTERS_PER_ROUND
        rounds[-1].append(text)
        room -= min(len(text), 4 * _MAX_TOKENS) + 1
    return rounds


class _Encoder:
    def __init__(self, files: ModelFiles) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._network = onnxruntime.InferenceSession(
            str(files.network), options, providers=["CPUExecutionProvider"]
        )
        self._wanted = [each.name for each in self._network.get_inputs()]
        self._tokenizer = Tokenizer.from_file(files.tokenizer).compile()
        self._truncation = Truncation(_MAX_TOKENS)

    def encode(self, text: str) -> bytes:
        """Each text runs alone: a quantised model scales its numbers to the whole batch, so
        in company a text's vector, and with it a ticket's code, would depend on its neighbours.
        """
        head = storable(text[:_MAX_CHARACTERS])
        encoding = self._tokenizer.encode(head, padding=None, truncation=self._truncation)
        ids = np.array([encoding.ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        tokens = self._network.run(None, {name: inputs[name] for name in self._wanted})[0][0]
        mean = tokens.mean(axis=0)
        return bytes((mean / np.linalg.norm(mean)).astype(np.float16).tobytes())


@lru_cache(maxsize=2)
def _encoder(files: ModelFiles) -> _Encoder:
    try:
        return _Encoder(files)
    except Exception as error:  # neither library has a common base for its errors
        raise ProviderError(
            f"The embedding model in {files.tokenizer.parent} cannot be loaded: {error}.",
            "If it was downloaded, delete that folder to fetch it again.",
        ) from error
