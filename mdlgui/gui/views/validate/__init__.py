"""Validate: how sure is that?"""
