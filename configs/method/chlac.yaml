# @package _global_
# Imanishi, Hayashi, Enokida and Ejima (2012). docs/chlac.md gives the choices made where the paper is silent.
defaults:
  - /preprocessor: default
  - /detector: none
  - /verifier: none
  - /counter: none
  - /tracker: none
  - /descriptors: chlac
  - /classifier: subspaces
  - /watchers: actions

trainer: crowdlab.recipes.actions.train
scorers:
  weizmann: crowdlab.evaluation.actions.score
  umn: crowdlab.evaluation.unfitted.score_by_camera
