"""Holds podfit against recordings. Needs only the standard library."""
