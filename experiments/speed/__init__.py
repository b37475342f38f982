"""The parts of `measure_speed.py`."""
