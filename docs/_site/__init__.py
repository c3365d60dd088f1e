"""What `python -m docs` needs to turn the code, the lessons and these pages into a site."""

from pathlib import Path

DOCS = Path(__file__).parent.parent
ROOT = DOCS.parent
