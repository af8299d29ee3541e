"""Which paragraphs address a question?"""
