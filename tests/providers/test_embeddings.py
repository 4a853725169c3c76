import shutil
import time

import numpy as np
import pytest

from tests.desks import hub, real_model
from tot_gui.errors import ProviderError, StoppedError
from tot_gui.providers import embeddings
from tot_gui.providers.embeddings import cache, download
from tot_gui.thoughts.control import Control

_FILES = {"onnx/model.onnx": b"n" * 30_000_000, "tokenizer.json": b"{}"}


def test_a_download_reports_its_megabytes_and_happens_once(monkeypatch, tmp_path):
    monkeypatch.setattr(download, "_POLL_SECONDS", 0.001)
    seen = []
    with hub(monkeypatch, tmp_path, _FILES):
        assert not embeddings.is_ready()
        files = embeddings.fetch(control=Control(seen.append))
    assert files.network.stat().st_size == 30_000_000
    assert any("of 30 MB" in each.message and each.total == 30_000 for each in seen)
    assert embeddings.fetch() == files  # the hub is gone by now


def test_a_download_can_be_stopped(monkeypatch, tmp_path):
    control = Control()
    control.stop()
    with hub(monkeypatch, tmp_path, _FILES):
        with pytest.raises(StoppedError):
            embeddings.fetch(control=control)
        while any(t.name == "model download" for t in download.threading.enumerate()):
            time.sleep(0.01)
    assert not embeddings.is_ready()


@pytest.mark.parametrize(("files", "cause"), [({}, "503"), ({"README": b"x"}, "no ONNX file")])
def test_a_failed_download_names_its_cause(monkeypatch, tmp_path, files, cause):
    with hub(monkeypatch, tmp_path, files), pytest.raises(ProviderError, match=cause):
        embeddings.fetch()


def test_a_folder_without_a_sound_model_is_refused(tmp_path):
    with pytest.raises(ProviderError, match="holds no embedding model"):
        embeddings.embed(["x"], str(tmp_path))
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(ProviderError, match="cannot be loaded"):
        embeddings.embed(["x"], str(tmp_path))


def test_vectors_follow_meaning_and_ignore_their_neighbours(tmp_path):
    files = real_model()
    texts = ["My parcel is late", "The delivery has not come", "Reset my password", "\ud800" * 9999]
    vectors = embeddings.embed(texts)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-2)
    assert vectors[0] @ vectors[1] > 0.2 + vectors[0] @ vectors[2]
    shutil.copy(files.network, tmp_path / "model.onnx")
    shutil.copy(files.tokenizer, tmp_path / "tokenizer.json")
    assert (embeddings.embed(texts[:1], str(tmp_path)) == vectors[:1]).all()


def test_only_vectors_that_were_asked_to_outlive_the_program():
    cache.remember("model", {"example": b"ab"}, on_disk=True)
    cache.remember("model", {"ticket": b"cd"}, on_disk=False)
    cache.forget_recent()
    assert cache.recall("model", ["example", "ticket"]) == {"example": b"ab"}
    assert cache.recall("another", ["example"]) == {}
