import unittest

from slug import slugify


class SlugTest(unittest.TestCase):
    def test_a_slug_stays_as_it_is(self) -> None:
        self.assertEqual(slugify("winter-salad-2"), "winter-salad-2")
