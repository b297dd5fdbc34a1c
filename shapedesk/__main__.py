"""`python -m shapedesk`."""

from shapedesk.cli.app import main

if __name__ == "__main__":
    main()
