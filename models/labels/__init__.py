"""Label records, and their files and markup, for both jobs."""
