"""All that draws: a folder for each page, and `frame`, `server`, `charts` and `text`, which they share."""

from pathlib import Path

# A wheel carries app.py, pages/ and sample_data/ inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).parent
SITE = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent
