"""Install, check and remove the model. Fetching its weights is the program's only use of the network."""

import errno
import hashlib
import logging
import os
import shutil
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.onnx_runtime import onnx_runtime
from shapedesk.core.parallel import in_child_process
from shapedesk.core.progress import QUIET, Progress
from shapedesk.extraction.learned.network import DECODER, ENCODER, DamagedModel, model_file, read_graph

REPOSITORY = "facebook/sam2.1-hiera-tiny"
REVISION = "de431c4043854a71d8101e17995dfe596bf101a5"
WEIGHTS = "model.safetensors"
SHA256 = "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"
BYTES = 155_908_064
DOWNLOAD_SIZE = f"{BYTES / 1e6:.0f} MB"

_ROOM = 600_000_000  # bytes, for the weights and the graphs at the height of the conversion
_EXTRA = ("filelock", "huggingface_hub", "onnx", "onnxruntime", "onnxscript", "torch", "transformers")
_WORK, _LOCK = "sam2.1-installing", "sam2.1-installing.lock"
IS_BUNDLE = hasattr(sys, "frozen")  # to which no package can be added
NEEDS_EXTRA = (
    "This copy of shapedesk cannot install the model. To use it, get the larger bundle, which has "
    '"with-model" in its name and opens the same projects. Everything else works without it.'
    if IS_BUNDLE
    else "The model needs some more Python packages. In shapedesk's folder, run "
    '`python3 packaging/start.py model install`, or `pip install ".[model]"` if you installed it with pip.'
)


class ModelState(StrEnum):
    ABSENT = "not installed"
    INSTALLED = "installed"
    DAMAGED = "damaged"
    WITHOUT_RUNTIME = "installed, but onnxruntime is not"


def model_state() -> ModelState:
    """Whether the model can be used. This reads all of it."""
    if not (file := model_file()).is_file():
        return ModelState.ABSENT
    try:
        for graph in (ENCODER, DECODER):
            read_graph(file, graph)
    except DamagedModel:
        return ModelState.DAMAGED
    return ModelState.INSTALLED if find_spec("onnxruntime") else ModelState.WITHOUT_RUNTIME


def has_extra() -> bool:
    """Whether the packages that install the model are there. None of them is imported."""
    return all(map(find_spec, _EXTRA))


def install_model(source: Path | None = None, progress: Progress = QUIET) -> bool:
    """Fetch the weights, or take them from the folder `source`, check them and convert them.

    Returns False if the model was installed already. It appears in one step, at the very end.
    """
    if model_state() == ModelState.INSTALLED:
        return False
    if not has_extra():
        raise ShapedeskError(NEEDS_EXTRA)
    given, target = source and _weights_in(source), model_file()
    try:
        with _work_folder(target.parent, progress) as work:
            if model_state() == ModelState.INSTALLED:  # by the program that this one waited for
                return False
            if (free := shutil.disk_usage(work).free) < _ROOM:
                raise OSError(f"it needs {_ROOM / 1e6:.0f} MB of disk, and {free / 1e6:.0f} MB are free")
            if given:
                progress.begin("Copying the model")
                shutil.copyfile(given, work / WEIGHTS)  # so that what is checked is what is converted
            else:
                progress.begin(f"Downloading the model ({DOWNLOAD_SIZE})", BYTES)
                in_child_process(partial(_download, work), progress)
            _check(work / WEIGHTS, given)
            progress.begin("Preparing the model, which takes about a minute")
            in_child_process(partial(_convert, work, work / target.name), progress)
            with (work / target.name).open("rb+") as written:
                os.fsync(written.fileno())
            progress.check()
            (work / target.name).replace(target)
    except OSError as error:
        raise ShapedeskError(
            f"The model cannot be installed in {target.parent}: {error.strerror or error}."
        ) from error
    return True


def remove_model() -> bool:
    """Delete the model, and return whether there was one. No outline changes."""
    file = model_file()
    try:
        if has_extra() and (file.parent / _WORK).exists():
            with _work_folder(file.parent, QUIET):
                pass  # which clears away what a killed installation left
        was_there = file.is_file()
        if was_there:
            file.unlink()
    except OSError as error:
        raise ShapedeskError(f"{file} cannot be removed: {error.strerror or error}.") from error
    return was_there


@contextmanager
def _work_folder(folder: Path, progress: Progress) -> Iterator[Path]:
    """An empty folder beside the model, for one program at a time. The system frees a killed one's lock."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock, work = FileLock(folder / _LOCK), folder / _WORK
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            progress.begin("Waiting for another installation of the model")
    try:
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir()
        yield work
    finally:
        shutil.rmtree(work, ignore_errors=True)
        lock.release()


def _weights_in(source: Path) -> Path:
    file = source / WEIGHTS if source.is_dir() else source
    if not file.is_file():
        raise ShapedeskError(
            f"There is no {WEIGHTS} in {source}. Get it from https://huggingface.co/{REPOSITORY}."
        )
    if file.stat().st_size != BYTES:
        raise _wrong_weights(file)
    return file


def _check(file: Path, given: Path | None) -> None:
    with file.open("rb") as weights:
        if hashlib.file_digest(weights, "sha256").hexdigest() != SHA256:
            raise _wrong_weights(given)


def _wrong_weights(given: Path | None) -> ShapedeskError:
    return ShapedeskError(
        f"{given or 'What was downloaded'} is damaged, or is not the {WEIGHTS} of {REPOSITORY}, which has "
        f"{BYTES:,} bytes and the SHA-256 {SHA256}. Nothing was installed. Download it again."
    )


def _quieten(**settings: str) -> None:
    """Set up a child process. Hugging Face's libraries read these variables when they are imported."""
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_PROGRESS_BARS="1", **settings)
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())  # its own is the system's, and would outlive a stop


def _download(work: Path, advance: Callable[[int], None]) -> None:
    _quieten(HF_HUB_DISABLE_XET="1")  # plain HTTPS, which keeps no cache or log of its own
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import tqdm

    class Bar(tqdm):
        def update(self, n: Any = 1) -> None:
            advance(int(n))

    try:
        hf_hub_download(
            REPOSITORY,
            WEIGHTS,
            revision=REVISION,
            cache_dir=work,
            local_dir=work,
            token=False,
            tqdm_class=Bar,
        )
    except Exception as error:  # the client has no one class for what can go wrong on the way
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise ShapedeskError(
            "The model cannot be downloaded from huggingface.co. Check the connection and try again. Or get "
            f"{WEIGHTS} from https://huggingface.co/{REPOSITORY} on another computer, and install from the "
            f"folder that holds it. ({type(error.__cause__ or error).__name__})"
        ) from error


def _convert(work: Path, target: Path, _: Callable[[int], None]) -> None:
    _quieten(HF_HUB_OFFLINE="1")
    tempfile.tempdir = str(work)  # so that a stop leaves nothing elsewhere
    onnx_runtime()
    from shapedesk.extraction.learned.conversion import convert

    convert(work, target)
