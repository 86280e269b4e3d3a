"""The facts of a case: one value for each thing that an audit asks, with the words behind it."""
