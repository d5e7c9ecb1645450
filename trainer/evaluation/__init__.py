"""Judges the detector on labelled posts."""
