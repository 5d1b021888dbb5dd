"""Exact numbers and matrices. Nothing here knows of terms."""
