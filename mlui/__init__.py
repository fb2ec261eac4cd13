"""What the pages share: controls, cache, charts, text, the report and the launcher."""

from pathlib import Path

# A wheel carries app.py, pages/ and sample_data/ inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).parent
SITE = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent
