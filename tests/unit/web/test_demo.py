"""The demo's sample data."""

import re
from zipfile import ZipFile

from supervisor.candidates.verify import verify
from supervisor.web.demo.sample import SAMPLE, sample_home


def test_the_sample_verifies_and_names_no_place_of_its_making():
    with sample_home() as home:
        assert verify(home).damaged == []
    with ZipFile(SAMPLE) as packed:
        assert not re.search(
            rb"(?<!/sample)/(tmp|home|root|work|Users)/\w+/", packed.read("rows.sql")
        )
