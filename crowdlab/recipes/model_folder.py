"""A training's output folder. All work happens beside the model, which is replaced only by a finished one."""

import json
import shutil
from pathlib import Path

from crowdlab.errors import InputError
from crowdlab.outputs.folders import check_free, output_files, write_json
from crowdlab.storage.atomic import copy_file

_WORK, _PLAN, _SHEET = "unfinished", "plan.json", "labels.jpg"


class ModelFolder:
    def __init__(self, path: Path, command: str, *, overwrite: bool) -> None:
        self.path, self.work = path, path / _WORK
        self._command, self._overwrite = command, overwrite

    @property
    def sheet(self) -> Path:
        """Where labels are drawn. An earlier model keeps its sheet until it is replaced."""
        return (self.work if output_files(self.path, self._command) else self.path) / _SHEET

    def begin(self, key: str, kinds: set[str]) -> bool:
        """Whether an unfinished training with the same key goes on. It will give models of these `kinds`."""
        if lost := [
            path for path in self.path.glob("*.safetensors") if path.stem in {"network", "anomaly", "actions"} - kinds
        ]:
            advice = "choose another out=" if "actions" in {lost[0].stem, *kinds} else f"add weights={self.path}"
            raise InputError(f"This training has nothing in place of {lost[0]}; to keep it, {advice}.")
        if (earlier := self._planned_key()) == key:
            check_free(self.path, self._command, overwrite=self._overwrite or (self.work / "run.json").exists())
            return True
        check_free(self.path, self._command, overwrite=self._overwrite)
        if earlier is None and any(self.work.glob("[!.]*")):
            raise InputError(f"{self.work} is in the way; choose another out=.")
        if (
            earlier
            and not self._overwrite
            and any(path.name not in (_PLAN, _SHEET) for path in self.work.glob("[!.]*"))
        ):
            raise InputError(
                f"{self.path} holds an unfinished training of other data or settings; give the same ones to go on "
                "with it, or choose another out=, or add overwrite=true."
            )
        shutil.rmtree(self.work, ignore_errors=True)
        write_json(self.work / _PLAN, {"key": key})
        return False

    def publish(self) -> None:
        """Each file is replaced in one step, and the work goes only once all are in place."""
        made = {path.relative_to(self.work) for path in output_files(self.work, self._command)}
        made |= {Path(_SHEET)} if (self.work / _SHEET).exists() else set()
        stale = [path for path in output_files(self.path, self._command) if path.relative_to(self.path) not in made]
        for name in sorted(made, key=lambda name: name.name == "run.json"):
            copy_file(self.work / name, self.path / name)
        for path in stale:
            path.unlink()
        shutil.rmtree(self.work)

    def _planned_key(self) -> str | None:
        try:
            return json.loads((self.work / _PLAN).read_bytes())["key"]
        except (OSError, ValueError, KeyError, TypeError):
            return None
