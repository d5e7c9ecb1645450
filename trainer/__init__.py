"""Fitting, evaluation, the model registry, refresh and the sentiment studies."""
