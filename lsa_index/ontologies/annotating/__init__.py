"""Which concepts does a paragraph name, and which relations does it state?"""
