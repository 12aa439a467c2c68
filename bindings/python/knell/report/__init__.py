"""Figures and a page from a fit's result or a campaign's table, as `knell-report` makes them.

These modules import one another relatively, and nothing else of knell's, so that `./dev` can run
them from a checkout with no compiled package.
"""
