"""Scene files: what a user knows about one camera, in source pixels."""

from crowdlab.scene.parts import Ground, Line, Zone
from crowdlab.scene.reading import read_scene
from crowdlab.scene.view import Scene

__all__ = ["Ground", "Line", "Scene", "Zone", "read_scene"]
