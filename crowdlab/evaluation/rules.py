"""The rules about single people, on Weizmann's runs and walks and on CAVIAR's tracks."""

import cv2
import numpy as np

from crowdlab.assembly import Settings
from crowdlab.benchmarks import caviar
from crowdlab.benchmarks.weizmann import Performance
from crowdlab.errors import one_of
from crowdlab.evaluation.action_rows import by_frame, evaluation_of
from crowdlab.evaluation.baselines import MAJORITY
from crowdlab.evaluation.following import Known, events_in
from crowdlab.evaluation.result import Evaluation, Scores, unseeded
from crowdlab.geometry.boxes import from_corner_and_size
from crowdlab.metrics.classification import confusion, label_scores
from crowdlab.records import Event, People
from crowdlab.storage.mot_rows import PeopleByFrame
from crowdlab.video.source import Clock

_PATIENCE_S = 1.0
"""An event may miss its label by this long."""


def events_of_tracks(tracks: PeopleByFrame, frames: int, fps: float, settings: Settings) -> list[Event]:
    return events_in(Clock("", frames, fps), settings, detector=Known(tracks), verifier=None, tracker=None)


@unseeded
def score_weizmann(everything: list[Performance], settings: Settings) -> Evaluation:
    one_of("protocol", settings["protocol"] or "run-or-walk", ("run-or-walk",))
    clips = [clip for clip in everything if clip.action in ("run", "walk")]
    answers = []
    for clip in clips:
        boxes = from_corner_and_size(np.array([cv2.boundingRect(mask.view(np.uint8)) for mask in clip.masks]))
        known = Known({n: People(box[None], np.ones(1)) for n, box in enumerate(boxes, 1) if box.any()})
        events = events_in(clip.frames(), settings, **({"detector": known} if settings["oracle"] else {}))
        answers.append("run" if any(event.kind == "running" for event in events) else "walk")
    people = "the silhouettes' boxes" if settings["oracle"] else "the method's detector"
    words = (
        f"{len(clips)} runs and walks at {settings['fps']} fps, with people from {people}. A clip with a running "
        "event is a run. The gait test was developed on this set."
    )
    evaluation = evaluation_of([clip.action for clip in clips], answers, None, "run-or-walk", words)
    return by_frame(evaluation, clips, answers, ["walk", "run"])


@unseeded
def score_caviar(lobbies: list[caviar.Lobby], settings: Settings) -> Evaluation:
    one_of("protocol", settings["protocol"], ("true-tracks",))
    outcomes, predictions, loiterers = [], [], 0
    for lobby in lobbies:
        events = events_of_tracks(lobby.tracks, lobby.frames, caviar.FPS, settings)
        loiterers += len({event.track_id for event in events if event.kind == "loitering"})
        events = [event for event in events if event.kind in caviar.KINDS]
        for track in np.unique(np.concatenate([people.ids for people in lobby.tracks.values()])).tolist():
            outcomes.append(
                [
                    _outcome(
                        lobby.labelled.get((kind, track), []),
                        [e for e in events if (e.kind, e.track_id) == (kind, track)],
                    )
                    for kind in caviar.KINDS
                ]
            )
        abnormal = {number for numbers in lobby.labelled.values() for number in numbers}
        for number in range(1, lobby.frames + 1):
            flagged = any(event.start_s <= (number - 1) / caviar.FPS <= event.end_s for event in events)
            predictions.append((lobby.name, number, float(number in abnormal), float(flagged)))
    truth, flagged_rightly = np.array(outcomes).transpose(2, 0, 1)

    def scores(true: np.ndarray, given: np.ndarray) -> Scores:
        alarms = {"false_positive_rate": float(given[~true].mean()), "labelled_tracks": int(true.sum())}
        return label_scores(confusion(truth=true.astype(int), predicted=given, classes=2)) | alarms

    is_abnormal = truth.any(axis=1)
    answers = np.where(is_abnormal, (truth & flagged_rightly).any(axis=1), flagged_rightly.any(axis=1))
    return Evaluation(
        settings["protocol"],
        f"{len(truth)} true tracks of {len(lobbies)} sequences. One labelled running or 'drop down' is right if it "
        f"raises running or squatting within {_PATIENCE_S:g} s of that, and any other if it raises neither. "
        f"The {loiterers} flagged for loitering, which has no label, are not scored. Seen from overhead, a box's "
        "height is no body height.",
        scores(is_abnormal, answers),
        {MAJORITY: scores(is_abnormal, np.zeros_like(answers))},
        predictions,
        {kind: scores(truth[:, n], flagged_rightly[:, n]) for n, kind in enumerate(caviar.KINDS)},
    )


def _outcome(numbers: list[int], events: list[Event]) -> tuple[bool, bool]:
    """Whether a track has the label, and whether it is flagged: at the right time, if it has."""
    times_s = (np.array(numbers) - 1) / caviar.FPS
    on_time = any(((times_s >= e.start_s - _PATIENCE_S) & (times_s <= e.end_s + _PATIENCE_S)).any() for e in events)
    return bool(numbers), on_time if numbers else bool(events)
