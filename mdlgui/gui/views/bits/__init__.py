"""Bits and evidence: why that one?"""
