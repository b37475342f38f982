"""The `crowdlab` command: parses arguments, calls one function, and turns errors into exit statuses."""

import argparse
import io
import logging
import os
import re
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from crowdlab import __version__
from crowdlab.errors import InputError, UnfinishedError
from crowdlab.interruptions import interruptible

_RUN_HELP = """\
A SOURCE is a video file, a folder of frames, an rtsp:// or http:// address,
env:NAME for the address in that variable, or webcam:0.

settings:
  out=FOLDER       where results go (default: a new folder under runs/)
  overwrite=true   replace a finished run in that folder
  resume=true      finish a run that was interrupted
  method=paper     the paper's stages; or one of them, as in tracker=paper
  method=NAME      trajectory, escape, chlac (with weights=, suspicious=)
                   or mfpm (with examples=FOLDER, matcher=learned)
  fps=25           frame rate, for folders of frames
  scene=FILE       zones, lines and regions to ignore; the report draws one
  render=false     no annotated video
  masks=true       write a person mask for each frame
  draw=true        write a video of what each of the paper's stages does
  blur=true        blur people in the video and the report
  privacy=aggregate  counts and events only: no pictures, tracks or cache
  detections=FILE  MOT rows in place of the network
  weights=PATH     another network file or model folder
  exact=true       no shortcuts: the network sees all of every frame
  workers=2        how many sources are analysed at once
  device=cpu       auto (default), cpu or cuda

examples:
  crowdlab run                              analyse the built-in scene
  crowdlab run gate.mp4 out=results
  crowdlab run frames/ fps=10 render=false
"""

_EVAL_HELP = """\
settings:
  benchmark=NAME    ucsd, mall, umn, med, ped1, ped2, mot, camvid, weizmann or caviar
  data=PATH         or your own footage and labels, as for train
  method=paper      the paper's stages; or one of them, as in verifier=paper
  protocol=NAME     umn: leave-one-clip-out, leave-one-scene-out or leaky-frames
                    med: five-fold or leaky-frames; mot: whole or second-half
  split=val         score the validation part, for tuning
  labels=caption    umn: navaca (default), caption, mile11 or wang2016_onset
  classes=five      med: binary (default), five or panic
  seed=1            varies selection and the classifier, never the folds
  exact=false       score with the shortcuts that run takes
  data_root=FOLDER  holds one folder per set (default: $CROWDLAB_DATA, else ./datasets)
  out=FOLDER        where results go (default: a new folder under runs/)
  weights=PATH      another network file or model folder

examples:
  crowdlab eval benchmark=mall method=paper
  crowdlab eval benchmark=umn protocol=leave-one-scene-out
  crowdlab eval data=labelled/ weights=runs/gate-model
"""

_TRAIN_HELP = """\
PATH holds videos or pictures with COCO, YOLO, MOT, CVAT or mask labels, a CSV of
points or of abnormal time ranges, or just normal footage.

settings:
  out=FOLDER               the model folder; give it again to resume
  check_only=true          check the labels and draw them, and stop
  class_map=worker:person  each class is a person, other or ignore
  points=heads             what points mark: heads or bodies
  fps=25                   frame rate, for folders of frames
  minutes=30               time budget for the network
  weights=PATH             start from this model
  start=encoder            start without the shipped network
  false_alarms_per_hour=1  set the alarm's threshold from the normal footage

examples:
  crowdlab train data=labelled/ out=gate-model
  crowdlab train benchmark=mall
  crowdlab train method=chlac data=clips/   a folder of clips for each action
"""

_ADAPT_HELP = """\
A large detector labels some frames of SOURCE, and the small network learns from them.
It needs the teacher extra, and downloads the detector once.

settings:
  out=FOLDER    the model folder; give it again to resume
  fps=25        frame rate, for folders of frames
  scene=FILE    regions to ignore (YAML)
  teacher=NAME  a transformers detector (default: facebook/detr-resnet-50)
  minutes=13    time budget

example:
  crowdlab adapt gate.mp4 out=gate-model
  crowdlab run gate.mp4 weights=gate-model
"""

