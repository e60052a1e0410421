"""Installing as the guide says, into clean environments outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.builder.courses import contents

ROOT = Path(__file__).parents[2]
PACKAGES = ("mdp_core", "mdp_kit", "mdp_lesson")
CLEAN = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=CLEAN, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository, with the litter that a checkout gathers."""
    folder = tmp_path_factory.mktemp("repository")
    names = call("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0")
    for name in [name for name in names if (ROOT / name).is_file()]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    (folder / "mdp_lesson/web/node_modules").mkdir()
    (folder / "mdp_lesson/web/node_modules/litter.js").touch()
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.org")
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        call(*git, *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", repository, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_three_packages_whole_and_nothing_else(wheel, repository):
    names = {name for name in ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert names == set(call("git", "ls-files", *PACKAGES, cwd=repository).splitlines())
    assert "mdp_lesson/starter/.github/workflows/pages.yml" in names


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_builds_the_same_site(source, wheel, repository, site, tmp_path):
    call(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": tmp_path / "env"}))
    what = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    pip = (sys.executable, "-m", "pip", "--python", tmp_path / "env")
    call(*pip, "install", "--no-compile", what, cwd=tmp_path)

    if source == "wheel":
        call(scripts / "mdp-lesson", "new", "mine", cwd=tmp_path)
        call(scripts / "mdp-lesson", "build", "mine", "--strict", cwd=tmp_path)
        assert '"course":"mine-' in (tmp_path / "site/index.html").read_text("utf-8")
        assert contents(tmp_path / "site").keys() == contents(site).keys()
    else:
        call(scripts / "mdp-lesson", "build", cwd=tmp_path)
        assert contents(tmp_path / "site") == contents(site)
