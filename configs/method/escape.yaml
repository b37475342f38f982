# @package _global_
# Xu et al. (2020). docs/escape.md gives the choices made where the paper is silent.
defaults:
  - /preprocessor: default
  - /detector: none
  - /verifier: none
  - /counter: none
  - /tracker: none
  - /descriptors: acceleration
  - /classifier: threshold
  - /watchers: escape

scorers:
  umn: crowdlab.evaluation.unfitted.score
