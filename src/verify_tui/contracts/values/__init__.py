"""Quantities, dates, places and sums, read and compared by code."""
