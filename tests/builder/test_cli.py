"""The commands, as typed."""

import os
import re
import shutil
import signal
import socket
import subprocess
import tomllib

import pytest

from mdp_lesson import cache
from mdp_lesson.cli import main
from mdp_lesson.course import SHIPPED
from tests.builder.courses import COMMAND, Draft, contents, run


@pytest.fixture
def command(capsys):
    """Runs the command line in this process, and gives its exit code and all that it said."""

    def call(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            code = exit.code
        return code, "".join(capsys.readouterr())

    return call


def test_help_names_every_command_and_option(command):
    for arguments, names in {
        (): ["build", "serve", "new", "labels"],
        ("build",): ["COURSE", "--out", "--offline", "--strict"],
        ("serve",): ["COURSE", "--port"],
    }.items():
        code, said = command(*arguments, "--help")
        assert code == 0 and all(name in said for name in names)


def test_no_command_builds_the_shipped_lesson_and_says_so_inside_a_course(draft, site):
    done = run(cwd=draft.folder)
    assert done.returncode == 0 and "For the course in this folder, add `.`" in done.stderr
    assert contents(draft.folder / "site") == contents(site)


def test_stale_claims_are_named_and_fail_only_a_strict_build(command, draft, tmp_path):
    draft.edit("facts/index.py", "< 7", "< 3")
    named = f"{draft.place('en/index.md', 'claim:is_small')}: the claim `is_small` no longer holds"
    code, said = command("build", draft.folder, "--out", tmp_path / "out", "--strict")
    assert code == 1 and named in said and not (tmp_path / "out").exists()
    code, said = command("build", draft.folder, "--out", tmp_path / "out")
    assert code == 0 and named in said and (tmp_path / "out/index.html").exists()


def test_a_mistake_leaves_the_last_site_and_the_course_as_they_were(command, draft, tmp_path):
    course = contents(draft.folder)
    command("build", draft.folder, "--out", tmp_path / "out")
    assert contents(draft.folder) == course
    before = contents(tmp_path / "out")
    draft.edit("zh/more.md", "$10$", "$\\ten$")
    code, said = command("build", draft.folder, "--out", tmp_path / "out")
    assert code == 1 and said.startswith(draft.place("zh/more.md", "\\ten"))
    assert contents(tmp_path / "out") == before


def test_trouble_with_the_machine_is_one_sentence(command, draft, tmp_path):
    file = draft.folder / "course.toml"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for arguments, cause in {
            ("build", tmp_path / "nothing"): "there is no such folder",
            ("build", tmp_path): "it has no course.toml",
            ("build", draft.folder, "--out", file / "site"): "cannot write here",
            ("new", file): "cannot write here",
            ("serve", draft.folder, "--port", port): f"Cannot serve on port {port}",
        }.items():
            code, said = command(*arguments)
            assert code == 1 and cause in said and said.count("\n") == 1


def test_ctrl_c_stops_a_build_quietly(draft, tmp_path):
    draft.write("facts/index.py", "import time\nprint('slow', flush=True)\ntime.sleep(60)\n")
    arguments = [*COMMAND, "build", draft.folder, "--out", tmp_path / "out"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as build:
        build.stdout.readline()
        build.send_signal(signal.SIGINT)
        assert (build.wait(20), build.stderr.read().strip()) == (130, b"Stopped.")
    assert not (tmp_path / "out").exists()


def test_the_bytes_depend_on_no_path_seed_locale_cache_or_network(draft, tmp_path):
    assert run("build", draft.folder, "--out", tmp_path / "a", PYTHONHASHSEED="1").returncode == 0

    # Only what is downloaded or takes long is kept, and npm and pip can fetch nothing.
    for kind in ("numpy", "library", "bytecode"):
        shutil.copytree(cache.folder(kind), tmp_path / "cache" / kind, copy_function=os.symlink)
    (tmp_path / "cache/npm").symlink_to(cache.folder("npm"))
    elsewhere, out = Draft(tmp_path / "课程 🤖"), tmp_path / "网站 🤖"
    done = run(
        *("build", elsewhere.folder, "--out", out),
        MDP_LESSON_CACHE=str(tmp_path / "cache"),
        PYTHONHASHSEED="2",
        PYTHONIOENCODING="gbk",
        PYTHONWARNDEFAULTENCODING="1",
        PYTHONWARNINGS="error::EncodingWarning",
        PIP_NO_INDEX="1",
        npm_config_offline="true",
        TZ="Asia/Shanghai",
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert contents(out) == contents(tmp_path / "a")


def test_new_copies_the_course_under_an_id_of_its_own(command, tmp_path):
    ids = set()
    for folder in (tmp_path / "a/My Course", tmp_path / "b/My Course", tmp_path / "课程"):
        assert command("new", folder)[0] == 0
        ids.add(tomllib.loads((folder / "course.toml").read_text("utf-8"))["id"])
    assert len(ids) == 3 and all(re.fullmatch(r"(my-course-)?[0-9a-f]{6}", id) for id in ids)
    copied = contents(folder)
    assert copied["en/index.md"] == (SHIPPED / "en/index.md").read_bytes()
    assert {"README.md", ".gitignore", ".github/workflows/pages.yml"} <= copied.keys()
    assert not any("__pycache__" in name for name in copied)


def test_new_overwrites_nothing(command, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    code, said = command("new", tmp_path)
    assert code == 1 and "README.md" in said
    assert contents(tmp_path) == {"README.md": b"mine"}
