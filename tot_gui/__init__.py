"""A desktop debugger for Tree of Thoughts and Graph of Thoughts searches.

The names in `__all__` are the public API. Every submodule is private and may change.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
