"""Constants of a design, as certified intervals."""
