"""Checking a stitched version, and putting it where listeners get it."""

import hashlib

from makolet.errors import DamagedError, MakoletError
from makolet.qa.episode import check_master
from makolet.records import errors_in
from makolet.report.pages import REPORT_FILE, report_html
from makolet.stages.findings import all_findings
from makolet.stages.status import summary
from makolet.stages.stitching import select_takes, version_of
from makolet.store import objects
from makolet.store.documents import Master, Plan
from makolet.store.moving import movable_output
from makolet.store.objects import Location
from makolet.store.store import Episode


def check(episode: Episode, plan: Plan, version: str) -> Master:
    """Raises unless this version is whole, within the delivery limits, and still current."""
    made = episode.master(version)
    if made is None:
        raise DamagedError(f"Version {version} of {episode.id} is missing. Render again.")
    if version != version_of(plan, select_takes(episode, plan)):
        raise MakoletError(f"Another run changed {episode.id} after it was stitched. Render again.")
    segment_ids = [segment.id for segment in plan.segments]
    findings = tuple(check_master(made, segment_ids, plan.show.audio.loudness))
    if errors := errors_in(findings):
        # Unmade, so that the next run masters afresh instead of finding the same file.
        (episode.version_folder(version) / "master.json").unlink()
        causes = "; ".join(error.message for error in errors)
        raise MakoletError(f"{episode.id} failed its checks and was not delivered: {causes}")
    return made


def deliver(episode: Episode, version: str) -> Master:
    """Copy a version to the episode's stable names, then move the pointer."""
    with episode.lock():
        before, plan = episode.delivered(), episode.plan()
        made = check(episode, plan, version)
        folder = episode.folder_under(plan.show.output)
        made = made.model_copy(update={"output": movable_output(plan), "signature": plan.signature})
        contents: dict[Location, bytes | Location] = {
            folder / name: episode.version_folder(version) / name
            for name, sha256 in made.files.items()
            if not objects.holds(folder / name, sha256)
        }
        report = report_html(plan, made, all_findings(plan, episode.takes(), made)).encode()
        if not objects.holds(folder / REPORT_FILE, hashlib.sha256(report).hexdigest()):
            contents[folder / REPORT_FILE] = report
        objects.put_together(contents)
        # After a change of format, the old file would otherwise pass for the current episode.
        for name in before.files.keys() - made.files.keys() if before else ():
            (folder / name).unlink(missing_ok=True)
        if before != made:
            objects.save(episode.pointer_file, made)
        # Now, so that a list of thousands of episodes finds each summed up.
        summary(episode)
    return made
