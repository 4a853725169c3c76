"""A model's two files: finding them on this machine, and fetching them once."""

import io
import threading
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, NamedTuple

from tot_gui.errors import InputError, ProviderError
from tot_gui.thoughts.control import Control, Progress

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_TOKENIZER = "tokenizer.json"
_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # the first that exists
_ANSWER_SECONDS = 8
_POLL_SECONDS = 0.1


class ModelFiles(NamedTuple):
    network: Path
    tokenizer: Path


def is_ready(model: str = DEFAULT_MODEL) -> bool:
    """Whether the model is on this machine. Uses no network."""
    return _local_files(model) is not None


def fetch(model: str = DEFAULT_MODEL, control: Control | None = None) -> ModelFiles:
    """The files of a folder or of a Hugging Face repository, downloaded if need be."""
    if files := _local_files(model):
        return files
    if Path(model).is_dir():
        raise ProviderError(
            f"The folder {model} holds no embedding model.",
            f"It needs {_TOKENIZER} and one of: {', '.join(_NETWORKS)}.",
        )
    if Path(model).is_absolute() or model.startswith((".", "~")):
        raise InputError(f"There is no folder {model}.", "Name a folder, or a repository.")
    download = _Download(model, control or Control())
    try:
        return download.result()
    except OSError as error:
        raise ProviderError(
            f"The embedding model {model} could not be downloaded ({str(error).rstrip('.')}).",
            "Check the connection and try again.",
        ) from error


def _local_files(model: str) -> ModelFiles | None:
    network = next(filter(None, (_local_file(model, name) for name in _NETWORKS)), None)
    tokenizer = _local_file(model, _TOKENIZER)
    return ModelFiles(network, tokenizer) if network and tokenizer else None


def _local_file(model: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if Path(model).is_dir():
        return Path(model, name) if Path(model, name).is_file() else None
    try:
        found = try_to_load_from_cache(model, name)
    except ValueError:  # not the name of a repository
        return None
    return Path(found) if isinstance(found, str) else None


class _Download:
    """Runs on a thread of its own, so that Stop works even while the connection hangs."""

    def __init__(self, model: str, control: Control) -> None:
        self._model, self._control = model, control
        self._progress = Progress("Looking for the embedding model")
        self._outcome: Future[ModelFiles] = Future()
        threading.Thread(target=self._run, name="model download", daemon=True).start()

    def result(self) -> ModelFiles:
        while not wait([self._outcome], _POLL_SECONDS).done:
            self._control.report(self._progress)
        self._control.check()
        return self._outcome.result()

    def _run(self) -> None:
        try:
            network = next(filter(self._exists, _NETWORKS), None)
            if network is None:
                raise FileNotFoundError("it has no ONNX file")
            self._outcome.set_result(ModelFiles(self._get(network), self._get(_TOKENIZER)))
        except Exception as error:
            self._outcome.set_exception(OSError(str(error).partition("\n")[0] or repr(error)))

    def _exists(self, name: str) -> bool:
        """One request with no retries: offline, the download itself would keep trying."""
        from huggingface_hub import get_hf_file_metadata, hf_hub_url
        from huggingface_hub.errors import EntryNotFoundError

        try:
            get_hf_file_metadata(hf_hub_url(self._model, name), timeout=_ANSWER_SECONDS)
        except EntryNotFoundError:
            return False
        return True

    def _get(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.utils.tqdm import tqdm

        advance = self._advance

        class Bar(tqdm):
            def __init__(self, **options: Any) -> None:
                options |= {"disable": False, "file": io.StringIO()}
                super().__init__(**options)  # type: ignore[no-untyped-call]

            def update(self, n: float | None = 1) -> None:
                self.n += int(n or 0)
                advance(self.n, self.total or 0)

        return Path(hf_hub_download(self._model, name, tqdm_class=Bar))

    def _advance(self, done: int, total: int) -> None:
        self._control.check()
        message = f"Downloading the embedding model, once: {done / 1e6:.0f} of {total / 1e6:.0f} MB"
        self._progress = Progress(message, done // 1000, total // 1000)
