import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

LIBRARY = Path("/usr/share/inform6/library")


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    if not (shutil.which("inform6") and LIBRARY.is_dir()):
        pytest.skip("Inform 6 and its library are not installed")

    @cache
    def compile_story(source, version=5):
        source = Path(__file__).parent / source
        story = tmp_path_factory.mktemp("story") / f"{source.stem}.z{version}"
        command = ["inform6", f"-v{version}", "-~S", f"+include_path={LIBRARY}", source.name, story]
        result = subprocess.run(command, cwd=source.parent, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout
        return story

    return compile_story


@pytest.fixture
def hazards(compiled):
    return compiled("hazards.inf")
