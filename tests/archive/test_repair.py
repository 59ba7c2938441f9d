"""Repairs, with tones for speech and a stand-in for the models. test_real_repair.py has the real ones."""

import json
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import feedparser
import mutagen
import numpy as np
import pytest
import soundfile
from mutagen import id3

import makolet
from helpers import serving, states, tone, write
from makolet.audio import ffmpeg
from makolet.audio.loudness import speech_loudness
from makolet.pipeline import hear, placing
from makolet.scheduling import steps
from makolet.store import objects
from makolet.store.hearings import Scrutiny, scrutiny_key

RATE = 44100
SCRIPT = "Dana: Good morning. Pay the arnona today.\n\n## Later\nDana: That is all."
# After two seconds that are in no script, each sentence is a second of tone and then a pause.
STARTS = (2.5, 4.0, 5.5)


@pytest.fixture(autouse=True)
def models(tones, monkeypatch):
    def locate(sentences, *_):
        return [
            [(STARTS[n], STARTS[n] + 1) if n < len(STARTS) else None] * len(words)
            for n, words in enumerate(sentences)
        ]

    def scrutinies(placed, *_):
        found = Scrutiny(has_its_words=True, is_said_right=False)
        return {scrutiny_key(sentence): found for sentence, _ in placed}

    tamar, other = np.eye(2)
    monkeypatch.setattr(hear, "Wav2Vec", lambda device: None)
    monkeypatch.setattr(placing, "_look_again", lambda *_: None)
    monkeypatch.setattr(placing, "locate", locate)
    monkeypatch.setattr(hear, "scrutinies", scrutinies)
    monkeypatch.setattr(placing, "voiceprints", lambda sounds: [tamar] * len(sounds))
    monkeypatch.setattr(
        hear, "spoken_print", lambda said, *_: tamar if said[0].voice == "tamar" else other
    )
    write("show.toml", '[cast]\nDana = "tamar"')
    write("ep.md", SCRIPT)


def recording(name="old/ep.wav", music=0.0, subtype="PCM_16", **options):
    random = np.random.default_rng(0)
    samples = (
        random.normal(0, 1e-4, (7 * RATE, 2)) + music * np.sin(np.arange(7 * RATE) / 9)[:, None]
    )
    samples[: 2 * RATE] += random.normal(0, 0.1, (2 * RATE, 2))
    for start in STARTS:
        samples[round(start * RATE) :][:RATE] += tone(1, RATE, 0.05, 0).samples[:, None]
    soundfile.write(write("source.wav", b""), samples, RATE, subtype)
    ffmpeg.run(ffmpeg.from_file(Path("source.wav")).output(str(write(name, b"")), **options))
    return Path(name)


@pytest.mark.parametrize(("subtype", "codec"), [("PCM_16", "pcm_s16le"), ("PCM_24", "pcm_s24le")])
def test_outside_its_patch_a_wav_is_the_same(tones, subtype, codec):
    original = recording(subtype=subtype, acodec=codec)
    before = original.read_bytes()
    result = makolet.repair(original, "ep.md")
    (patch,) = result.patches
    assert (patch.text, len(tones.sent)) == ("Pay the arnona today.", 1)
    assert (patch.start, patch.end) == pytest.approx((4, 5), abs=0.04)
    old, new = (soundfile.read(file)[0] for file in (original, result.audio))
    head, tail = round(patch.start * RATE), len(old) - round(patch.end * RATE)
    assert np.array_equal(old[:head], new[:head]) and np.array_equal(old[-tail:], new[-tail:])
    levels = [speech_loudness(each[head:-tail, 0], RATE) for each in (old, new)]
    assert levels[0] == pytest.approx(levels[1], abs=0.3) and original.read_bytes() == before
    growth = (len(new) - len(old)) / RATE
    last = json.loads(Path(result.transcript).read_text())["segments"][-1]
    later = json.loads(Path(result.chapters).read_text())["chapters"][1]
    assert growth > 0.1 and last["startTime"] == later["startTime"] == pytest.approx(
        5.5 + growth, abs=0.03
    )
    assert 'data-play="before"' in Path(result.report).read_text()


