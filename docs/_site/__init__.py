"""What `python -m docs` needs to turn the code, the lessons and these pages into a site."""

from pathlib import Path

SITE_CODE = Path(__file__).parent
DOCS = SITE_CODE.parent
ROOT = DOCS.parent
SITE = ROOT / "site"
