"""Data: what did it read?"""
