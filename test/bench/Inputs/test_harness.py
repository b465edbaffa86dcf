import json
import os
import sys
import tempfile
import unittest
from argparse import Namespace
from pathlib import Path
from unittest.mock import patch

from secheap_bench import BenchError, builder, race, report, runner, saved, selection, startup
from secheap_bench.contenders import BASELINE, CONTROL, Contender
from secheap_bench.programs import Program
from secheap_bench.ratios import Figure, ratios
from secheap_bench.samples import MEMORY, TIME

MEASURE = Path(os.environ["HELPERS"], "secheap_measure")
TRIVIAL = Path(os.environ["HELPERS"], "secheap_trivial")


def runs(*seconds):
    return {TIME: list(seconds), MEMORY: [1024] * len(seconds)}


def fill_50_mib(then_sleep=0):
    code = f"import time; block = b'x' * (50 << 20); time.sleep({then_sleep})"
    return f'{sys.executable} -c "{code}"'


class Ratios(unittest.TestCase):
    def setUp(self):
        self.samples = {
            "glibc": {"lua": runs(1, 2, 4), "jq": runs(1, 1, 1), "git": runs(1, 1, 1)},
            "other": {"lua": runs(2, 4, 8), "jq": runs(8, 8, 100), "git": runs(50, 50, 50)},
        }
        self.result = ratios(self.samples, "other", TIME)

    def test_drift_cancels(self):
        self.assertEqual(self.result["lua"], Figure(2, 0))

    def test_disturbed_run_shows_only_in_the_spread(self):
        self.assertEqual(self.result["jq"], Figure(8, 23))

    def test_each_set_has_its_geometric_mean(self):
        self.assertAlmostEqual(self.result["allocation"].value, 4)
        self.assertAlmostEqual(self.result["everyday"].value, 50)

    def test_worst_program_is_named(self):
        self.assertRegex(report.as_text(self.samples), r"allocation: worst \| +\| +8.000 jq \|")

    def test_startup_is_a_difference(self):
        self.samples["glibc"]["startup"] = runs(0.001)
        self.samples["other"]["startup"] = runs(0.0013)
        self.assertRegex(report.as_text(self.samples), r"\| other +\| \+0.300 ±0.000 \| \+0 ±0 \|")

    def test_skipped_programs_are_declared(self):
        del self.samples["other"]["jq"]
        self.assertRegex(report.as_text(self.samples), r"(?s)built programs only.*not run")

    def test_saved_results_load(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "results.json")
            saved.save(self.samples, path)
            self.assertEqual(saved.load(path), self.samples)
            self.assertEqual(json.loads(path.read_text())["ratios"]["time"]["other"]["lua"], 2)
            self.assertLess(path.read_text().count("\n"), 30)


class Selection(unittest.TestCase):
    def names(self, sets=None, programs=None):
        return selection.choose_names(Namespace(set=sets, programs=programs, quick=False))

    def test_sets_and_programs_add_up(self):
        self.assertEqual(self.names(["threads"], ["png"]), ["png", "replace-own", "replace-cross"])

    def test_codecs_run_only_when_named(self):
        self.assertNotIn("png", self.names())

    def test_refuses_an_unknown_set(self):
        with self.assertRaisesRegex(BenchError, "unknown: daily"):
            self.names(["daily"])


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
    def compare(self, script, rounds=1, **settings):
        contenders = [BASELINE, Contender("other", {"OTHER": "1"})]
        program = Program("sh", ["sh", "-c", script], **settings)
        return runner.run_all(MEASURE, [program], contenders, rounds)["other"]["sh"]

    def test_takes_a_sample_a_round(self):
        self.assertEqual(len(self.compare("echo same", rounds=2)[TIME]), 2)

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
        self.assertLess(self.compare("true")[MEMORY][0], 5 << 10)
        self.assertGreater(self.compare(fill_50_mib())[MEMORY][0], 50 << 10)

    def test_caps_memory(self):
        with patch.object(race, "MEMORY_CAP_MIB", 40), self.assertRaisesRegex(BenchError, "40 MiB"):
            self.compare(fill_50_mib(then_sleep=60))

    def test_caps_time(self):
        with (
            patch.object(runner, "SECONDS_PER_RUN", 1),
            self.assertRaisesRegex(BenchError, "exit status 142"),
        ):
            self.compare("sleep 60")

    def test_pins_all_but_parallel_programs(self):
        self.compare("[ $(nproc) = 1 ]")
        self.compare(f"[ $(nproc) = {len(os.sched_getaffinity(0))} ]", is_parallel=True)

    def test_rivals_are_stopped_with_their_clients(self):
        # Each server and client lists itself, and ends once it has seen two of the four stopped.
        # Nobody leaves before all have seen that.
        with tempfile.TemporaryDirectory() as folder:
            script = f"""
                cd {folder}; echo /proc/$$/status >>all; : >>seen
                until [ $(grep -l '^State:.T' $(cat all) | wc -l) -ge 2 ]; do :; done
                echo >>seen
                until [ $(wc -l <seen) -ge 4 ]; do :; done"""
            program = Program("sh", ["sh", "-c", script], client=["sh", "-c", script])
            runner.run_round(MEASURE, [(program, BASELINE), (program, CONTROL)])

    def test_client_runs_under_glibc(self):
        self.compare("true", client=["sh", "-c", "echo $OTHER"])

    def test_refuses_different_replies(self):
        with self.assertRaisesRegex(BenchError, "different output"):
            self.compare("true", client=["pwd"])

    def test_failed_client_ends_the_race(self):
        with self.assertRaisesRegex(BenchError, "exit status 3"):
            self.compare("sleep 600", client=["sh", "-c", "exit 3"])

    def test_failed_server_ends_the_race(self):
        with self.assertRaisesRegex(BenchError, "exit status 3"):
            self.compare("exit 3", client=["sleep", "600"])


@patch.multiple(startup, TIMED_SPAWNS=2, WEIGHED_SPAWNS=2)
class Startup(unittest.TestCase):
    def test_takes_a_sample_a_batch(self):
        samples = {}
        startup.run_all(TRIVIAL, [BASELINE, CONTROL], 1, samples)
        sizes = samples[CONTROL.name]["startup"][MEMORY]
        self.assertEqual(len(sizes), startup.BATCHES_PER_ROUND)
        self.assertGreater(min(sizes), 100)

    def test_refuses_a_library_that_does_not_load(self):
        with self.assertRaisesRegex(BenchError, "startup under other"):
            startup.run_all(TRIVIAL, [Contender("other", {"LD_PRELOAD": "/none.so"})], 1, {})


unittest.main()
