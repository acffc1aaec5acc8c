"""The web page and its JSON API, which use only the public `Library`.

`server.py` listens, `app.py` puts the `routes/` together behind `access.py`, and the page is in `static/`.
"""

from samekind.web.access import Access
from samekind.web.app import create_app
from samekind.web.server import Server

__all__ = ["Access", "Server", "create_app"]
