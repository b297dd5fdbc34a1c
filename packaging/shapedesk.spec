# The PyInstaller recipe. bundle.py runs it.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from shapedesk.extraction.learned.network import model_file

sys.path.append(SPECPATH)
from licences import gather

ROOT = Path(SPECPATH).parent
ICON = str(ROOT / "build" / "icon.png")
LICENCES = ROOT / "build" / "licences"
WITH_MODEL = "--model" in sys.argv
# tifffile loads these by name.
TIFF_CODECS = "shared shared_cython imcd ccitt deflate zlib zstd lzma jpeg8 ljpeg jpeg2k webp".split()
# A bundle carries the converted model or none, so it needs nothing that fetches or converts one.
CONVERTERS = ["filelock", "huggingface_hub", "onnx", "onnxscript", "torch", "transformers"]
RUNTIME = ["cv2", "onnxruntime", "rapidocr"]
# Other libraries import these if they find them. readline is under the GPL.
UNUSED = "Cython h5py hypothesis IPython mypy pandas pytest readline statsmodels sympy tkinter".split()
# Files that the hooks bring and nothing loads. Only one icon font is used, and only its licence is carried.
# Qt's GTK theme would bring as much of GTK as the building computer has.
UNUSED_FILES = re.compile(
    r"qtawesome/fonts/(?!materialdesignicons6-)|PySide6/(Qt/)?translations/|.*/__pycache__/"
    r"|.*/libqgtk3\.so|lib(gtk|gdk|atk|atspi|cairo|pango|pixman|epoxy)"
)

found = Analysis(
    [str(ROOT / "packaging" / "entry.py")],
    pathex=[str(ROOT)],
    hiddenimports=[
        *collect_submodules("shapedesk", lambda name: not name.endswith("learned.conversion")),
        *collect_submodules("chardet"),
        *["rapidocr.main"] * WITH_MODEL,  # which its package loads by name
        *(f"imagecodecs._{name}" for name in TIFF_CODECS),
        *(f"matplotlib.backends.backend_{kind}" for kind in ("agg", "pdf", "svg")),
    ],
    datas=[
        *((str(ROOT / name), f"shapedesk/{name}") for name in ("resources", "docs")),
        *collect_data_files("shapedesk"),
        *collect_data_files("chardet"),
        *([(str(model_file()), "shapedesk/model"), *collect_data_files("rapidocr")] if WITH_MODEL else []),
    ],
    excludes=[*UNUSED, *CONVERTERS, *RUNTIME * (not WITH_MODEL)],
    # numba can keep what it compiles only for modules that are real files.
    module_collection_mode={"shapedesk": "py"},
)
files = [each for each in found.binaries + found.datas if not UNUSED_FILES.match(Path(each[0]).as_posix())]
gather({Path(source).resolve() for _, source, _ in [*found.pure, *files] if source}, WITH_MODEL, LICENCES)
archive = PYZ(found.pure)


def program(name, console):
    return EXE(archive, found.scripts, exclude_binaries=True, name=name, console=console, icon=ICON)


# Windows and macOS need one program for the terminal and one that opens without it.
programs = [program("shapedesk", True)]
if sys.platform != "linux":
    programs.append(program("shapedesk-window", False))
folder = COLLECT(*programs, files, name="shapedesk")
if sys.platform == "darwin":
    # The licences go inside, since an application is dragged away from what lies beside it.
    BUNDLE(programs[1], files, Tree(str(LICENCES), "licences"), name="shapedesk.app", icon=ICON)
