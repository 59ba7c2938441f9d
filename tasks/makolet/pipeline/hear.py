"""This stage of a repair listens to the old recording.

It is the only one that needs recognition.
"""

import logging
import tempfile
from functools import cache, partial
from pathlib import Path

from makolet.audio.originals import mended_in
from makolet.engines.budget import Budget
from makolet.pipeline.cast_prints import spoken_print
from makolet.pipeline.ingest import ingest, read_source
from makolet.pipeline.patches import is_wanted
from makolet.pipeline.placing import place
from makolet.pipeline.plan import Planner
from makolet.pipeline.scrutiny import scrutinies
from makolet.pipeline.transcribe import transcribe
from makolet.pipeline.voice_match import packed
from makolet.recognition.recordings import Recording
from makolet.recognition.wav2vec import Wav2Vec
from makolet.store import objects
from makolet.store.documents import Draft, Original, Tagged
from makolet.store.hearings import Hearing, hearing_file, load_hearing, scrutiny_key
from makolet.store.listings import on_disk
from makolet.store.store import Store

log = logging.getLogger(__name__)


def hear(draft: Draft, original: Original, planner: Planner, budget: Budget) -> Tagged:
    """Tag the draft, and store all that planning needs to know of its recording."""
    show, store = draft.show, Store.of(draft.show)
    with (
        on_disk(original.file, original.sha256) as audio,
        tempfile.TemporaryDirectory(prefix="makolet-") as scratch,
    ):
        recording = cache(partial(Recording.open, audio, Path(scratch, "heard.wav")))
        if original.is_transcribed and draft.reads and not draft.segments:
            log.info("Transcribing %s", original.file)
            script = transcribe(audio, None, show, None, "small", show.tagger.device).as_script()
            objects.put(objects.locate(draft.reads), script.encode())
            anew = ingest(read_source(draft.script, show), show)
            draft = anew.model_copy(update={"details": draft.details})
        tagged = planner.tag(draft)
        sentences, model = tagged.segments, cache(partial(Wav2Vec, show.tagger.device))
        file = hearing_file(store, original.sha256, sentences)
        if not (hearing := load_hearing(store, original.sha256, sentences)):
            log.info("Finding the sentences in %s", original.file)
            spots = place([each.text for each in sentences], recording(), model())
            hearing = Hearing(seconds=recording().seconds, spots=spots, mended=mended_in(audio))
            objects.save(file, hearing)
        wanted = [
            (sentence, spot)
            for sentence, spot in zip(planner.convert(sentences), hearing.spots, strict=True)
            if spot and spot.has_pauses and is_wanted(sentence, original)
        ]
        unheard = [each for each in wanted if scrutiny_key(each[0]) not in hearing.scrutinies]
        found = dict(scrutinies(unheard, recording().path, model())) if unheard else {}
    voices = [v for v in planner.voices(tagged) if v.key not in hearing.voices] if wanted else []
    prints = {voice.key: packed(spoken_print(voice.sample, show, budget)) for voice in voices}
    if found or prints:
        more = {"scrutinies": hearing.scrutinies | found, "voices": hearing.voices | prints}
        objects.save(file, hearing.model_copy(update=more))
    return tagged
