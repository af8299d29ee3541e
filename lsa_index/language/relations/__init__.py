"""Which relations of an ontology does a sentence state, deny or reverse?"""
