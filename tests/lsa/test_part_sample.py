from types import SimpleNamespace
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st
from support import essays_of

from lsa_index.core.workers import Workers
from lsa_index.lsa.indexing import relevance
from lsa_index.lsa.indexing.part_sample import sample_of_parts


@given(st.lists(st.lists(st.text("abc", min_size=1, max_size=6), max_size=30), min_size=1))
def test_uneven_parts_give_the_sample_of_one_process(groups):
    essays = [essays_of(*texts) for texts in groups]
    parts = [SimpleNamespace(essays=own.copy) for own in essays]
    with patch.multiple(relevance, SAMPLE_PARAGRAPHS=12, SAMPLE_CHARACTERS=40):
        whole = relevance.paragraph_sample(essay for own in essays for essay in own)
        assert sample_of_parts(parts, Workers()).texts() == whole.texts()
