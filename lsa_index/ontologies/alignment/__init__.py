"""Which classes of several ontologies are related, or the same?"""