@pytest.mark.parametrize("ending", ["mp3", "m4a"])
def test_tags_stay_chapters_move_and_a_second_repair_does_nothing(ending):
    chapter = "[CHAPTER]\nTIMEBASE=1/1000\nSTART={}\nEND={}\ntitle={}\n"
    notes = write(
        "notes",
        ";FFMETADATA1\nartist=Us\n"
        + chapter.format(0, 5400, "One")
        + chapter.format(5400, 7000, "A\\=B"),
    )
    original = Path(f"ep.{ending}").absolute()
    ffmpeg.run(ffmpeg.from_file(recording().absolute()).output(str(original)), metadata=notes)
    tagged, picture = mutagen.File(original), b"\x89PNG picture"
    cover = (
        {"APIC:": id3.APIC(mime="image/png", data=picture)}
        if ending == "mp3"
        else {"covr": [picture]}
    )
    tagged.update(cover)
    tagged.save()
    result = makolet.repair(original, "ep.md")
    growth, new = result.seconds - 7, Path(result.audio)
    log = ffmpeg.run(ffmpeg.from_file(new).output("-", format="null", t=0.1))
    moved = float(log.partition("Chapter #0:1: start ")[2].partition(",")[0])
    assert moved == pytest.approx(5.4 + growth, abs=0.05) and "A=B" in log
    assert picture in new.read_bytes() and mutagen.File(new, easy=True)["artist"] == ["Us"]
    for storage in ("episodes", "elsewhere"):
        again = makolet.repair(new, "ep.md", makolet.load_show(storage=storage))
        assert not again.patches and Path(again.audio).read_bytes() == new.read_bytes()


@pytest.mark.parametrize(
    ("voice", "music", "script", "reason"),
    [
        ("noa", 0, SCRIPT, "not Dana's voice"),
        ("tamar", 0.005, SCRIPT, "music"),
        ("tamar", 0, "Dana: One. Two. Three. Pay the arnona.", "not found"),
    ],
)
def test_what_cannot_be_patched_is_skipped_with_its_reason(tones, voice, music, script, reason):
    write("show.toml", f'[cast]\nDana = "{voice}"')
    result = makolet.repair(original := recording(music=music), write("ep.md", script))
    assert not result.patches and not tones.sent and reason in result.skipped[0].reason
    assert Path(result.audio).read_bytes() == original.read_bytes()


def test_new_voices_replace_the_script_and_keep_the_rest():
    write("show.toml", '[cast]\nDana = "noa"')
    result = makolet.repair(original := recording(), "ep.md", new_voices=True)
    old, new = (soundfile.read(file)[0][: 2 * RATE] for file in (original, result.audio))
    assert len(result.patches) == 3 and np.array_equal(old, new)
    with pytest.raises(makolet.MakoletError, match="has no script"):
        makolet.repair(original, new_voices=True)


def test_a_repair_with_no_script_waits_for_a_person(monkeypatch):
    heard = SimpleNamespace(as_script=lambda: SCRIPT)
    monkeypatch.setattr(hear, "transcribe", lambda *_: heard)
    with pytest.raises(makolet.NotDeliveredError) as held:
        makolet.repair(recording())
    assert held.value.result.held == "waiting" and makolet.status()[0].state == "waiting"
    assert Path(makolet.approve("ep").audio).exists()
    assert makolet.status()[0].state == "delivered"


def test_a_repair_is_an_ordinary_episode(tones):
    write("show.toml", 'approval = true\nlexicons = "words.csv"\n[cast]\nDana = "tamar"')
    write("words.csv", "term,ipa\n")
    with pytest.raises(makolet.NotDeliveredError) as held:
        makolet.repair(original := recording(), "ep.md")
    makolet.approve("ep")
    assert makolet.redo("ep", [held.value.result.patches[0].segment]).synthesized == 1
    assert states() == {"ep": "delivered"}
    write("words.csv", "term,ipa\narnona,ˈaʁnona\n")
    assert states() == {"ep": "outdated"}
    assert makolet.repair(original, "ep.md").synthesized == 1


def test_the_original_is_never_delivered_over():
    with pytest.raises(makolet.MakoletError, match="never changed"):
        makolet.repair(recording("episodes/ep/ep.wav"), "ep.md")


def test_airflows_steps_repair_it(monkeypatch):
    makolet.repair(recording(), "ep.md", makolet.load_show(storage="first"))
    name = "_store/listings/ep.listing.json"
    listing = write(f"episodes/{name}", Path("first", name).read_bytes())
    monkeypatch.setenv("MAKOLET_SHOW", str(Path("show.toml").absolute()))
    episode = steps.convert(steps.tag(steps.ingest(str(listing))))
    steps.synthesize(episode, steps.pending_chunks(episode)["kokoro"][0])
    steps.stitch(episode)
    assert Path(steps.deliver(episode)).read_bytes() == Path("first/ep/ep.wav").read_bytes()


