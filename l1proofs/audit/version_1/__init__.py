"""Certificates of version 1. Nothing here is trusted: the kernel checks the result as version 2."""

from l1proofs.audit.version_1.migration import migrated

__all__ = ["migrated"]
