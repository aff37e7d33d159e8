"""Making, revising and reading a site.

The slow steps need no store, so that a route can run them in another process.
"""
