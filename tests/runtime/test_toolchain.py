import json
import re
import shutil
from zipfile import ZipFile

import pytest

from mdp_lesson import toolchain
from mdp_lesson.assets import Assets
from mdp_lesson.errors import BuildError
from tests.servers import serving


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """An empty cache, and an empty folder that npm and pip take for their only mirror."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    with serving(folder) as url:
        settings = {
            "MDP_LESSON_CACHE": tmp_path / "cache",
            "npm_config_registry": url,
            "npm_config_cache": tmp_path / "npm",
            "npm_config_update_notifier": "false",
            "NO_PROXY": "127.0.0.1",
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": folder,
        }
        for name, value in settings.items():
            monkeypatch.setenv(name, str(value))
        yield folder


def test_a_missing_node_is_one_sentence(mirror, monkeypatch):
    monkeypatch.setenv("PATH", str(mirror))
    with pytest.raises(BuildError, match=r"^Building needs Node.js 20 or newer; install it"):
        toolchain.node_modules()


def test_an_old_node_is_one_sentence(mirror, monkeypatch):
    monkeypatch.setattr(toolchain, "OLDEST_NODE", 999)
    with pytest.raises(BuildError, match=r"^Building needs Node.js 999 or newer, but .* is v\d"):
        toolchain.node_modules()


@pytest.mark.parametrize("fetch", [toolchain.node_modules, toolchain.numpy_wheel])
def test_a_failed_download_is_one_sentence_and_leaves_nothing(mirror, tmp_path, fetch):
    with pytest.raises(BuildError, match=r"\A(npm|pip) could not download .* try again\.\Z"):
        fetch()
    assert list(tmp_path.glob("cache/*/*")) == []


def test_a_wheel_with_another_hash_is_refused(mirror):
    with ZipFile(mirror / "numpy-2.6.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("numpy-2.6.0.dist-info/METADATA", "Name: numpy\nVersion: 2.6.0\n")
    with pytest.raises(BuildError, match="does not match its pinned hash"):
        toolchain.numpy_wheel()


def test_the_lock_has_a_hash_and_no_address_for_every_package():
    lock = json.loads((toolchain.WEB / "package-lock.json").read_bytes())
    packages = [package for path, package in lock["packages"].items() if path]
    assert all("integrity" in package and "resolved" not in package for package in packages)


def test_node_scripts_exchange_json(tmp_path):
    script = tmp_path / "回 声.mjs"
    script.write_text("process.stdin.pipe(process.stdout)")
    assert toolchain.run_node(script, {"γ": ["价值", 0.95]}) == {"γ": ["价值", 0.95]}


def test_fonts_become_hashed_assets_beside_their_stylesheet(tmp_path):
    entry = tmp_path / "type.css"
    entry.write_text("@font-face { src: url(katex/dist/fonts/KaTeX_Main-Bold.woff2) }")
    assets = Assets()
    sheet = assets.files[toolchain.bundle(entry, assets)].decode()
    [font] = re.findall(r'url\("\./(KaTeX_Main-Bold\.\w{10}\.woff2)"\)', sheet)
    assert assets.files[f"assets/{font}"].startswith(b"wOF2")


def test_a_bundle_ignores_where_it_lies_and_the_packages_near_it(tmp_path, monkeypatch):
    expected = toolchain.compile_entry(toolchain.WEB / "python" / "glue.ts")
    moved = shutil.copytree(toolchain.WEB / "python", tmp_path / "另一 处")
    (moved / "node_modules" / "pyodide").mkdir(parents=True)
    (moved / "node_modules" / "pyodide" / "pyodide.asm.mjs").write_text("export default 0")
    monkeypatch.setattr(toolchain, "cached_files", lambda kind, key, make: make())
    assert toolchain.compile_entry(moved / "glue.ts") == expected


def test_a_mistake_in_a_script_names_its_line(tmp_path):
    entry = tmp_path / "broken.ts"
    entry.write_text("\nconst = 1;")
    with pytest.raises(BuildError, match=r"broken\.ts:2: "):
        toolchain.bundle(entry, Assets())
