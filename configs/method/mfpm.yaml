# @package _global_
# Hegde, Chundawat and Divya (2016). docs/mfpm.md gives the choices made where the paper is silent.
defaults:
  - /preprocessor: default
  - /detector: none
  - /verifier: none
  - /counter: none
  - /tracker: none
  - /classifier: none
  - /matcher: surf
  - /watchers: examples

scorers:
  ped1: crowdlab.evaluation.vehicles.score
