"""Random instances, trials and the search for counterexamples. All here only proposes."""
