"""What `--help` says. Each command's fits 24 lines of 80 columns, and docs/ has the rest."""

from typing import NamedTuple


class Page(NamedTuple):
    summary: str
    usage: str
    details: str


OVERVIEW = """\
examples:
  crowdlab run gate.mp4
  crowdlab eval -m benchmark=ucsd,mall method=paper,default
  crowdlab run --help
"""

_RUN = """\
A SOURCE is a video, a folder of videos or of frames, an rtsp:// or http://
address, env:NAME for the address in that variable, or webcam:0.

  out=FOLDER       for results; overwrite=true replaces, resume=true goes on
  method=NAME      default, paper, trajectory, escape, chlac or mfpm
  fps=25           frame rate, for folders of frames
  scene=FILE       zones, lines and regions to ignore; the report draws one
  render=false     no video; masks=true and draw=true write more pictures
  blur=true        blur people; privacy=aggregate keeps only counts and events
  detections=FILE  MOT rows in place of the network
  weights=PATH     another network file or model folder
  exact=true       no shortcuts: the network sees all of every frame
  device=cpu       auto (default), cpu or cuda
  workers=2        sources at once; hydra/launcher=ray sends them to a cluster

examples:
  crowdlab run                    analyse the built-in scene
  crowdlab run gate.mp4 out=results
  crowdlab run frames/ fps=10 render=false
"""

_EVAL = """\
  benchmark=NAME    ucsd, mall, umn, med, ped1, ped2, mot, camvid, weizmann,
                    caviar, or simulated, which needs no data
  data=PATH         or your own footage and labels, as for train
  method=paper      the paper's stages; or one of them, as in verifier=paper
  protocol=NAME     for umn, med and mot; docs/benchmarks.md lists them
  split=val         score the validation part, for tuning
  seed=1            varies selection and the classifier, never the folds
  weights=PATH      another network file or model folder
  data_root=FOLDER  one folder per set (default: $CROWDLAB_DATA or ./datasets)
  out=FOLDER        for the results (default: a new folder under runs/)
  config_dir=DIR    your own configs and stages
  -m                sweep over values such as seed=0,1,2; again, does the rest
  hydra/launcher=   joblib, ray or submitit_slurm (default: one at a time)

examples:
  crowdlab eval benchmark=mall method=paper
  crowdlab eval data=labelled/ weights=gate-model
  crowdlab eval -m benchmark=umn,med seed=0,1,2 hydra/launcher=joblib
"""

_TRAIN = """\
PATH holds videos or pictures with COCO, YOLO, MOT, CVAT or mask labels, a CSV
of points or of abnormal time ranges, or just normal footage.

  out=FOLDER               the model folder; give it again to resume
  check_only=true          check the labels and draw them, and stop
  class_map=worker:person  each class is a person, other or ignore
  points=heads             what points mark: heads or bodies
  fps=25                   frame rate, for folders of frames
  minutes=30               time budget for the network
  weights=PATH             start from this model; start=encoder from none
  false_alarms_per_hour=1  set the alarm's threshold from the normal footage
  -m, hydra/launcher=      sweep, as for eval

examples:
  crowdlab train data=labelled/ out=gate-model
  crowdlab train -m benchmark=mall seed=0,1,2
  crowdlab train method=chlac data=clips/   a folder of clips for each action
"""

_TABLE = """\
Groups the evaluations or trainings under FOLDER by the settings that varied.
Writes table.csv, table.md, table.tex and plots. Each protocol gets a table.

  baseline=NAME     compare each row with this one, on the same resamples
  metrics=mae,hota  the columns (default: each benchmark's usual ones)
  over=seed,weights the settings to average over (default: seed)
  out=FOLDER        where the files go (default: FOLDER/tables)

examples:
  crowdlab table runs/sweep
  crowdlab table runs/sweep baseline=paper metrics=auc
"""

_ADAPT = """\
A large detector labels some frames of SOURCE, and the small network learns
from them. It needs the teacher extra, and downloads the detector once.

  out=FOLDER    the model folder; give it again to resume
  fps=25        frame rate, for folders of frames
  scene=FILE    regions to ignore (YAML)
  teacher=NAME  a transformers detector (default: facebook/detr-resnet-50)
  minutes=13    time budget

examples:
  crowdlab adapt gate.mp4 out=gate-model
  crowdlab run gate.mp4 weights=gate-model
"""

_EXPORT = """\
  weights=PATH  a network file or model folder (default: the shipped network)
  out=PATH      an .onnx file, or a folder for network.onnx

example:
  crowdlab export weights=gate-model out=gate.onnx
"""

_REPRODUCE = """\
Run it again to go on where it stopped.

  tables=3,6        of 3 to 10, 18 (the figure) and 20 (segmentation)
  ablations=false   only the paper's own tables
  seeds=0,1,2       for selection and the classifier
  data_root=FOLDER  one folder per set (default: $CROWDLAB_DATA or ./datasets)
  out=FOLDER        default: runs/reproduce
  workers=2         processes (default: one per core, up to 4)

examples:
  crowdlab reproduce
  crowdlab reproduce tables=3 ablations=false
"""

_DATA = """\
  check [NAME ...]  say what is missing, and where to get it
  fetch NAME ...    download from the publisher, and unpack

  from=ARCHIVE      unpack a file that you downloaded, or fetch this address
  data_root=FOLDER  one folder per set (default: $CROWDLAB_DATA or ./datasets)

examples:
  crowdlab data check
  crowdlab data fetch mall from=mall_dataset.zip
"""

_CACHE = """\
  info              say what the cache holds (the default)
  clear [KIND ...]  empty it, or only these kinds
  fill [COMMAND]    download and compute what a sweep needs, given its settings;
                    COMMAND is eval (the default), train, adapt or run
  compute=false     with fill: only download

$CROWDLAB_CACHE is its folder, and $CROWDLAB_CACHE_GB its limit (default: 10).

examples:
  crowdlab cache clear outputs
  crowdlab cache fill benchmark=umn,med method=paper,default
"""

PAGES = {
    "run": Page("count and track people, and flag abnormal behaviour", "[SOURCE ...] ", _RUN),
    "adapt": Page("fit the network to one camera, without labels", "SOURCE ", _ADAPT),
    "train": Page("fit the models to your own labels", "[-m] data=PATH|benchmark=NAME ", _TRAIN),
    "eval": Page("score a method on a benchmark, or on your own labels", "[-m] benchmark=NAME|data=PATH ", _EVAL),
    "table": Page("sum a sweep up, with confidence intervals", "FOLDER ", _TABLE),
    "reproduce": Page("write the main paper's tables, published beside measured", "", _REPRODUCE),
    "data": Page("check or fetch the benchmarks' data", "check|fetch [NAME ...] ", _DATA),
    "cache": Page("inspect, clear or fill the cache", "[info|clear|fill] ", _CACHE),
    "export": Page("write the network as ONNX", "", _EXPORT),
}
