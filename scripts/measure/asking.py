"""Times a question to a saved index that is already open.

Usage: python -m measure.asking INDEX QUESTION SECONDS_OF_THE_PEER
"""

import sys
import time

from lsa_index import SavedIndex

if __name__ == "__main__":
    index = SavedIndex.load(sys.argv[1])
    index.ask("What is a router?")
    start = time.perf_counter()
    index.ask(sys.argv[2])
    seconds = time.perf_counter() - start
    print(f"  with the index open: {seconds:.2f} s, {seconds / float(sys.argv[3]):.2f} x release 2")
