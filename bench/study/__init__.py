"""A study: a whole paper's comparison, from one file."""

from bench import make_callable

make_callable(__name__)
