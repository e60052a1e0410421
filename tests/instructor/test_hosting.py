"""The real site on real servers, in a sandboxed frame, and on no server at all."""

import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from mdp_lesson.notices import notices
from mdp_lesson.output import write_site
from tests.builder.courses import Draft, contents, run
from tests.instructor.guide import examples
from tests.reader import LOAD_MS, Reader
from tests.servers import serving

DRY_VALUE = 10 * 0.95**7 - (1 - 0.95**7) / 0.05
NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    types {{ text/html html; text/css css; application/javascript js; image/svg+xml svg; }}
    default_type application/octet-stream;
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port};
        root www;
        {settings}
    }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, port):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not is_listening(port):
                time.sleep(0.02)
            assert server.poll() is None
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def assert_figures_work(reader):
    returns = reader.figure("returns").set(slip=0).press("run_many")
    assert returns.results()["sample_mean"] == pytest.approx(DRY_VALUE)


def assert_exercises_work(reader):
    exercise = reader.page.locator(".exercise").first
    exercise.locator(".answer summary").click()
    solution = "\n".join(exercise.locator(".answer .cm-line").all_text_contents())
    exercise.locator(".desk .cm-content").press("ControlOrMeta+a")
    reader.page.keyboard.insert_text(solution)
    exercise.locator("[data-do=run]").click()
    expect(exercise).to_have_attribute("data-done", "", timeout=LOAD_MS)


def test_nginx_under_a_sub_path_with_the_documented_policy(site, tmp_path, visit):
    nginx, port = shutil.which("nginx"), free_port()
    assert nginx, "nginx must be on the PATH"
    (tmp_path / "www/courses").mkdir(parents=True)
    (tmp_path / "www/courses/mdp 2").symlink_to(site)
    [settings] = examples("hosting", "nginx")
    (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, settings=settings))
    with running([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"], port) as root:
        url = f"{root}courses/mdp%202/"
        with urlopen(url) as reply:
            assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
        reader = visit(url)
        assert_figures_work(reader)
        for _ in range(2):
            reader.page.click(".next-page")
            reader.page.wait_for_load_state()
            reader.settle()
        assert_exercises_work(reader)
        reader.page.click(".foot [href='licences.html']")
        expect(reader.page.locator("main")).to_contain_text("Mozilla Public License")


def test_a_policy_that_forbids_wasm_leaves_still_figures_that_say_so(site, visit):
    with serving(site, headers={"Content-Security-Policy": "default-src 'self'"}) as url:
        returns = visit(f"{url}fig-returns.html", wait=False, noisy=True).figure("returns")
        expect(returns.element.locator(".failure")).to_contain_text("Python", timeout=LOAD_MS)
    assert returns.status == "failed" and returns.labels()


def test_pythons_own_server_and_a_sandboxed_frame(site, tmp_path, visit):
    (tmp_path / "mdp").symlink_to(site)
    (tmp_path / "lms.html").write_text(
        '<link rel="icon" href="data:,">'
        '<iframe src="mdp/" sandbox="allow-scripts" width="1200" height="800"></iframe>'
    )
    port = free_port()
    command = [sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", tmp_path, str(port)]
    with running(command, port) as url:
        assert_figures_work(visit(f"{url}mdp/fig-returns.html"))
        # A frame with no origin of its own is refused the fonts, and says so in the console.
        frame = Reader(visit(f"{url}lms.html", noisy=True).page.frames[1])
        frame.settle()
        assert_figures_work(frame)
        frame.choose_language("zh")
        expect(frame.page.locator("html")).to_have_attribute("lang", "zh")


def test_names_suit_every_host_and_every_address_is_in_the_site(site):
    files = contents(site)
    assert ".nojekyll" in files
    assert len({name.lower() for name in files}) == len(files)
    for name in files:
        assert re.fullmatch(r"\.[\w-]+|[a-z][\w-]*\.html|assets/[^\W_][\w.-]*\.\w{10}\.\w+", name)
        assert not name.endswith((".whl", ".zip", ".mjs"))
        if name.endswith(".html"):
            addresses = re.findall(r'<\w+ [^>]*?(?:src|href)="([^"#?]+)', files[name].decode())
            assert {a for a in addresses if not a.startswith("https:")} <= files.keys()
            assert not re.search(rb'(src=|<link [^>]*href=)"https:', files[name])


def test_two_releases_never_mix(tmp_path, visit):
    def cache_assets_for_ever(reply):
        is_asset = reply.path.startswith("assets/")
        reply.headers["Cache-Control"] = "max-age=31536000, immutable" if is_asset else "no-cache"

    draft, out = Draft(tmp_path / "course"), tmp_path / "out"
    write_site(draft.build().files, out)
    old = contents(out)
    with serving(out, tamper=cache_assets_for_ever) as url:
        reader = visit(url)
        assert reader.figure("room").results()["value"] == pytest.approx(4)
        draft.write("floors/room.txt", "S...G\n.....\n")
        write_site(draft.build().files, out)
        reader.page.reload()
        assert reader.figure("room").settled().results()["value"] == pytest.approx(-0.5)
    new = contents(out)
    assert old.keys() - new.keys()
    assert all(old[name] == new[name] for name in old.keys() & new.keys() if "/" in name)


def test_the_offline_folder_works_by_double_click(tmp_path, visit):
    out = tmp_path / "课程 on a stick"
    assert run("build", "--offline", "--out", out).returncode == 0
    assert_figures_work(visit((out / "index.html").as_uri(), offline=True))
    assert_exercises_work(visit((out / "lab.html").as_uri(), offline=True))


def test_the_ordinary_site_opened_as_a_file_is_readable_and_says_what_to_do(site, visit):
    reader = visit((site / "index.html").as_uri(), wait=False, noisy=True)
    returns = reader.figure("returns")
    expect(returns.element.locator(".failure")).to_contain_text("--offline", timeout=LOAD_MS)
    returns.element.scroll_into_view_if_needed()
    assert returns.results()["value_start"] == pytest.approx(-5.07, abs=0.005)
    assert "return G" in returns.labels()
    expect(reader.page.locator(".katex").first).to_have_css("font-family", re.compile("KaTeX"))


def test_every_bundled_package_has_its_licence(site):
    found = {package.partition(" ")[0]: files for package, files in notices().items()}
    fonts = {"@fontsource/source-serif-4", "@fontsource-variable/source-sans-3"}
    assert found.keys() >= {"pyodide", "numpy", "katex", "@codemirror/view", "@lezer/lr", *fonts}
    assert all(found.values()) and "esbuild" not in found
    page = (site / "licences.html").read_text("utf-8")
    for words in ("PYTHON SOFTWARE FOUNDATION", "NumPy Developers", "pocketfft", "SIL OPEN FONT"):
        assert words in page
