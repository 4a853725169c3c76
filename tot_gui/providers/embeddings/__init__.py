"""Sentence embeddings from a small model that runs on this machine."""

from tot_gui.providers.embeddings.download import DEFAULT_MODEL, fetch, is_ready
from tot_gui.providers.embeddings.encoder import Vectors, embed

__all__ = ["DEFAULT_MODEL", "Vectors", "embed", "fetch", "is_ready"]
