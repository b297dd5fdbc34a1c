"""What the bundle runs."""

import multiprocessing
import os
import sys

from shapedesk.cli.app import main
from shapedesk.core.folders import cache_folder

if __name__ == "__main__":
    # Otherwise numba would write into the bundle, and matplotlib would list the fonts again at every start.
    os.environ["NUMBA_CACHE_DIR"] = str(cache_folder() / "numba")
    os.environ["MPLCONFIGDIR"] = str(cache_folder() / "matplotlib")
    multiprocessing.freeze_support()  # this program is started again for each worker process
    if sys.argv[1:] == ["--check"]:
        from bundle_check import check

        check()
    else:
        main()
