"""The thesis, one script for each section."""
