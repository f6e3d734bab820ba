"""Node loss and drains, against real taints and real evictions."""

import unittest

from live import PROGRAM

import outage


class Outage(unittest.TestCase):
    def test_generated_cases_agree(self):
        with outage.control_plane() as plane:
            for seed in (2, 3, 4):
                with self.subTest(seed=seed):
                    predicted, real = outage.compare(plane, PROGRAM, seed)
                    self.assertEqual(predicted, real)
                    self.assertTrue(real.missing or real.blocking)
