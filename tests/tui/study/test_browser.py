import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path

import psutil
import pytest

DOCS = Path(__file__).parents[3] / "docs"
LINK = "?PROLIFIC_PID=5f3c1e77aa&STUDY_ID=st77&SESSION_ID=se77&ping=/elsewhere&fontsize=90"


def finds_the_number(chromium, low=1, high=1000, asked=0, stop_at=None):
    while low < high and asked != stop_at:
        middle, asked = (low + high) // 2, asked + 1
        screen = chromium.types(f">{middle}\n", f"{asked} Bigger than {middle}?")
        yes = re.search(rf"{asked} Bigger than {middle}\? +(Yes|No)", screen)[1] == "Yes"
        low, high = (middle + 1, high) if yes else (low, middle)
    if low == high:
        chromium.types(f"={low}\n", "This round is over")
    return low, high, asked


def test_the_example_from_consent_to_completion_code(parlour, serve, chromium, exported, tmp_path, traces):
    def picture(name):
        chromium.page.wait_for_timeout(200)
        chromium.page.screenshot(path=tmp_path / f"{name}.png")

    parlour("study new first.toml")
    server = serve("first.toml")
    chromium.page.goto(server.url + LINK)
    chromium.sees("I agree to take part")
    picture("consent")
    assert not traces("5f3c1e77aa", "se77") and exported("participants.csv") == []

    chromium.types("1", "The first round is for practice")
    chromium.types("\n", "Practice 1 of 1")
    finds_the_number(chromium)
    chromium.types("\n", "Round 1 of 3")
    low, high, asked = finds_the_number(chromium, stop_at=3)
    assert f"{low} to {high}" in chromium.reloads("Resumed where you left off")
    picture("resumed")
    finds_the_number(chromium, low, high, asked)
    for heading in "Round 2 of 3", "Round 3 of 3":
        chromium.types("\n", heading)
        finds_the_number(chromium)
    chromium.types("\n", "Question 1 of 4")
    picture("question")
    for key, then in ("5", "2 of 4"), ("1", "3 of 4"), ("4", "4 of 4"), ("6", "How did you choose"):
        chromium.types(key, then)
    code = re.search(r"code is +(\w+)", chromium.types("=halving [/b]\n", "completion code"))[1]
    picture("code")
    chromium.glass = ""
    chromium.page.goto(server.url)
    chromium.sees(code)

    [key] = exported("key.csv")
    assert (key["outside_id"], key["code"]) == ("5f3c1e77aa", code) and "se77" in key["parameters"]
    assert [(row["trait"], row["score"]) for row in exported("scores.jsonl")] == [("caution", 5), ("curiosity", None)]
    assert exported("answers.csv")[0]["answer"] == "'=halving [/b]"
    rounds = [row for row in exported("episodes.jsonl") if row["kind"] == "person"]
    assert [(row["round"], row["end"]) for row in rounds] == [(n, "won") for n in ("practice 1", "1", "2", "3")]
    timings = exported("timings.jsonl")
    assert [row["openings"] for row in timings][:4] == [1, 1, 2, 1] and timings[0]["columns"] >= 80 <= 4 * timings[0][
        "rows"
    ]
    assert all(url.split("://")[1].startswith(f"127.0.0.1:{server.port}/") for url in chromium.requests)
    assert not any("/elsewhere" in url for url in chromium.requests[1:]) and not chromium.errors
    assert len(server.said.splitlines()) == 1


def test_the_page_comes_back_by_itself_after_the_server_is_killed(serve, study_file, chromium):
    server = serve(study_file())
    chromium.page.goto(server.url)
    chromium.sees("I agree")
    chromium.types("1", "Round 1 of 2")
    low, high, _ = finds_the_number(chromium, stop_at=2)
    family = server.process.children(recursive=True)
    server.process.kill()
    chromium.page.get_by_text("Reconnecting").wait_for()
    until = time.monotonic() + 10
    while any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in family):
        assert time.monotonic() < until, "a process outlived the server"
        time.sleep(0.05)
    server.start()
    assert f"{low} to {high}" in chromium.sees("Resumed where you left off")

    chromium.page.context.new_page().goto(server.url)
    chromium.page.get_by_text("open in another tab").wait_for()


def test_behind_the_documented_proxy(serve, study_file, chromium, tmp_path):
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("nginx is not installed")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    link = f"https://127.0.0.1:{port}/done?cc={{code}}&who={{PROLIFIC_PID}}"
    server = serve(
        study_file(f'[completion]\ncode = "C0DE"\nlink = "{link}"\n[[blocks]]\ngame = "number"\nmax_moves = 1')
    )
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout privkey.pem -out fullchain.pem"
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    site = re.search(r"```nginx\n(.*?)```", (DOCS / "study-server.md").read_text(), re.S)[1]
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000", f":{server.port}")
    site = re.sub(r"/etc/letsencrypt/live/[^/]+", str(tmp_path), site)
    folders = "".join(f"{each}_temp_path {tmp_path};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    settings = f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {folders} {site} }}"
    (tmp_path / "nginx.conf").write_text(settings)
    with subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as proxy:
        try:
            while not (tmp_path / "pid").exists():
                assert proxy.poll() is None
                time.sleep(0.05)
            chromium.page.goto(f"https://127.0.0.1:{port}/study/?PROLIFIC_PID=a%26b")
            chromium.sees("I agree")
            chromium.types("1", "1 move left")
            chromium.types(">5\n", "reached its limit")
            chromium.types("\n", "C0DE")
            assert any(url.startswith(f"wss://127.0.0.1:{port}/study/p/") for url in chromium.requests)
            assert [cookie["secure"] for cookie in chromium.page.context.cookies()] == [True]
            chromium.types("\n", "C0DE")
            chromium.page.wait_for_url(f"https://127.0.0.1:{port}/done?cc=C0DE&who=a%26b")
        finally:
            proxy.terminate()
