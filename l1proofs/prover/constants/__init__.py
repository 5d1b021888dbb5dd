"""Best constants and convex conjugates."""
