"""The DAG under real Airflow, in a process of its own so that its settings stay there."""

import json
import os
import subprocess
import sys
from pathlib import Path

import makolet
from helpers import ROOT, write

DRIVER = """
import json, sys
from makolet_episode import episode_dag
states = [str(episode_dag.test(run_conf=conf).state) for conf in json.loads(sys.argv[1])]
open("states.json", "w").write(json.dumps(states))
"""


def test_the_dag_is_green_only_when_a_whole_episode_exists(tmp_path):
    environment = os.environ | {
        "AIRFLOW_HOME": str(tmp_path / "airflow"),
        "AIRFLOW__CORE__DAGS_FOLDER": str(ROOT / "dags"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "PYTHONPATH": str(ROOT / "dags"),
    }
    good = {
        "script": str(write("good.md", "Dana: Pay the arnona.\nYoni: Sababa.")),
        "output": "out",
    }
    bad = {"script": str(write("bad.md", "Dana: [TOPIC HERE]")), "output": "out"}
    for command in (
        ["-m", "airflow", "db", "migrate"],
        ["-c", DRIVER, json.dumps([good, good, bad])],
    ):
        done = subprocess.run(
            [sys.executable, *command], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    assert json.loads(Path("states.json").read_text()) == ["success", "success", "failed"]
    show = makolet.load_show(storage="out")
    assert [(e.episode, e.state) for e in makolet.status(show=show)] == [("good", "delivered")]
    assert makolet.render("good.md", show).synthesized == 0
