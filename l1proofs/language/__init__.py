"""The front end: models in sympy, and the translation to plain terms."""
