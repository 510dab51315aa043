import json
import subprocess
import sys

import pytest
from hypothesis import settings

from analogfe.data import demo_corpus

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """80 synthetic clips in four classes."""
    return demo_corpus(clips_per_class=20)


@pytest.fixture
def cli(tmp_path):
    """Run the command line in an empty folder. With `--json`, the parsed output is in `.json`."""

    def run(*arguments, code=0, **options):
        command = [sys.executable, "-m", "analogfe", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        done.json = json.loads(done.stdout) if "--json" in arguments and not code else None
        return done

    return run