_EXPORT_HELP = """\
settings:
  weights=PATH  a network file or model folder (default: the shipped network)
  out=PATH      an .onnx file, or a folder for network.onnx

example:
  crowdlab export weights=gate-model out=gate.onnx
"""

_REPRODUCE_HELP = """\
Run it again to go on where it stopped.

settings:
  tables=3,6        of 3 to 10, 18 (the figure) and 20 (segmentation); default: all
  ablations=false   only the paper's own tables
  seeds=0,1,2       for selection and the classifier
  data_root=FOLDER  holds one folder per set (default: $CROWDLAB_DATA, else ./datasets)
  out=FOLDER        default: runs/reproduce
  workers=2         processes (default: one per core, up to 4)
"""

_DATA_HELP = """\
  check [NAME ...]  say what is missing, and where to get it
  fetch NAME ...    download from the publisher, and unpack

settings:
  from=ARCHIVE      unpack a file that you downloaded yourself, or fetch this address
  data_root=FOLDER  holds one folder per set (default: $CROWDLAB_DATA, else ./datasets)
"""

_COMMANDS = {
    "run": ("count and track people, and flag abnormal crowd behaviour", "[SOURCE ...] ", _RUN_HELP),
    "adapt": ("fit the network to one camera, without labels", "SOURCE ", _ADAPT_HELP),
    "train": ("fit the models to your own labels", "data=PATH|benchmark=NAME ", _TRAIN_HELP),
    "eval": ("score a method on a benchmark, or on your own labels", "benchmark=NAME|data=PATH ", _EVAL_HELP),
    "export": ("write the network as ONNX", "", _EXPORT_HELP),
    "reproduce": ("write the main paper's tables, published beside measured", "", _REPRODUCE_HELP),
    "data": ("check or fetch the benchmarks' data", "check|fetch [NAME ...] ", _DATA_HELP),
}


def main(arguments: list[str] | None = None) -> int:
    parsed = _parser().parse_args(arguments)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe has few of the letters that names can hold
            stream.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="crowdlab: %(message)s")
    try:
        _refuse_oversized_labels(parsed.words if parsed.command in ("train", "eval") else [])
        command = import_module(f"crowdlab.commands.{parsed.command}").command
        with interruptible():
            words = parsed.words
            return command([word for word in words if not _is_setting(word)], list(filter(_is_setting, words)))
    except (InputError, UnfinishedError) as error:
        print(f"crowdlab: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except OSError as error:
        print(f"crowdlab: Cannot use {error.filename or 'a file'}: {error.strerror or error}.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        remedy = " Add resume=true to finish." * (parsed.command == "run")
        print(f"crowdlab: interrupted; whatever was written so far is kept.{remedy}", file=sys.stderr)
        return 1


def _refuse_oversized_labels(words: list[str]) -> None:
    """Before the seconds that importing PyTorch takes."""
    for path in (Path(word.removeprefix("data=")) for word in words if word.startswith("data=") and word != "data="):
        if path.exists():
            import_module("crowdlab.labels.reading").files_under(path)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """It quotes the arguments, and an address among them may hold a password."""
        super().error(re.sub(r"://.*", "://...", message))


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="crowdlab", description="Crowd analytics on fixed-camera video.", epilog="example: crowdlab run gate.mp4"
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, usage, details) in _COMMANDS.items():
        commands.add_parser(
            name,
            help=summary,
            usage=f"crowdlab {name} {usage}[key=value ...]",
            epilog=details,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        ).add_argument("words", nargs="*", help=argparse.SUPPRESS)
    return parser


def _is_setting(word: str) -> bool:
    return bool(re.match(r"\+*[\w.]+=|~[\w.]+$", word)) and not os.path.exists(word)  # noqa: PTH110 (never raises)
