"""The slides, one script for each section."""
