"""Matching by meaning, for text that has no key: encode it, retrieve near names, apply the guards, and rank."""
