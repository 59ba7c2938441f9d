"""The review page inside a real Airflow, started by the real command."""

import json
import os
import subprocess
from pathlib import Path

import requests
from playwright.sync_api import expect

from browsing import SCRIPT, browser_page, fix_a_word_and_redo_a_line, take_files
from helpers import COMMAND, free_port, review_routes, wait_for, write


def test_a_producer_fixes_an_episode_and_a_viewer_cannot():
    write("show.toml", "")
    write("inbox/errands.md", SCRIPT)
    settings = {
        "AIRFLOW_HOME": str(Path("airflow").absolute()),
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": "admin:admin,guest:viewer",
        "AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "10",
    }
    command = [*COMMAND, "airflow", "up", "--port", str(free_port())]
    with (
        browser_page() as page,
        subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE) as airflow,
    ):
        try:
            url = airflow.stdout.readline().decode().strip()
            passwords = json.loads(Path("airflow/passwords.json").read_text())
            wait_for(Path("episodes/_store/episodes/errands/delivered.json").exists, 300)
            check_the_guards(url, passwords["guest"])
            page.goto(url)
            page.locator("[name=username]").fill("admin")
            page.locator("[name=password]").fill(passwords["admin"])
            page.keyboard.press("Enter")
            expect(page.get_by_label("Episodes")).to_be_visible()
            page.goto(f"{url}/dags/episode_errands")
            page.get_by_role("link", name="Review", exact=True).click()
            fix_a_word_and_redo_a_line(page.frame_locator("iframe"))
        finally:
            airflow.terminate()


def check_the_guards(url, password):
    login = requests.post(f"{url}/auth/token", json={"username": "guest", "password": password})
    change, takes = {"X-Makolet": "1"}, take_files()
    viewer = change | {"Authorization": f"Bearer {login.json()['access_token']}"}
    for method, path in review_routes():
        address = f"{url}/makolet{path}"
        assert requests.request(method, address, headers=change, json={}).status_code == 401, path
        if method == "POST":
            assert requests.post(address, headers=viewer, json={}).status_code == 403, path
    seen = requests.get(f"{url}/makolet/dags/makolet_redo?run=errands__1", headers=viewer)
    assert "Lend me" in seen.text and "data-post" not in seen.text and take_files() == takes