def test_a_file_in_the_way_of_a_repair_is_named_before_any_synthesis(tones):
    write("episodes/ep/ep.wav", "Somebody's own.")
    with pytest.raises(makolet.MakoletError, match=r"ep\.wav: is in the way"):
        makolet.repair(recording(), "ep.md")
    assert not tones.sent


def test_from_a_feed_to_the_updated_feed():
    recording("old.mp3")
    write("chapters.json", '{"chapters": [{"startTime": 0}, {"startTime": 5.4, "img": "x"}]}')
    with serving(SimpleHTTPRequestHandler) as url:
        write(
            "feed.xml",
            f"""<rss xmlns:p="https://podcastindex.org/namespace/1.0" xmlns:c="http://podlove.org/simple-chapters">
            <channel><item><title>Tax</title><guid>g</guid><enclosure url="{url}/old.mp3"/>
            <p:transcript url="{url}/ep.md" type="text/markdown"/><p:chapters url="{url}/chapters.json"/>
            <c:chapters><c:chapter start="00:05.4"/></c:chapters></item></channel></rss>""",
        )
        assert makolet.backfill(f"{url}/feed.xml").repairs["tax"].patched == 1
        assert makolet.backfill(f"{url}/feed.xml").rendered == ()
    for _ in range(2):
        makolet.feed("feed.xml", "https://cdn.example", "feed.xml")
    (entry,) = feedparser.parse(Path("feed.xml").read_bytes()).entries
    moved = json.loads(Path("episodes/tax/tax.chapters.json").read_text())["chapters"][1]
    assert (entry.id, moved["img"]) == ("g", "x") and moved["startTime"] > 5.5
    assert f'start="00:00:{moved["startTime"]:06.3f}"' in Path("feed.xml").read_text()
    assert entry.enclosures[0].href.startswith("https://cdn.example/tax/tax.mp3?v=")
    assert [row.state for row in makolet.backfill("feed.xml").episodes] == ["done"]


def test_a_private_feeds_keys_are_sent_but_never_shown_or_stored(caplog):
    class Private(SimpleHTTPRequestHandler):
        def send_head(self):
            is_allowed = self.path.endswith("?key=xyzzy") and "Authorization" in self.headers
            return super().send_head() if is_allowed else self.send_error(403)

    recording("old.mp3")
    write("chapters.json", '{"chapters": [{"startTime": 0}]}')
    with serving(Private) as url:
        at = url.replace("//", "//dana:hunter2@") + "/{}?key=xyzzy"
        links = f"""<p:transcript url="{at.format("ep.md")}" type="text/markdown"/>
            <p:chapters url="{at.format("chapters.json")}"/>"""
        items = "".join(
            f'<item><title>{name}</title><guid>{name}</guid><enclosure url="{at.format(name)}"/>{links}</item>'
            for name in ("old.mp3", "gone.mp3", "ep.md")
        )
        space = 'xmlns:p="https://podcastindex.org/namespace/1.0"'
        write("feed.xml", f"<rss {space}><channel>{items}</channel></rss>")
        feed = f'source = "{at.format("feed.xml")}"\nfile = "new.xml"\nat_delivery = true'
        write(
            "show.toml", f'[cast]\nDana = "tamar"\n[feed]\nbase_url = "https://cdn.example"\n{feed}'
        )
        report = makolet.backfill(at.format("feed.xml"))
        assert report.rendered == ("old-mp3",) and len(report.failed) == 2
        makolet.redo("old-mp3", [makolet.status("old-mp3")[0].segments[0].id])
    assert "old-mp3" not in makolet.backfill("new.xml").rendered
    stored = b"".join(file.read_bytes() for file in Path("episodes").rglob("*") if file.is_file())
    seen = stored + (report.model_dump_json() + caplog.text).encode()
    assert b"hunter2" not in seen and b"xyzzy" not in seen


def test_an_archive_and_its_store_may_be_in_a_bucket(tmp_path):
    bucket = objects.locate(f"memory://{tmp_path.name}")
    objects.put(bucket / "old/ep10/script.txt", SCRIPT.encode())
    objects.put(bucket / "old/ep10/metadata.json", b'{"title": "Tax"}')
    objects.put(bucket / "old/ep10/episode.wav", recording().absolute())
    show = makolet.load_show(storage=str(bucket / "episodes"))
    report = makolet.backfill(str(bucket / "old"), show)
    assert not report.failed and report.repairs["ep10"].patched == 1
    assert makolet.backfill(str(bucket / "old"), show).rendered == ()
    assert makolet.feed(base_url="https://cdn.example", show=show).added == ("ep10",)
