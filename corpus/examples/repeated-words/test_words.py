import unittest

from words import repeated


class Repeated(unittest.TestCase):
    def test_order_is_that_of_first_appearance(self):
        self.assertEqual(repeated("b a c a b"), ["b", "a"])

    def test_letter_case_does_not_matter(self):
        self.assertEqual(repeated("The the THE end"), ["the"])

    def test_no_repeats(self):
        self.assertEqual(repeated(""), [])

    def test_a_long_text(self):
        words = [f"w{number}" for number in range(600)]
        self.assertEqual(repeated(" ".join(words + words[::-3])), words[2::3])
