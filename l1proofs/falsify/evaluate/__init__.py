"""Terms in floats, and the proposals that the exact recheck is handed."""
