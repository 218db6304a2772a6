"""`python -m morphlib`."""

from morphlib.cli import main

if __name__ == "__main__":
    main()
