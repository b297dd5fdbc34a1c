"""What the bundle runs."""

import multiprocessing

from shapedesk.cli.app import main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # the fdasrsf engine starts this program again for each of its workers
    main()
