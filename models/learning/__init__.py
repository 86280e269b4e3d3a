"""Hashed features, linear models, and how a model is adapted, scored and stored."""
