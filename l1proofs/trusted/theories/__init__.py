"""One module for each theory: its operators and its axioms. `table` lists them."""
