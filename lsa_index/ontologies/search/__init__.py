"""Which concepts is a text about?"""
