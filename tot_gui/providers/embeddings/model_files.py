"""Which of a model's files this installation can run, and whether they are on this machine."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from tot_gui.errors import EmbeddingModelError
from tot_gui.providers.embeddings.models import DEFAULT_MODEL, source_of

TOKENIZER = "tokenizer.json"
SAFETENSORS = "model.safetensors"
_ONNX = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # the first that exists


class ModelFiles(NamedTuple):
    folder: Path
    network: Path

    @property
    def tokenizer(self) -> Path:
        return self.folder / TOKENIZER

    @property
    def is_onnx(self) -> bool:
        return self.network.suffix == ".onnx"


def is_ready(model: str = DEFAULT_MODEL) -> bool:
    """Whether the model is on this machine, and can run. Uses no network."""
    return local_files(source_of(model)) is not None


def local_files(source: str) -> ModelFiles | None:
    name = _runnable(lambda name: _local_file(source, name) is not None)
    tokenizer = _local_file(source, TOKENIZER)
    return ModelFiles(tokenizer.parent, tokenizer.parent / name) if name and tokenizer else None


def network_name(source: str, has: Callable[[str], bool]) -> str:
    """The file to run, of those that a folder or a repository has."""
    name = _runnable(has)
    if name and has(TOKENIZER):
        return name
    if not name and any(map(has, _ONNX)):
        raise EmbeddingModelError(
            f"{source} needs onnxruntime, which is not installed.",
            "It is not made for Python 3.14 on Intel Macs or macOS 13: use Python 3.13 there.",
        )
    if not name and has(SAFETENSORS):
        raise EmbeddingModelError(
            f"{source} has no ONNX file, so it needs the extra “models”.",
            "Install tot-gui with pip install '.[models]', or choose another model.",
        )
    raise EmbeddingModelError(
        f"{source} holds no embedding model.",
        f"It needs {TOKENIZER} and one of: {', '.join((*_ONNX, SAFETENSORS))}.",
    )


def _runnable(has: Callable[[str], bool]) -> str | None:
    names = [*_ONNX] if find_spec("onnxruntime") else []
    names += [SAFETENSORS] if find_spec("sentence_transformers") else []
    return next(filter(has, names), None)


def _local_file(source: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if Path(source).is_dir():
        return Path(source, name) if Path(source, name).is_file() else None
    try:
        found = try_to_load_from_cache(source, name)
    except ValueError:  # not the name of a repository
        return None
    return Path(found) if isinstance(found, str) else None
