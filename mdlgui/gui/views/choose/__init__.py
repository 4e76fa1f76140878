"""Choose: which model?"""
