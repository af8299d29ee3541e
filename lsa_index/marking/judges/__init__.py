"""Judges: for each key point, does an essay state it, miss it or contradict it?"""
