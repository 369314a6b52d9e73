"""Reading a feed, for the other scripts in this folder."""

from pathlib import Path
from urllib.request import urlopen


def read(source):
    """Return the text of a file or a URL, whatever shape it has."""
    if "://" not in source:
        return Path(source).read_text(encoding="utf-8")
    with urlopen(source, timeout=30) as response:
        return response.read().decode("utf-8")
