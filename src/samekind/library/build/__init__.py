"""Writing a new generation of a library from its sources, by a fit or by an update."""
