"""Any order of cues gives a timeline that can be mixed."""

from hypothesis import given, settings
from hypothesis import strategies as st

from makolet.audio.layout import Layout
from makolet.audio.timeline import MeasuredClip
from makolet.pipeline.music import with_music
from makolet.records import Bed, Chapter, Clip, MusicStop, Pause, Piece, Request, Take, Turn
from makolet.script.segments import cut_segments
from makolet.show import AudioSettings, MusicSettings

RATE = 44100
RECORDINGS = {str(frames): MeasuredClip(frames, -20) for frames in (1, 4000, RATE, 60 * RATE)}
LINE = Turn(speaker="Dana", line=1, text="Hello.")
REQUEST = Request(engine="kokoro", input="", voice="", revision="", spoken="")
PIECE = Piece(request=REQUEST, sha256="", sample_rate=RATE, start=0, end=RATE, loudness=-20)
TAKE = Take(number=0, pieces=(PIECE,), words=(), findings=())

files = st.sampled_from(list(RECORDINGS))
framing = st.lists(files.map(lambda file: Clip(file=file)), max_size=2)
overlaps = st.sampled_from([0, 0.001, 3, 600])
items = st.lists(
    st.sampled_from([LINE, MusicStop(), Chapter(title="A"), Pause(seconds=0), Pause(seconds=5)])
    | st.tuples(files, st.sampled_from([None, Bed(), Bed(loops=True)])).map(
        lambda pair: Clip(file=pair[0], line=1, bed=pair[1])
    ),
    max_size=8,
)


@settings(max_examples=600)
@given(framing, items, items, framing, overlaps, overlaps)
def test_every_bed_lies_inside_the_episode(intro, before, after, outro, opening, closing):
    music = MusicSettings(intro_overlap=opening, outro_overlap=closing)
    script, ending = with_music(intro, [*before, LINE, *after], outro, music, [])
    segments, last = cut_segments(script)
    takes = [(segment, TAKE) for segment in segments]
    timeline = Layout(AudioSettings(), 1, RECORDINGS).arrange(takes, [*last, *ending], "Title")
    starts = [each.start for each in timeline.underlays]
    assert starts == sorted(starts) and timeline.frames < 1500 * RATE
    for each in timeline.underlays:
        assert 0 <= each.start < each.end <= timeline.frames and each.fade_in and each.fade_out
        assert each.bed.loops or each.end - each.start <= each.file_frames
    edges = [at for each in timeline.placements for at in (each.start, each.start + each.frames)]
    assert edges == sorted(edges) and edges[-1] <= timeline.frames
