"""The `crowdlab` command: parses arguments, calls one function, and turns errors into exit statuses."""

import argparse
import logging
import os
import re
import sys

from crowdlab import __version__
from crowdlab.errors import InputError

_RUN_HELP = """\
settings:
  out=FOLDER       where results go (default: a new folder under runs/)
  overwrite=true   replace a finished run in that folder
  fps=25           frame rate, for folders of frames
  scene=FILE       regions to ignore (YAML)
  render=false     no annotated video
  masks=true       write a person mask for each frame
  blur=true        blur people in the video and the report
  detections=FILE  MOT rows in place of the network
  weights=PATH     another network file or model folder
  device=cpu       auto (default), cpu or cuda

examples:
  crowdlab run                              analyse the built-in scene
  crowdlab run gate.mp4 out=results
  crowdlab run frames/ fps=10 render=false
"""


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="crowdlab", description="Crowd analytics on fixed-camera video.", epilog="example: crowdlab run gate.mp4"
    )
    parser.add_argument("--version", action="version", version=__version__)
    run = parser.add_subparsers(required=True, metavar="COMMAND").add_parser(
        "run",
        help="count and track people, and flag abnormal crowd behaviour",
        usage="crowdlab run [SOURCE ...] [key=value ...]",
        epilog=_RUN_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    run.add_argument("words", nargs="*", metavar="SOURCE", help="a video file or a folder of frames")
    words = parser.parse_args(arguments).words
    logging.basicConfig(format="crowdlab: %(message)s")
    try:
        from crowdlab.commands.run import run_command

        return run_command([w for w in words if not _is_setting(w)], [w for w in words if _is_setting(w)])
    except InputError as error:
        print(f"crowdlab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("crowdlab: interrupted; the results so far are kept.", file=sys.stderr)
        return 1


def _is_setting(word: str) -> bool:
    return bool(re.match(r"\+*[\w.]+=|~[\w.]+$", word)) and not os.path.exists(word)  # noqa: PTH110 (never raises)
