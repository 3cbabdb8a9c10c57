"""Indexes, searches and checks a folder of plain-text notes."""
