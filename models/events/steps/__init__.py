"""The steps that are particular to an operation: first which of them a sentence tells, and then by which words."""
