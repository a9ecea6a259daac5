"""Files that ship with Splitlens: sample tables, walkthroughs, icons and the JSON Schema."""

from pathlib import Path

FOLDER = Path(__file__).parent
