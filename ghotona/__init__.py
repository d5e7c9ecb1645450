"""Ghotona finds gatherings, never people, in Bengali and Banglish social posts."""
