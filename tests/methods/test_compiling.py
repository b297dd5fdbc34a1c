import subprocess
import sys

SCRIPT = """
from shapedesk.core.compiled import kernel
from shapedesk.core.progress import Progress
from shapedesk.methods.waiting import compiling

@kernel
def double(number):
    return 2 * number

print(compiling(lambda: double(21), Progress(on_remark=lambda text: print(text.split()[0]))))
"""


def test_compiling_is_announced_and_done_once_unless_its_cache_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "machine code"))
    (tmp_path / "script.py").write_text(SCRIPT)

    def said():
        return subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True).split()

    assert said() == ["Compiling", "42"]
    for file in tmp_path.glob("machine code/*/*"):
        file.write_bytes(file.read_bytes()[:40])
    assert said() == ["Compiling", "42"]
    assert said() == ["42"]
