"""Starting a show, reclaiming its space, and opening one that an earlier release stored."""

import shutil
from pathlib import Path

import pytest

import makolet
from helpers import ROOT, run, tone, write
from makolet.store.store import Store

SCRIPT = "Dana: Did you pay the arnona?\nYoni: Not yet, sorry."


def count(pattern):
    return len(list(Path("episodes/_store").glob(pattern)))


def test_a_new_show_renders_and_is_never_overwritten(tones):
    run("init", "my show")
    result = makolet.render("my show/inbox/pilot.md")
    assert result.findings == () and Path(result.audio).parts[-4:-2] == ("my show", "episodes")
    assert "exists already" in run("init", "my show", status=1).stderr


def test_pruning_keeps_all_that_is_used(tones):
    makolet.render(write("one.md", f"{SCRIPT}\nDana: A line that goes."))
    makolet.render(write("two.md", "Yoni: Not yet, sorry."))
    makolet.render(write("one.md", SCRIPT))
    audio = Path(makolet.redo("one", ["yoni"]).audio).read_bytes()
    tones.override = lambda request: tone(30)
    with pytest.raises(makolet.NotDeliveredError):
        makolet.render(write("three.md", "Dana: Waiting."))
    before = count("**/*.*")
    assert "younger" in run("prune", "--delete").stderr
    assert "--delete" in run("prune", "--older-than", 0).stderr and count("**/*.*") == before
    run("prune", "--older-than", 0, "--delete")
    assert (count("audio/*/*"), count("**/*.take-*"), count("**/*.mp3")) == (6, 6, 2)
    assert [makolet.render(name).synthesized for name in ("one.md", "two.md")] == [0, 0]
    assert Path("episodes/one/one.mp3").read_bytes() == audio
    assert makolet.accept("three", "dana", 2).audio


def test_pruning_stops_at_a_plan_that_cannot_be_read(tones):
    makolet.render(write("one.md", SCRIPT))
    write("episodes/_store/episodes/one/plan.json", "{")
    assert "damaged" in run("prune", "--older-than", 0, "--delete", status=1).stderr
    assert count("audio/*/*") == 2


@pytest.mark.parametrize(
    "archive", sorted((ROOT / "tests/stored").glob("*.zip")), ids=lambda p: p.stem
)
def test_a_stored_show_opens_whole(archive):
    """Never make one of these again; add one for each new format."""
    shutil.unpack_archive(archive)
    (status,) = makolet.status("errands")
    assert status.state == "delivered" and Path(status.audio).exists()
    assert [(len(s.takes), s.selected) for s in status.segments] == [(1, 0), (2, 1)]
    assert [member.speaker for member in Store("episodes").cast("kokoro")] == ["Yoni"]
    assert makolet.accept("errands", "yoni", 0).synthesized == 0
    assert makolet.redo("errands", ["dana"]).synthesized == 1
    assert makolet.plan("errands.md").segments[0].spans[0].ipa == "aʁnonˈa"
    assert makolet.render("errands.md").audio == status.audio
