"""Start Splitlens from a checkout: `uv run main.py [FILE]`."""

from splitlens.gui.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
