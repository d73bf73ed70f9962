"""Python for the browser: its packages, the lab, and the worker that draws for the book."""
