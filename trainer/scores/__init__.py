"""Measures of how right the answers are."""
