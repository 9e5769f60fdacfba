"""What is wrong with a dataset. Calling the package runs `auditing.audit`."""

from bench import make_callable

make_callable(__name__)
