import json
import os
import sys
import tempfile
import unittest
from pathlib import Path

from secheap_bench import BenchError, builder, report
from secheap_bench.contenders import BASELINE, Contender
from secheap_bench.programs import Program
from secheap_bench.ratios import MEAN, Ratio, ratios
from secheap_bench.runner import Sample, run_all, run_once

MEASURE = Path(os.environ["MEASURE"])


def runs(*seconds):
    return [Sample(value, 1024) for value in seconds]


class Ratios(unittest.TestCase):
    def setUp(self):
        self.samples = {
            "glibc": {"a": runs(1, 2, 4), "b": runs(1, 1, 1)},
            "other": {"a": runs(2, 4, 8), "b": runs(8, 8, 100)},
        }
        self.result = ratios(self.samples, "other", lambda sample: sample.seconds)

    def test_drift_cancels(self):
        self.assertEqual(self.result["a"], Ratio(2, 0))

    def test_disturbed_run_shows_only_in_the_spread(self):
        self.assertEqual(self.result["b"], Ratio(8, 23))

    def test_mean_is_geometric(self):
        self.assertAlmostEqual(self.result[MEAN].value, 4)

    def test_synthetic_programs_stay_out_of_the_mean(self):
        self.samples["glibc"]["replace-own"] = runs(1, 1, 1)
        self.samples["other"]["replace-own"] = runs(50, 50, 50)
        self.assertAlmostEqual(ratios(self.samples, "other", lambda s: s.seconds)[MEAN].value, 4)

    def test_skipped_programs_are_declared(self):
        del self.samples["other"]["b"]
        self.assertRegex(report.as_text(self.samples), r"(?s)built programs only.*not run")

    def test_saved_results_load(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "results.json")
            path.write_text(report.as_json(self.samples))
            self.assertEqual(report.load(path), self.samples)

    def test_reports(self):
        self.assertRegex(report.as_text(self.samples), r"\| a +\| +2.00 s \| +2.00 ±0.00 \|")
        results = json.loads(report.as_json(self.samples))
        self.assertEqual(results["ratios"]["time"]["other"]["a"], {"value": 2, "spread": 0})


class Builder(unittest.TestCase):
    def test_rebuilds_only_when_an_input_changes(self):
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "source")

            def build(text):
                source.write_text(text)
                return builder.cached(Path(folder), ["sort", str(source)], [source])

            build("one\n").write_text("kept")
            self.assertEqual(build("one\n").read_text(), "kept")
            self.assertEqual(build("two\n").read_text(), "two\n")


class Runner(unittest.TestCase):
    def compare(self, script):
        contenders = [BASELINE, Contender("other", {"OTHER": "1"})]
        return run_all(MEASURE, [Program("sh", ["sh", "-c", script])], contenders, rounds=2)

    def test_takes_a_sample_a_round(self):
        self.assertEqual(len(self.compare("echo same")["other"]["sh"]), 2)

    def test_refuses_different_output(self):
        with self.assertRaisesRegex(BenchError, "sh under other: different output"):
            self.compare("echo $OTHER")

    def test_refuses_a_failure(self):
        with self.assertRaisesRegex(BenchError, "sh under other: exit status 1"):
            self.compare("exit $OTHER")

    def test_refuses_a_warning(self):
        with self.assertRaisesRegex(BenchError, "warning"):
            self.compare("echo warning >&2")

    def test_peak_memory_is_the_programs_own(self):
        def peak_mib(*command):
            return run_once(MEASURE, Program("", list(command)), BASELINE)[0].peak_kib / 1024

        self.assertLess(peak_mib("true"), 5)
        self.assertGreater(peak_mib(sys.executable, "-c", "b'x' * (50 << 20)"), 50)


unittest.main()
