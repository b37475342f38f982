"""Action recognition on Weizmann, leaving one person out, and sequences in that person's joined clips."""

from dataclasses import replace

import numpy as np

from crowdlab.assembly import Settings, pipeline_from, stage_from
from crowdlab.benchmarks.weizmann import Performance
from crowdlab.classifiers.action_model import ActionModel
from crowdlab.errors import one_of
from crowdlab.evaluation.action_rows import by_frame, evaluation_of, held_out, rows_of
from crowdlab.evaluation.result import Evaluation, unseeded

_PROTOCOL = "leave-one-person-out"
_JOININGS, _JOINED_CLIPS = 10, 4


@unseeded
def score(clips: list[Performance], settings: Settings) -> Evaluation:
    one_of("protocol", settings["protocol"] or _PROTOCOL, (_PROTOCOL,))
    one_of("split", settings["split"], ("test",))
    actions, rows = [clip.action for clip in clips], [rows_of(clip.frames(), settings) for clip in clips]
    answers, trivial, models = held_out(actions, rows, [clip.person for clip in clips], settings)
    rng, found = np.random.default_rng(0), []
    for person, model in models.items():
        own = list({clip.action: clip for clip in clips if clip.person == person}.values())
        found += [
            _found([own[i] for i in rng.permutation(len(own))[:_JOINED_CLIPS]], model, settings)
            for _ in range(_JOININGS)
        ]
    words = (
        f"{len(clips)} silhouette clips, each scored whole by subspaces fitted to the other people. Sequences of three "
        f"actions are sought in {len(found)} random joinings of {_JOINED_CLIPS} clips of the held-out person; the "
        "false ones are the same in reverse. The design was developed on this set."
    )
    evaluation, names = evaluation_of(actions, answers, trivial, _PROTOCOL, words), sorted(set(actions))
    evaluation.scores |= dict(
        zip(("sequences_found", "false_sequences_found"), np.mean(found, axis=0).tolist(), strict=True)
    )
    return by_frame(evaluation, clips, answers, names)


def _found(clips: list[Performance], model: ActionModel, settings: Settings) -> list[float]:
    """The shares of the true sequences and of the reversed ones that the search reports."""
    true = [[clip.action for clip in clips[first : first + 3]] for first in range(len(clips) - 2)]
    false = [sequence[::-1] for sequence in true]
    watchers = {"actions": settings["watchers"]["actions"] | {"suspicious": true + false}}
    pipeline = pipeline_from(settings | {"watchers": watchers}, anomaly=stage_from(settings, "anomaly", model=model))
    joined = replace(clips[0], masks=np.concatenate([clip.masks for clip in clips]))
    seen = {event.subject for result in pipeline.run(joined.frames()) for event in result.events}
    return [float(np.mean([", then ".join(sequence) in seen for sequence in part])) for part in (true, false)]
