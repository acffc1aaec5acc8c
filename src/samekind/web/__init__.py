"""The page and its JSON API. They call the public Library, and nothing else."""

from samekind.web.access import Access
from samekind.web.app import create_app
from samekind.web.server import Server

__all__ = ["Access", "Server", "create_app"]
