"""Compare surgeons, and notes, within like operations."""
