"""Turning a certificate, which argues backwards from the negated goal, into a chain that reads forwards."""
